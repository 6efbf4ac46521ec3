#include "crash.h"

#include <gort/gort.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

#include "traceback.h"

namespace gort::go {
namespace {

// What GOTRACEBACK or debug.SetTraceback asks for. Each level includes those before it.
enum class Detail { None, Single, All, System, Crash };

Detail parseDetail(std::string_view text) {
  if (text == "none" || text == "0") return Detail::None;
  if (text == "single" || text.empty()) return Detail::Single;
  if (text == "system" || text == "2") return Detail::System;
  return text == "crash" ? Detail::Crash : Detail::All;
}

Detail fromEnvironment = Detail::Single;
std::atomic<Detail> fromProgram{Detail::None};

// Set for a panic or a mistake of the program. Anything else may involve every goroutine, so all are printed.
thread_local bool blamesCurrentGoroutine = false;

void printCurrent(Traceback& traceback, const gort_goroutine_info& self, const gort_signal_info* signal) {
  if (self.stack.pc != 0) return traceback.printGoroutine(self, &self.stack);
  if (signal == nullptr) return traceback.printGoroutine(self, nullptr);
  const gort_stack_view interrupted = {
      .pc = signal->pc, .fp = signal->fp, .sp = signal->sp, .top = self.stack.top, .interrupted = true};
  traceback.printGoroutine(self, &interrupted);
}

void report(const gort_signal_info* signal) {
  const Detail detail = std::max(fromEnvironment, fromProgram.load());
  if (detail == Detail::None) return;
  char buffer[512];
  Text out(buffer, sizeof buffer, gort_crash_print);
  Traceback traceback(out, detail >= Detail::System);
  gort_goroutine_info self{};
  const bool onGoroutine = gort_describe_self(&self);
  if (onGoroutine) {
    out << "\n";
    printCurrent(traceback, self, signal);
    out.flush();
  }
  if (!onGoroutine || !blamesCurrentGoroutine || detail >= Detail::All) traceback.printAllExcept(self.goroutine);
  out.flush();
  if (detail == Detail::Crash) gort_die_from_signal(SIGABRT);
}

[[noreturn]] void crashWithFatalError(std::string_view text) {
  char buffer[1024];
  Text out(buffer, sizeof buffer - 1);
  out << "fatal error: " << text;
  buffer[out.size()] = '\n';
  gort_crash(buffer, out.size() + 1);
}

}  // namespace

void installCrashReporter() {
  if (const char* setting = getenv("GOTRACEBACK")) fromEnvironment = parseDetail(setting);
  gort_set_crash_reporter(report);
}

void fatal(std::string_view text) {
  blamesCurrentGoroutine = true;
  crashWithFatalError(text);
}

extern "C" [[noreturn]] void gort_go_crash(const char* text, size_t size) {
  blamesCurrentGoroutine = true;
  gort_crash(text, size);
}

extern "C" [[noreturn]] void gort_go_fatal(const char* text, size_t size, bool isInternal) {
  blamesCurrentGoroutine = !isInternal;
  crashWithFatalError({text, size});
}

extern "C" void gort_go_set_traceback(const char* level, size_t size) { fromProgram = parseDetail({level, size}); }

}  // namespace gort::go
