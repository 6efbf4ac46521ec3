/// Semaphores, condition lists, mutexes and wait groups that park the goroutine and leave its thread free.
///
/// Each is valid when zeroed and needs no release. Waiters are found by address, so an object must not move while it is
/// in use, and must not lie on a shared home.
#ifndef GORT_SYNC_H
#define GORT_SYNC_H

#include <gort/base.h>

GORT_BEGIN_DECLS

/// What a goroutine that waits on a semaphore is said to wait for, in tracebacks and deadlock reports.
enum {
  GORT_SEMA_PLAIN = 0,
  GORT_SEMA_MUTEX = 1,
  GORT_SEMA_RWMUTEX_READ = 2,
  GORT_SEMA_RWMUTEX_WRITE = 3,
  GORT_SEMA_WAITGROUP = 4,
  GORT_SEMA_WAITGROUP_DURABLE = 5,  ///< A wait group that only the goroutine's own bubble uses.
};

/// Waits until `*count` is positive and decrements it. `lifo` puts the caller ahead of those who wait already.
///
/// Context:   a goroutine. May park, is a GC safepoint, and may return on another thread.
/// Ordering:  writes made before a release are visible after the acquire that it allows.
/// Since:     ABI 1.
GORT_API void gort_semacquire(uint32_t* count, bool lifo, int32_t purpose);

/// Increments `*count` and wakes the first waiter. With `handoff`, that waiter gets the unit before any newcomer can,
/// and a calling goroutine yields to it.
///
/// Context:   any thread. With `handoff`, may return on another thread.
/// Since:     ABI 1.
GORT_API void gort_semrelease(uint32_t* count, bool handoff);

/// The waiters of a condition variable. Go's `sync.notifyList` has this size.
typedef struct gort_notify_list {
  uint64_t opaque[4];
} gort_notify_list;

/// Takes a ticket. The caller does this under the condition's lock, unlocks, and passes it to `gort_notify_wait`.
///
/// Context:   any thread.
/// Since:     ABI 1.
GORT_API uint32_t gort_notify_add(gort_notify_list* list);

/// Waits until `ticket` has been notified, which it may have been already.
///
/// Context:   a goroutine. May park, is a GC safepoint, and may return on another thread.
/// Since:     ABI 1.
GORT_API void gort_notify_wait(gort_notify_list* list, uint32_t ticket);

/// Notifies the oldest outstanding ticket, or all of them.
///
/// Context:   any thread.
/// Since:     ABI 1.
GORT_API void gort_notify_one(gort_notify_list* list);
GORT_API void gort_notify_all(gort_notify_list* list);

/// A lock that is not recursive and has no owner: any goroutine may unlock it. A waiter that has been passed over for a
/// millisecond is served next. Go's `sync.Mutex` has this layout.
typedef struct gort_mutex {
  /// A compiler may inline the fast paths: locking swaps 0 for 1 and else calls `gort_mutex_lock`; unlocking subtracts
  /// 1 and calls `gort_mutex_unlock_slow` unless that leaves 0.
  int32_t state;
  uint32_t reserved;
} gort_mutex;

/// Locks `mutex`, waiting until it is free.
///
/// Context:   a goroutine. May park, is a GC safepoint, and may return on another thread.
/// Since:     ABI 1.
GORT_API void gort_mutex_lock(gort_mutex* mutex);

/// Locks `mutex` if it is free, and returns whether it did.
///
/// Context:   any thread.
/// Since:     ABI 1.
GORT_API bool gort_mutex_try_lock(gort_mutex* mutex);

/// Unlocks `mutex`, which must be locked.
///
/// Context:   any thread. A goroutine may return on another thread.
/// Since:     ABI 1.
GORT_API void gort_mutex_unlock(gort_mutex* mutex);

/// The rest of an inlined unlock that left `state`, which is not 0.
///
/// Context:   as `gort_mutex_unlock`.
/// Returns:   GORT_OK, or GORT_INVALID if the mutex was not locked.
/// Since:     ABI 1.
GORT_API gort_status gort_mutex_unlock_slow(gort_mutex* mutex, int32_t state);

/// A count of unfinished tasks.
typedef struct gort_waitgroup {
  uint64_t opaque[2];
} gort_waitgroup;

/// Adds `delta` to the count, which must not become negative, and wakes all waiters if that leaves 0.
///
/// Context:   any thread.
/// Ordering:  writes made before the call are visible to those waiters.
/// Since:     ABI 1.
GORT_API void gort_waitgroup_add(gort_waitgroup* group, int32_t delta);

/// Waits until the count is 0. The group may be freed or reused once every such call has returned.
///
/// Context:   a goroutine. May park, is a GC safepoint, and may return on another thread.
/// Since:     ABI 1.
GORT_API void gort_waitgroup_wait(gort_waitgroup* group);

GORT_END_DECLS

#endif
