/// Waiting for descriptors, with deadlines.
///
/// A descriptor is made non-blocking by the client and registered once. `gort_poll_read`, `gort_poll_write` and
/// `gort_poll_accept` then park the goroutine where the system call would block. For any other call: `gort_poll_reset`,
/// try the call, and on EAGAIN `gort_poll_wait` and try again. One goroutine at a time may wait in each direction.
#ifndef GORT_POLL_H
#define GORT_POLL_H

#include <gort/base.h>

GORT_BEGIN_DECLS

/// A registered descriptor. It is outside the collected heap.
typedef struct gort_poll gort_poll;

/// Directions. `gort_poll_set_deadline` also takes their union.
enum { GORT_POLL_READ = 1, GORT_POLL_WRITE = 2 };

/// Registers `fd` and stores its handle in `*poll`.
///
/// Context:   any thread.
/// Ownership: the caller still owns `fd`, and passes the handle to `gort_poll_close` before closing it.
/// Returns:   0, or an errno value: EPERM for a file that cannot be polled, such as a regular one.
/// Since:     ABI 1.
GORT_API int32_t gort_poll_open(int32_t fd, gort_poll** poll);

/// Makes every present and future wait on `poll` return GORT_CLOSED.
///
/// Context:   any thread.
/// Since:     ABI 1.
GORT_API void gort_poll_unblock(gort_poll* poll);

/// Unregisters the descriptor and frees the handle. No other call may be using it: `gort_poll_unblock` ends them.
///
/// Context:   any thread.
/// Since:     ABI 1.
GORT_API void gort_poll_close(gort_poll* poll);

/// Forgets earlier readiness in one direction, ahead of a system call.
///
/// Context:   any thread.
/// Returns:   GORT_OK, or the failure that `gort_poll_wait` would return at once.
/// Since:     ABI 1.
GORT_API gort_status gort_poll_reset(gort_poll* poll, int32_t direction);

/// Waits until the descriptor has become ready in one direction since the last reset or wait. Readiness is a hint: the
/// system call may still give EAGAIN.
///
/// Context:   a goroutine. May park, is a GC safepoint, and may return on another thread.
/// Returns:   GORT_OK; GORT_CLOSED after `gort_poll_unblock`; GORT_TIMEOUT past the deadline; or, for reading,
///            GORT_POLL_ERROR if the kernel reported nothing but an error.
/// Since:     ABI 1.
GORT_API gort_status gort_poll_wait(gort_poll* poll, int32_t direction);

/// Sets the deadline of present and future waits to `timeout` from now. 0 removes the deadline, and a negative value
/// sets one that has passed.
///
/// Context:   any thread.
/// Since:     ABI 1.
GORT_API void gort_poll_set_deadline(gort_poll* poll, gort_nanos timeout, int32_t directions);

/// Reads up to `size` bytes, waiting until there are some.
///
/// Context:   a goroutine. May park, is a GC safepoint, and may return on another thread.
/// Returns:   the count, 0 at the end of the stream, or a negated errno value: -ETIMEDOUT past the deadline,
///            -ECANCELED after `gort_poll_unblock`. `errno` itself belongs to a thread, so it is not used.
/// Since:     ABI 1.
GORT_API intptr_t gort_poll_read(gort_poll* poll, void* buffer, size_t size);

/// Writes up to `size` bytes, waiting until there is room for some. As with `write`, a closed peer raises SIGPIPE.
///
/// Context:   a goroutine. May park, is a GC safepoint, and may return on another thread.
/// Returns:   the count, or a negated errno value as for `gort_poll_read`.
/// Since:     ABI 1.
GORT_API intptr_t gort_poll_write(gort_poll* poll, const void* buffer, size_t size);

/// Accepts a connection on a listening socket, waiting until there is one.
///
/// Context:   a goroutine. May park, is a GC safepoint, and may return on another thread.
/// Returns:   a non-blocking, close-on-exec descriptor, or a negated errno value as for `gort_poll_read`.
/// Since:     ABI 1.
GORT_API int32_t gort_poll_accept(gort_poll* poll);

/// How a transfer ended. It is returned in two registers.
typedef struct gort_poll_result {
  intptr_t count;      ///< What the system call returned: a count, or a negated errno value.
  gort_status status;  ///< GORT_OK, or else the failure of `gort_poll_wait` that prevented the call.
} gort_poll_result;

/// Faster forms of `gort_poll_read` and `gort_poll_write` for TCP sockets, and for those alone. A read that leaves its
/// buffer partly empty has drained the socket, so the next one can often wait without asking the kernel first.
///
/// Context:   a goroutine. May park, is a GC safepoint, and may return on another thread.
/// Since:     ABI 1.
GORT_API gort_poll_result gort_poll_tcp_read(gort_poll* poll, void* buffer, size_t size);
GORT_API gort_poll_result gort_poll_tcp_write(gort_poll* poll, const void* buffer, size_t size);

/// Whether `fd` is one of the poller's own descriptors.
///
/// Context:   any thread.
/// Since:     ABI 1.
GORT_API bool gort_poll_owns_descriptor(int32_t fd);

/// Wakes the thread that is blocked in the poller, or else makes the next blocking poll return at once.
///
/// Context:   any thread, or a signal handler.
/// Since:     ABI 1.
GORT_API void gort_netpollBreak(void);

GORT_END_DECLS

#endif
