#include <gort/blocking.h>

#include <cerrno>

#include "sched/all_threads.h"
#include "sched/signals.h"
#include "sched/state.h"
#include "sched/syscall.h"

using namespace gort;

namespace {

// Out of line, so that the address of errno is looked up on the thread that is running.
GORT_NOINLINE int swapErrno(int value) {
  asm volatile("" ::: "memory");
  int previous = errno;
  errno = value;
  return previous;
}

}  // namespace

void gort_blocking_call(void (*fn)(void*), void* arg) {
  requireGoroutine(__func__);
  gort_entersyscall();
  fn(arg);
  int error = swapErrno(0);
  exitsyscall();
  swapErrno(error);
}

void gort_exitsyscall(void) { exitsyscall(); }

intptr_t gort_syscall(const uintptr_t call[7]) { return blockingSyscall(call); }

intptr_t gort_all_threads_syscall(const uintptr_t call[7]) {
  requireGoroutine(__func__);
  if (!hasOption(GORT_OWN_SIGNALS)) misuse(__func__, "it needs the start option GORT_OWN_SIGNALS");
  return allThreadsSyscall(call);
}

void gort_before_fork(void) {
  requireGoroutine(__func__);
  Machine* mp = currentMachine();
  mp->noPreempt++;
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &mp->maskBeforeFork);
}

void gort_after_fork(void) {
  Machine* mp = currentMachine();
  pthread_sigmask(SIG_SETMASK, &mp->maskBeforeFork, nullptr);
  mp->noPreempt--;
}

void gort_after_fork_in_child(void) {
  resetSignalHandlersInChild();
  pthread_sigmask(SIG_SETMASK, &currentMachine()->maskBeforeFork, nullptr);
}

void gort_before_exec(void) {
  requireGoroutine(__func__);
  getm()->noPreempt++;
  threadCreationLock().lock();
}

void gort_after_exec(void) {
  threadCreationLock().unlock();
  getm()->noPreempt--;
}
