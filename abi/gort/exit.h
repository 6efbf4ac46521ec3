/// Ending the process. Only the first thread to begin does so; any other that tries waits for the end.
///
/// Context:   any thread.
/// Since:     ABI 1.
#ifndef GORT_EXIT_H
#define GORT_EXIT_H

#include <gort/base.h>

GORT_BEGIN_DECLS

/// Ends the process with `status`, without waiting for goroutines or running the handlers of `atexit`.
GORT_API GORT_NORETURN void gort_exit(int32_t status);

/// Prints `size` bytes of `text` as gort_crash_print does, calls the crash reporter, and exits with status 2.
GORT_API GORT_NORETURN void gort_crash(const char* text, size_t size);

/// Writes to standard error, and to the descriptor of gort_set_crash_output. Safe in a signal handler.
GORT_API void gort_crash_print(const char* text, size_t size);

/// Sends a copy of crash reports to `fd`, or nowhere if it is -1. Returns the previous descriptor, to be closed.
GORT_API int32_t gort_set_crash_output(int32_t fd);

GORT_END_DECLS

#endif
