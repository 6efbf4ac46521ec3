/// Channels and select, with Go's semantics.
///
/// Elements are copied in and out; no other goroutine ever sees the caller's `elem` pointer. Writes made before a send
/// are visible to the receiver of that element, and writes made before a close to whoever observes it.
///
/// A thread that the runtime did not start may use every call on a channel that is not in the collected heap. Where a
/// goroutine would park, the thread blocks.
#ifndef GORT_CHAN_H
#define GORT_CHAN_H

#include <gort/base.h>

GORT_BEGIN_DECLS

typedef struct gort_chan gort_chan;

/// Creates a channel that buffers up to `capacity` elements of `elem_size` bytes. With a capacity of 0, a send waits
/// for a receiver. The collector does not look into the buffer.
///
/// Context:   any thread.
/// Ownership: the caller passes the channel to `gort_chan_release`.
/// Returns:   the channel, or null if memory is short or `elem_size` is 64 KiB or more.
/// Since:     ABI 1.
GORT_API gort_chan* gort_chan_create(size_t elem_size, size_t capacity);

/// Frees a channel from `gort_chan_create`, with whatever it buffers. Nobody may be waiting on it. Null is ignored.
///
/// Context:   any thread.
/// Since:     ABI 1.
GORT_API void gort_chan_release(gort_chan* ch);

/// Creates a channel in the collected heap. Pointers in its elements keep their targets alive.
///
/// Context:   wherever `gort_newobject` may be called. A GC safepoint.
/// Ownership: the collector frees the channel. `elem` must outlive it.
/// Returns:   the channel, or null if an element has 64 KiB or more or the buffer would not fit the address space.
/// Since:     ABI 1.
GORT_API gort_chan* gort_chan_make(const gort_type* elem, size_t capacity);

/// Sends one element on `ch`, waiting until a receiver or the buffer takes it.
///
/// Context:   a goroutine. May park, is a GC safepoint, and may return on another thread.
/// Ownership: copies from `elem`, which must stay valid until the call returns.
/// Returns:   GORT_OK, or GORT_CLOSED if `ch` is closed first, in which case nothing is sent.
///            A null `ch` waits forever.
/// Since:     ABI 1.
GORT_API gort_status gort_chan_send(gort_chan* ch, const void* elem);

/// Receives one element into `elem`, waiting until there is one. A null `elem` discards it.
///
/// Context:   a goroutine. May park, is a GC safepoint, and may return on another thread.
/// Returns:   GORT_OK, or GORT_CLOSED once `ch` is closed and empty, in which case `elem` is zeroed.
///            A null `ch` waits forever.
/// Since:     ABI 1.
GORT_API gort_status gort_chan_recv(gort_chan* ch, void* elem);

/// As `gort_chan_send`, but returns GORT_WOULD_BLOCK instead of waiting.
///
/// Context:   a goroutine or a timer's callback; any thread if `ch` came from `gort_chan_create`.
/// Since:     ABI 1.
GORT_API gort_status gort_chan_try_send(gort_chan* ch, const void* elem);

/// As `gort_chan_recv`, but returns GORT_WOULD_BLOCK, with `elem` untouched, instead of waiting.
///
/// Context:   as `gort_chan_try_send`.
/// Since:     ABI 1.
GORT_API gort_status gort_chan_try_recv(gort_chan* ch, void* elem);

/// Closes `ch` and wakes everyone who waits on it. Receivers still get what is buffered.
///
/// Context:   as `gort_chan_try_send`.
/// Returns:   GORT_OK; GORT_CLOSED if it was closed already; GORT_INVALID if it is null or a timer's.
/// Since:     ABI 1.
GORT_API gort_status gort_chan_close(gort_chan* ch);

/// How many elements `ch` buffers now, and how many it can. Both are 0 for null and for a timer's channel.
///
/// Context:   any thread.
/// Since:     ABI 1.
GORT_API size_t gort_chan_len(const gort_chan* ch);
GORT_API size_t gort_chan_cap(const gort_chan* ch);

enum { GORT_SELECT_SEND = 1, GORT_SELECT_RECV = 2 };

/// One operation that `gort_select` may perform.
typedef struct gort_select_case {
  gort_chan* chan;      ///< A null channel is never ready.
  void* elem;           ///< What to send, or where to receive (null discards). Receive cases may share a place.
  uintptr_t direction;  ///< GORT_SELECT_SEND or GORT_SELECT_RECV.
} gort_select_case;

/// What `gort_select` did. It is returned in two registers.
typedef struct gort_select_result {
  intptr_t index;      ///< The case performed, or -1 for none.
  gort_status status;  ///< What that send or receive returned, or GORT_WOULD_BLOCK for none.
} gort_select_result;

/// Performs one of the ready `cases`, chosen uniformly at random. If none is ready it waits for one when `block` is
/// set (forever, if `count` is 0), and otherwise performs none. A send on a closed channel is ready.
///
/// Context:   a goroutine. May park, is a GC safepoint, and may return on another thread.
/// Ownership: `cases` is only read. It and the elements must stay valid until the call returns.
/// Since:     ABI 1.
GORT_API gort_select_result gort_select(const gort_select_case* cases, size_t count, bool block);

GORT_END_DECLS

#endif
