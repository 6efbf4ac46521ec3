/// Calls that may block their thread. The processor passes to another thread if they do.
#ifndef GORT_BLOCKING_H
#define GORT_BLOCKING_H

#include <gort/base.h>

GORT_BEGIN_DECLS

/// Calls `fn(arg)`, which may use the runtime only as a foreign thread may. `errno` is carried back to the caller.
///
/// Context: a goroutine; may park. A shared stack stays occupied meanwhile, so `fn` must not wait for a goroutine.
GORT_API void gort_blocking_call(void (*fn)(void*), void* arg);

/// The two halves of gort_blocking_call, to be called from one frame. The collector does not see pointers that the
/// goroutine obtains in between.
GORT_API void gort_entersyscall(void);
GORT_API void gort_exitsyscall(void);

/// Makes Linux system call `call[0]` with arguments `call[1]` to `call[6]`, and returns its result or negated error
/// number. Unlike the calls above it frees a shared stack: arguments that point into that stack are redirected to its
/// copy, but pointers stored in memory are not. The collector treats the arguments as roots.
///
/// Context: any thread. On a goroutine it may park.
GORT_API intptr_t gort_syscall(const uintptr_t call[7]);

/// Stops the world and makes that system call on every thread of the runtime. If it fails on the first, the others are
/// left alone; a different result on a later one is fatal. Context: a goroutine; may park. Needs GORT_OWN_SIGNALS.
GORT_API intptr_t gort_all_threads_syscall(const uintptr_t call[7]);

/// Bracket a raw `fork` or `vfork`: signals and preemption are held off in between. The child calls the third
/// instead, which resets the signal handlers and mask.
GORT_API void gort_before_fork(void);
GORT_API void gort_after_fork(void);
GORT_API void gort_after_fork_in_child(void);

/// Bracket `execve`: no thread is created in between.
GORT_API void gort_before_exec(void);
GORT_API void gort_after_exec(void);

GORT_END_DECLS

#endif
