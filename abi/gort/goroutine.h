/// Goroutines: starting, joining, yielding, parking and wiring them to threads.
///
/// "May park" means that the call needs a goroutine, is a safe point for the collector, and may return on another
/// thread: do not keep `errno` or the address of a thread-local across it.
#ifndef GORT_GOROUTINE_H
#define GORT_GOROUTINE_H

#include <gort/base.h>

GORT_BEGIN_DECLS

/// The public start of a goroutine's descriptor. The collector treats all three as roots; they start null.
typedef struct gort_goroutine {
  struct gort_defer_frame* defers;
  struct gort_panic* panic;
  void* local;  ///< The client's goroutine-local slot.
} gort_goroutine;

/// The running goroutine; a stand-in for the thread inside timer callbacks; null on other threads. Compiled code
/// reads it with one volatile load through `%fs`. C should call gort_self, since C compilers cache its address.
GORT_API extern __thread gort_goroutine* gort_current __attribute__((tls_model("initial-exec")));

/// Returns gort_current. Context: any thread.
GORT_API gort_goroutine* gort_self(void);

/// A number that no other goroutine of this run has; that of the first gort_run is 1. Context: any thread.
GORT_API uint64_t gort_goid(const gort_goroutine* goroutine);

/// A second slot of the running goroutine, also a root, which each new goroutine copies from its creator.
GORT_API void** gort_inherited(void);

/// Starts a goroutine that calls `fn` with a copy of the `size` bytes at `args`, or with `args` itself if `size` is 0.
///
/// Context:   any thread. Never parks.
/// Ownership: the copy is aligned to 16, lies on the new goroutine's stack, and is valid until `fn` returns. The
///            collector scans it conservatively.
/// Ordering:  writes made before the call are visible to `fn`.
GORT_API void gort_newproc(void (*fn)(void*), const void* args, size_t size);

enum {
  GORT_SPAWN_SYSTEM = 1,   ///< Part of a language's runtime: not counted, listed or waited for.
  GORT_SPAWN_PRIVATE = 2,  ///< Never shares its stack, whatever the start options say.
};

typedef struct gort_spawn_options {
  size_t size;        ///< sizeof(gort_spawn_options).
  size_t stack_size;  ///< Rounded up to a power of two, and implies GORT_SPAWN_PRIVATE. 0 for the default.
  uint32_t flags;     ///< GORT_SPAWN_*.
} gort_spawn_options;

/// The right to wait for one goroutine's end. Pass it to gort_join or gort_detach, once.
typedef struct gort_task gort_task;

/// gort_newproc with `options`, which may be null. If `task` is not null it receives a handle.
///
/// Returns: GORT_OK, or GORT_INVALID if the stack would exceed 1 GB or not hold the arguments.
GORT_API gort_status gort_spawn(void (*fn)(void*), const void* args, size_t size, const gort_spawn_options* options,
                                gort_task** task);

/// Waits until the goroutine has ended, and releases `task`.
///
/// Context:  a goroutine, which may park, or a thread that is not the runtime's, which blocks.
/// Ordering: the goroutine's writes are visible afterwards.
GORT_API void gort_join(gort_task* task);

/// Releases `task` without waiting. Context: any thread.
GORT_API void gort_detach(gort_task* task);

/// Ends the running goroutine at once. Deferred calls do not run.
GORT_API GORT_NORETURN void gort_exit_goroutine(void);

/// Lets every other runnable goroutine have a turn. May park.
GORT_API void gort_yield(void);

/// Yields if the scheduler has asked this goroutine to; a few instructions otherwise. Code that signals cannot
/// preempt calls it in long loops. May park.
GORT_API void gort_safepoint(void);

/// Why a goroutine waits, for tracebacks and deadlock reports.
typedef uint8_t gort_wait_reason;
enum {
  GORT_WAIT_PARKED,
  GORT_WAIT_CHAN_RECEIVE,
  GORT_WAIT_CHAN_SEND,
  GORT_WAIT_CHAN_RECEIVE_NIL,
  GORT_WAIT_CHAN_SEND_NIL,
  GORT_WAIT_SELECT,
  GORT_WAIT_SELECT_NO_CASES,
  GORT_WAIT_SLEEP,
  GORT_WAIT_IO,
  GORT_WAIT_SEMACQUIRE,
  GORT_WAIT_MUTEX_LOCK,
  GORT_WAIT_RWMUTEX_RLOCK,
  GORT_WAIT_RWMUTEX_LOCK,
  GORT_WAIT_WAITGROUP,
  GORT_WAIT_COND,
  GORT_WAIT_COROUTINE,
  GORT_WAIT_JOIN,
  GORT_WAIT_SIGNAL,
  GORT_WAIT_FINALIZER,
  GORT_WAIT_GC,
  GORT_WAIT_GC_ASSIST,
  GORT_WAIT_STOP_THE_WORLD,
  GORT_WAIT_PANIC,
  GORT_WAIT_SYNCTEST_RUN,
  GORT_WAIT_SYNCTEST_WAIT,
  GORT_WAIT_SYNCTEST_CHAN_RECEIVE,
  GORT_WAIT_SYNCTEST_CHAN_SEND,
  GORT_WAIT_SYNCTEST_SELECT,
  GORT_WAIT_SYNCTEST_WAITGROUP,
};

/// Blocks until gort_ready. Once the goroutine is off its stack, `commit` (unless null) is called: it publishes the
/// goroutine to its waker, or returns false to go on without waiting.
///
/// Context:   a goroutine; parks. `commit` must be short, must not park, and may call only gort_ready.
/// Ownership: `arg` may point into the goroutine's stack only if that is private.
GORT_API void gort_park(bool (*commit)(gort_goroutine* goroutine, void* arg), void* arg, gort_wait_reason reason);

/// Wakes a goroutine that a gort_park's `commit` has published. Exactly one call ends each park.
///
/// Context:  any thread. Never parks.
/// Ordering: writes made before the call are visible to the goroutine.
GORT_API void gort_ready(gort_goroutine* goroutine);

/// Wires the running goroutine to its thread, which runs no other until as many gort_unlock_thread calls. If the
/// goroutine ends first, so does the thread.
GORT_API void gort_lock_thread(void);
GORT_API void gort_unlock_thread(void);

/// Keeps the running goroutine on its processor, whose index it returns, and holds off preemption and the
/// collector's pauses until gort_proc_unpin. Pins nest. It must not park meanwhile.
GORT_API int32_t gort_proc_pin(void);
GORT_API void gort_proc_unpin(void);

/// A meeting point that always holds one parked goroutine. The client provides the memory, off any shared stack.
typedef struct gort_coro {
  void* opaque[2];
} gort_coro;

/// Makes a goroutine, parked in `coro`, that will call `fn(arg)`. When it ends, the goroutine then in `coro` resumes.
/// `coro` and `arg` are roots until then. Context: a goroutine.
GORT_API void gort_newcoro(gort_coro* coro, void (*fn)(void*), void* arg);

/// Parks the caller in `coro` and runs the goroutine that was there, bypassing the run queues. Parks.
GORT_API void gort_coroswitch(gort_coro* coro);

GORT_END_DECLS

#endif
