/// Signals, for a runtime started with GORT_OWN_SIGNALS. They behave as package os/signal documents.
#ifndef GORT_SIGNALS_H
#define GORT_SIGNALS_H

#include <gort/base.h>

GORT_BEGIN_DECLS

typedef struct gort_signal_info {
  int32_t number;
  int32_t code;       ///< `si_code`.
  uintptr_t address;  ///< `si_addr`.
  uintptr_t pc, sp, fp;
} gort_signal_info;

/// Sets what is called when a goroutine raises SIGSEGV, SIGBUS or SIGFPE. It runs outside the signal handler, on the
/// goroutine's stack, as if the faulting instruction had called it, and must not return.
GORT_API void gort_set_fault_handler(void (*handler)(int32_t number, int32_t code, uintptr_t address, uintptr_t pc));

/// Sets what prints tracebacks once the runtime has printed why the process must die. `signal` is null unless the
/// reporter is running in that signal's handler. If it returns, the process exits with status 2.
GORT_API void gort_set_crash_reporter(void (*reporter)(const gort_signal_info* signal));

/// Queues signal `number` for gort_signal_recv from now on; restores its usual effect; ignores it.
GORT_API void gort_signal_enable(uint32_t number);
GORT_API void gort_signal_disable(uint32_t number);
GORT_API void gort_signal_ignore(uint32_t number);
GORT_API bool gort_signal_ignored(uint32_t number);

/// Returns the next queued signal. Context: one goroutine at a time; may park.
GORT_API uint32_t gort_signal_recv(void);
/// Returns once every signal so far has been received and the receiver waits again. May park.
GORT_API void gort_signal_wait_until_idle(void);

/// Ends the process with SIGPIPE, unless that signal is ignored or queued.
GORT_API void gort_sigpipe(void);
/// Ends the process with the default action of signal `number`.
GORT_API GORT_NORETURN void gort_die_from_signal(int32_t number);

/// Calls `sample` in a signal handler, on the interrupted thread, `hertz` times for each second of CPU time that the
/// process uses. 0 stops it.
GORT_API void gort_set_profiler(int32_t hertz, void (*sample)(const gort_signal_info* signal));

GORT_END_DECLS

#endif
