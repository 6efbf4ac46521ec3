// Running the linker, a program or a test.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <chrono>
#include <string>
#include <vector>

namespace gort::driver {

struct Command {
  std::vector<std::string> arguments;    // The first is the program's path.
  std::vector<std::string> environment;  // NAME=value, in place of or besides our own.
  std::string folder;
  // If set, it receives standard output and standard error together, and the command has no input.
  llvm::function_ref<void(llvm::StringRef)> onOutput;
  // With `onOutput`: when to send SIGQUIT, and SIGKILL a little later. Zero is never.
  std::chrono::seconds timeLimit{0};
};

struct ExitStatus {
  int raw = 0;  // From waitpid.
  bool ranTooLong = false;

  bool succeeded() const { return raw == 0; }
  bool wasKilled() const;
  // As Go prints it: "exit status 2" or "signal: killed".
  std::string str() const;
};

// While the command runs, gort outlives the signals that a terminal sends to both, and passes on SIGTERM and SIGHUP.
llvm::Expected<ExitStatus> run(const Command& command);

// Calls `work` for each index below `count`, each time in a copy of this process, at most `width` at once. Their
// standard output appears in the order of the indexes, and after each `onEnd` says whether more should start. No other
// thread may be at work.
llvm::Error runForked(size_t count, unsigned width, llvm::function_ref<int(size_t)> work,
                      llvm::function_ref<bool(size_t, ExitStatus)> onEnd);

// Whether one of those signals has arrived, so that no further work should start.
bool wasInterrupted();

// Flushes the output, and skips the destructors of a whole compiler.
[[noreturn]] void exitNow(int status);

// The words of a command, as a shell would read them back.
std::string shellWords(const std::vector<std::string>& words);

}  // namespace gort::driver
