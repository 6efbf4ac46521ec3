/// Bubbles: groups of goroutines with a clock of their own, as in Go's `testing/synctest`.
///
/// A goroutine joins its creator's bubble. Channels and timers belong to the bubble in which they were created, and
/// using them from outside is a fatal error. A member is *durably blocked* while it sleeps, or waits on a notify list
/// or only on its bubble's channels. The clock stands still until all members are, and then jumps to the next timer.
#ifndef GORT_BUBBLE_H
#define GORT_BUBBLE_H

#include <gort/base.h>

GORT_BEGIN_DECLS

typedef struct gort_bubble gort_bubble;

/// Runs `fn(arg)` in a new goroutine in a new bubble, whose clock starts at 2000-01-01 UTC in nanoseconds since 1970.
/// The clock stops when `fn` returns. Waits until all members have ended or are durably blocked for good.
///
/// Context:   a goroutine. Parks, and may return on another thread.
/// Returns:   GORT_OK if all members ended; GORT_CLOSED if `fn` returned and some remain; GORT_WOULD_BLOCK if `fn`
///            itself is blocked for good; GORT_INVALID, having done nothing, if the caller is in a bubble.
/// Since:     ABI 1.
GORT_API gort_status gort_bubble_run(void (*fn)(void*), void* arg);

/// Waits until every other member of the caller's bubble is durably blocked and no timer is due.
///
/// Context:   a goroutine. Parks, and may return on another thread.
/// Returns:   GORT_OK; GORT_INVALID outside a bubble; GORT_WOULD_BLOCK if another member is in this call.
/// Since:     ABI 1.
GORT_API gort_status gort_bubble_wait(void);

/// The caller's bubble, or null. A later bubble may reuse the handle of one that has ended.
///
/// Context:   any thread.
/// Since:     ABI 1.
GORT_API gort_bubble* gort_bubble_current(void);

/// Keeps the caller's bubble from counting as blocked, until `gort_bubble_release`, and returns it. Null outside one.
///
/// Context:   any thread.
/// Since:     ABI 1.
GORT_API gort_bubble* gort_bubble_acquire(void);
GORT_API void gort_bubble_release(gort_bubble* bubble);

/// Makes the caller, which is in no bubble, a member of one that is held by `gort_bubble_acquire`; and undoes that.
///
/// Context:   a goroutine.
/// Since:     ABI 1.
GORT_API void gort_bubble_enter(gort_bubble* bubble);
GORT_API void gort_bubble_leave(void);

GORT_END_DECLS

#endif
