#include "base/fatal.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace gort {
namespace {

constexpr int kFatalExitStatus = 2;
std::atomic<void (*)()> fatalReporter{nullptr};

}  // namespace

void abortProcess() { abort(); }

void misuse(const char* function, const char* rule) {
  print("gort: ", function, ": ", rule, "\n");
  abortProcess();
}

void beginDying() {
  static std::atomic<pid_t> dyingThread{0};
  pid_t first = 0;
  if (!dyingThread.compare_exchange_strong(first, gettid()) && first != gettid()) {
    for (;;) pause();  // Another thread is reporting, and will end the process.
  }
}

void fatal(const char* message) {
  beginDying();
  print("fatal error: ", message, "\n");
  reportAndExit();
}

void reportAndExit() {
  if (auto reporter = fatalReporter.exchange(nullptr)) reporter();
  _exit(kFatalExitStatus);
}

void setFatalReporter(void (*reporter)()) { fatalReporter.store(reporter); }

}  // namespace gort
