#include "driver/process.h"

#include <fcntl.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>

#include "load/files.h"

namespace gort::driver {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<bool> interrupted;

// The running children, with zero for a free place.
constexpr unsigned kMostChildren = 256;
std::atomic<pid_t> children[kMostChildren];

void replaceChild(pid_t old, pid_t with) { *llvm::find(children, old) = with; }

class SignalRelay {
 public:
  SignalRelay() {
    struct sigaction action{};
    action.sa_handler = [](int signal) {
      interrupted = true;
      if (signal != SIGTERM && signal != SIGHUP) return;
      for (pid_t child : children)
        if (child != 0) kill(child, signal);
    };
    for (auto [signal, saved] : llvm::zip(kSignals, saved_)) sigaction(signal, &action, &saved);
  }
  ~SignalRelay() { stop(); }

  void stop() {
    for (auto [signal, saved] : llvm::zip(kSignals, saved_)) sigaction(signal, &saved, nullptr);
    llvm::fill(children, 0);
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

// Returns the child that ended. -1 awaits any.
llvm::Expected<pid_t> await(pid_t child, ExitStatus& status) {
  pid_t ended = llvm::sys::RetryAfterSignal(-1, waitpid, child, &status.raw, 0);
  if (ended < 0) return systemFailure("waitpid", errno);
  return ended;
}

void printAndClose(int file) {
  if (file < 0) return;
  if (auto text = llvm::MemoryBuffer::getOpenFile(file, "output", -1)) llvm::outs() << (*text)->getBuffer();
  close(file);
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
  SignalRelay relay;
  replaceChild(0, *child);
  ExitStatus status{.ranTooLong = command.onOutput && forwardOutput(command, ends[0], *child)};
  if (llvm::Error error = await(*child, status).takeError()) return error;
  return status;
}

llvm::Error runForked(size_t count, unsigned width, llvm::function_ref<int(size_t)> work,
                      llvm::function_ref<bool(size_t, ExitStatus)> onEnd) {
  struct Copy {
    pid_t id;
    int heldOutput;  // -1 if it writes to ours, because all before it have ended.
    std::optional<ExitStatus> status;
  };
  std::vector<Copy> copies;
  SignalRelay relay;
  unsigned running = 0;
  for (size_t reported = 0; reported < (interrupted ? copies.size() : std::max(count, copies.size()));) {
    flushOutput();
    if (reported < copies.size() && copies[reported].status) {
      printAndClose(copies[reported].heldOutput);
      if (!onEnd(reported, *copies[reported].status)) count = 0;
      ++reported;
    } else if (copies.size() < std::min(count, reported + kMostChildren) && running < width && !interrupted) {
      int heldOutput = reported == copies.size() ? -1 : memfd_create("output", MFD_CLOEXEC);
      pid_t id = fork();
      if (id < 0) return systemFailure("fork", errno);
      if (id == 0) {
        relay.stop();
        if (heldOutput >= 0) dup2(heldOutput, STDOUT_FILENO);
        exitNow(work(copies.size()));
      }
      replaceChild(0, id);
      copies.push_back({id, heldOutput, std::nullopt});
      ++running;
    } else if (running > 0) {
      ExitStatus status;
      llvm::Expected<pid_t> ended = await(-1, status);
      if (!ended) return ended.takeError();
      for (Copy& copy : llvm::drop_begin(copies, reported)) {
        if (copy.id != *ended || copy.status) continue;
        replaceChild(copy.id, 0);
        copy.status = status;
        --running;
      }
    }
  }
  return llvm::Error::success();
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
