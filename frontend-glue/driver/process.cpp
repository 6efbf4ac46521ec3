#include "driver/process.h"

#include <fcntl.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/raw_ostream.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>

#include "load/files.h"

namespace gort::driver {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<pid_t> currentChild;
std::atomic<bool> interrupted;

class SignalRelay {
 public:
  explicit SignalRelay(pid_t child) {
    currentChild = child;
    struct sigaction action{};
    action.sa_handler = [](int signal) {
      interrupted = true;
      if (signal == SIGTERM || signal == SIGHUP) kill(currentChild, signal);
    };
    for (auto [signal, saved] : llvm::zip(kSignals, saved_)) sigaction(signal, &action, &saved);
  }
  ~SignalRelay() {
    for (auto [signal, saved] : llvm::zip(kSignals, saved_)) sigaction(signal, &saved, nullptr);
  }

 private:
  static constexpr int kSignals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
  struct sigaction saved_[std::size(kSignals)];
};

llvm::Error systemFailure(const llvm::Twine& what, int code) {
  return load::failure(what + ": " + llvm::sys::StrError(code));
}

std::vector<char*> cStrings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  return pointers;
}

// `output` is -1 to let the command share our standard streams.
llvm::Expected<pid_t> spawn(const Command& command, int output) {
  std::vector<char*> arguments = cStrings(command.arguments);
  std::vector<char*> environment = cStrings(command.environment);
  for (char** variable = environ; *variable; ++variable) {
    std::string prefix = llvm::StringRef(*variable).split('=').first.str() + "=";
    if (llvm::none_of(command.environment, [&](const std::string& ours) { return ours.starts_with(prefix); }))
      environment.push_back(*variable);
  }
  arguments.push_back(nullptr);
  environment.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!command.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
  if (output >= 0) {
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  pid_t child = 0;
  int code = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  if (code != 0) return systemFailure("cannot run " + command.arguments[0], code);
  return child;
}

bool hasEnded(pid_t child) {
  siginfo_t info{};
  return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

// Reads until the pipe closes, or until soon after the child's end if something that it started keeps the pipe open.
// Returns whether the child had to be stopped.
bool forwardOutput(const Command& command, int pipe, pid_t child) {
  constexpr std::chrono::seconds kGrace{5};
  constexpr int kPollMilliseconds = 200;
  auto deadline = command.timeLimit.count() ? Clock::now() + command.timeLimit : Clock::time_point::max();
  auto abandonAt = Clock::time_point::max();
  bool ranTooLong = false;
  while (Clock::now() < abandonAt) {
    if (pollfd request{pipe, POLLIN, 0}; poll(&request, 1, kPollMilliseconds) > 0) {
      char buffer[1 << 16];
      ssize_t count = llvm::sys::RetryAfterSignal(-1, read, pipe, &buffer[0], sizeof buffer);
      if (count <= 0) break;
      command.onOutput({buffer, static_cast<size_t>(count)});
    }
    if (hasEnded(child)) {
      abandonAt = std::min(abandonAt, Clock::now() + kGrace);
    } else if (Clock::now() > deadline) {
      kill(child, std::exchange(ranTooLong, true) ? SIGKILL : SIGQUIT);
      deadline = Clock::now() + kGrace;
    }
  }
  return ranTooLong;
}

llvm::Expected<ExitStatus> await(pid_t child, ExitStatus status = {}) {
  if (llvm::sys::RetryAfterSignal(-1, waitpid, child, &status.raw, 0) < 0) return systemFailure("waitpid", errno);
  return status;
}

void flushOutput() {
  llvm::outs().flush();
  llvm::errs().flush();
}

}  // namespace

bool ExitStatus::wasKilled() const { return WIFSIGNALED(raw); }

std::string ExitStatus::str() const {
  if (WIFEXITED(raw)) return "exit status " + std::to_string(WEXITSTATUS(raw));
  std::string name = strsignal(WTERMSIG(raw));
  name[0] = llvm::toLower(name[0]);
  return "signal: " + name + (WCOREDUMP(raw) ? " (core dumped)" : "");
}

llvm::Expected<ExitStatus> run(const Command& command) {
  flushOutput();
  int ends[2] = {-1, -1};
  if (command.onOutput && pipe2(ends, O_CLOEXEC) != 0) return systemFailure("pipe", errno);
  llvm::scope_exit closeReadEnd([&] { close(ends[0]); });
  llvm::Expected<pid_t> child = spawn(command, ends[1]);
  close(ends[1]);
  if (!child) return child.takeError();
  SignalRelay relay(*child);
  return await(*child, {.ranTooLong = command.onOutput && forwardOutput(command, ends[0], *child)});
}

llvm::Expected<ExitStatus> runForked(llvm::function_ref<int()> work) {
  flushOutput();
  pid_t child = fork();
  if (child < 0) return systemFailure("fork", errno);
  if (child == 0) exitNow(work());
  SignalRelay relay(child);
  return await(child);
}

bool wasInterrupted() { return interrupted; }

void exitNow(int status) {
  flushOutput();
  _exit(llvm::outs().has_error() ? 1 : status);
}

std::string shellWords(const std::vector<std::string>& words) {
  std::string text;
  for (llvm::StringRef word : words) {
    if (!text.empty()) text += ' ';
    auto isPlain = [](char c) { return llvm::isAlnum(c) || llvm::StringRef("%+,-./:=@_").contains(c); };
    if (!word.empty() && llvm::all_of(word, isPlain)) {
      text += word;
      continue;
    }
    text += '\'';
    for (char c : word) text += c == '\'' ? "'\\''" : std::string(1, c);
    text += '\'';
  }
  return text;
}

}  // namespace gort::driver
