// The three ways in which the runtime ends a process: its own bug, a client's misuse, and a program's fatal error.
#pragma once

#include "base/compiler.h"
#include "base/print.h"

namespace gort {

[[noreturn]] void abortProcess();

// A bug in the runtime. Prints the parts and aborts.
template <class... Parts>
[[noreturn]] GORT_COLD void bug(Parts... parts) {
  print("gort: internal error: ", parts..., "\n");
  abortProcess();
}

// A client broke a rule of the C interface. Prints "gort: FUNCTION: RULE" and aborts.
[[noreturn]] GORT_COLD void misuse(const char* function, const char* rule);

// The program cannot go on (deadlock, no memory). Prints "fatal error: MESSAGE", calls the reporter, exits with 2.
[[noreturn]] GORT_COLD void fatal(const char* message);

// The two ends of fatal(), for other messages. Only the first thread to call beginDying returns from it.
void beginDying();
[[noreturn]] void reportAndExit();

// Sets what prints tracebacks after a fatal error. It may end the process itself.
void setFatalReporter(void (*reporter)());

}  // namespace gort

// Always checked. Further arguments are printed.
#define GORT_CHECK(condition, ...)                                                        \
  do {                                                                                    \
    if (GORT_UNLIKELY(!(condition)))                                                      \
      ::gort::bug(__FILE__ ":", __LINE__, ": " #condition __VA_OPT__(": ", __VA_ARGS__)); \
  } while (false)

// Checked only when GORT_DEBUG is defined.
#ifdef GORT_DEBUG
#define GORT_ASSERT(...) GORT_CHECK(__VA_ARGS__)
#else
#define GORT_ASSERT(condition, ...) static_cast<void>(sizeof(!(condition)))
#endif
