/// Timers and sleep. Times are readings of `gort_timer_now`. A timer never fires early.
///
/// A callback timer calls a function. A channel timer makes a value receivable on its own channel, as Go's `time.Timer`
/// does. Either kind starts out stopped, and any number of threads may start, stop and move it at once.
#ifndef GORT_TIMER_H
#define GORT_TIMER_H

#include <gort/base.h>
#include <gort/chan.h>

GORT_BEGIN_DECLS

/// The start of a timer. Both fields begin as zero and are the client's, to be set before the timer is first started.
/// The collector ignores them. Go's `time.Timer` and `time.Ticker` have this layout.
typedef struct gort_timer {
  void* client;
  uint8_t client_flag;
} gort_timer;

/// A timer's callback. It runs on a scheduler's own stack, `lateness` after the timer was due, and holds up other
/// timers and goroutines meanwhile. It must not park. It may spawn, allocate, wake goroutines, use the `try` forms of
/// channel operations, and start, stop or release any timer, its own included.
typedef void (*gort_timer_fn)(void* arg, gort_nanos lateness);

/// The elements of a timer's channel. The receiver calls `fill`, which must not park, to turn the time at which the
/// timer was due into an element of `size` bytes.
typedef struct gort_tick_format {
  size_t size;
  void (*fill)(void* elem, gort_nanos due);
} gort_tick_format;

/// The monotonic clock, or a simulation's. It is always positive.
///
/// Context:   any thread. In a simulation, a goroutine may park.
/// Since:     ABI 1.
GORT_API gort_nanos gort_nanotime(void);

/// One moment on two clocks. It is returned in two registers.
typedef struct gort_time {
  gort_nanos wall;       ///< Since 1970, UTC.
  gort_nanos monotonic;  ///< As from `gort_nanotime`.
} gort_time;

/// Context:   any thread. In a simulation, a goroutine may park.
/// Since:     ABI 1.
GORT_API gort_time gort_time_now(void);

/// The time by which the caller's timers run: that of its bubble (see <gort/bubble.h>), or else `gort_nanotime`.
///
/// Context:   any thread.
/// Since:     ABI 1.
GORT_API gort_nanos gort_timer_now(void);

/// Creates a callback timer. The collector does not see `arg`.
///
/// Context:   any thread.
/// Ownership: the caller passes the timer to `gort_timer_release`.
/// Returns:   the timer, or null if memory is short.
/// Since:     ABI 1.
GORT_API gort_timer* gort_timer_create(gort_timer_fn fn, void* arg);

/// Creates a channel timer. With a null `format`, an element is the `gort_nanos` at which the timer was due.
///
/// Context:   any thread.
/// Ownership: the caller passes the timer to `gort_timer_release`. `format` must outlive it.
/// Since:     ABI 1.
GORT_API gort_timer* gort_timer_create_chan(const gort_tick_format* format);

/// Stops and frees a timer from `gort_timer_create` or `gort_timer_create_chan`, with its channel, on which nobody may
/// be waiting. A call of its callback that has begun may still be running. Null is ignored.
///
/// Context:   any thread.
/// Since:     ABI 1.
GORT_API void gort_timer_release(gort_timer* timer);

/// Creates a callback timer in the collected heap. It stays alive while it is started, and keeps `arg` alive.
///
/// Context:   wherever `gort_newobject` may be called. A GC safepoint.
/// Since:     ABI 1.
GORT_API gort_timer* gort_timer_make(gort_timer_fn fn, void* arg);

/// Creates a channel timer in the collected heap, as one object with its channel. It is collected, even while started,
/// once neither is referenced.
///
/// Context:   wherever `gort_newobject` may be called. A GC safepoint.
/// Ownership: `format`, which may be null as for `gort_timer_create_chan`, must outlive the timer.
/// Since:     ABI 1.
GORT_API gort_timer* gort_timer_make_chan(const gort_tick_format* format);

/// The channel of a channel timer, for receiving only; null for a callback timer. A ticker that nobody receives from
/// keeps its oldest tick and drops the later ones.
///
/// Context:   any thread.
/// Since:     ABI 1.
GORT_API gort_chan* gort_timer_chan(gort_timer* timer);

/// Starts a timer that has never been started and that no other thread uses yet. It fires at `when` and, if `period`
/// is positive, every `period` from then on, skipping the periods that it misses.
///
/// Context:   any thread.
/// Ordering:  writes made before the call are visible to the callback.
/// Since:     ABI 1.
GORT_API void gort_addtimer(gort_timer* timer, gort_nanos when, gort_nanos period);

/// Stops a timer. No element from before the call is received after it. It does not wait for a callback that has begun.
///
/// Context:   any thread.
/// Returns:   whether that prevented a callback or discarded an element.
/// Since:     ABI 1.
GORT_API bool gort_deltimer(gort_timer* timer);

/// Stops a timer in any state and starts it anew, in one step.
///
/// Context:   any thread.
/// Returns:   what `gort_deltimer` would have.
/// Since:     ABI 1.
GORT_API bool gort_modtimer(gort_timer* timer, gort_nanos when, gort_nanos period);

/// Parks the goroutine for at least `duration`. Returns at once if that is not positive.
///
/// Context:   a goroutine. May park, is a GC safepoint, and may return on another thread.
/// Since:     ABI 1.
GORT_API void gort_sleep(gort_nanos duration);

GORT_END_DECLS

#endif
