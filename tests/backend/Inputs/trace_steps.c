// Runs a program one instruction at a time between each pair of SIGUSR1 that it sends itself, and prints a hash of the
// addresses that it executes. Only the ranges on standard input count: lines that start with an address and a size.
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

static bool counted[1 << 25];

int main(int argc, char** argv) {
  for (size_t start = 0, size = 0; scanf("%zx %zx%*[^\n]", &start, &size) == 2;) memset(counted + start, true, size);
  pid_t child = fork();
  if (child == 0) {
    ptrace(PTRACE_TRACEME, 0, 0, 0);
    execv(argv[1], argv + 1);
    return 1;
  }
  size_t hash = 0;
  size_t steps = 0;
  int status = 0;
  for (bool stepping = false; waitpid(child, &status, 0) == child && WIFSTOPPED(status);) {
    if (WSTOPSIG(status) == SIGUSR1) {
      if (stepping) printf("%zu steps, path %zx\n", steps, hash);
      stepping = !stepping;
      hash = steps = 0;
    } else if (stepping && WSTOPSIG(status) == SIGTRAP) {
      size_t pc = ptrace(PTRACE_PEEKUSER, child, offsetof(struct user_regs_struct, rip), 0);
      if (pc < sizeof counted && counted[pc]) hash = hash * 1000003 + pc, steps++;
    }
    ptrace(stepping ? PTRACE_SINGLESTEP : PTRACE_CONT, child, 0, 0);
  }
  return !WIFEXITED(status) || WEXITSTATUS(status) != 0;
}
