/// Deferred calls, panics and their recovery.
///
/// Compiled code keeps the records itself, without calling the runtime:
///
///   on entry:    frame.parent = gort_current->defers; frame.pending = NULL; gort_current->defers = &frame;
///   to defer:    record.next = frame.pending; frame.pending = &record;
///   on return:   gort_defer_run(&frame); gort_current->defers = frame.parent;
///
/// A panic calls the pending records on top of the stack that raised it. Nothing is unwound until one of them
/// recovers, and then no destructor or cleanup runs for the frames that are dropped.
#ifndef GORT_PANIC_H
#define GORT_PANIC_H

#include <gort/base.h>

GORT_BEGIN_DECLS

/// One deferred call. The client puts its arguments after this header, on the stack or in a collected object.
typedef struct gort_defer {
  struct gort_defer* next;
  void (*call)(struct gort_defer* self);
} gort_defer;

/// The deferred calls of one activation of a function.
///
/// When one of them recovers a panic, the runtime makes this frame `gort_current->defers` again, loads RBP from
/// `resume_fp`, RSP with `resume_depth` bytes less and RAX with the frame's address, and jumps to `resume_pc`. Every
/// other register is undefined there, so the function must have saved all callee-saved registers on entry. It then
/// returns as usual.
typedef struct gort_defer_frame {
  struct gort_defer_frame* parent;
  gort_defer* pending;  ///< The most recent record first.
  void* resume_pc;      ///< Null if no deferred call of this frame can recover; the record may then end here.
  void* resume_fp;
  size_t resume_depth;  ///< Not an address, which would keep the frame's lowest variable alive.
} gort_defer_frame;

/// A panic in progress, or a gort_goexit. `gort_current->panic` is the newest.
typedef struct gort_panic {
  void* value[2];            ///< The client's. The runtime only keeps it alive.
  struct gort_panic* older;  ///< The panic whose deferred call raised this one.
  void* dispatch_fp;         ///< The frame that makes the deferred calls; null if none of them can recover.
  bool recovered;
  bool is_goexit;
} gort_panic;

/// Pops and calls the pending records of `frame`, newest first, until there is none. Leaves the frame linked.
///
/// Context:   the goroutine that linked `frame`. May park, if a deferred call does.
/// Since:     ABI 1.
GORT_API void gort_defer_run(gort_defer_frame* frame);

/// Makes the deferred calls of the current goroutine, newest first, until one recovers `panic`.
///
/// Context:   a goroutine. May park, if a deferred call does.
/// Ownership: `panic` is on the caller's stack. The caller sets `value`, and the runtime the rest.
/// Returns:   only if nothing recovered. `panic` is then still `gort_current->panic`, and the caller reports it and
///            ends the process.
/// Since:     ABI 1.
GORT_API void gort_panic_raise(gort_panic* panic);

/// Marks the newest panic as recovered, if the caller is a deferred call that this panic made.
///
/// `frame` is the frame pointer of a function that stands for the client's `recover`. If the code that called it has
/// a registered table, exactly one logical frame that is not a wrapper must lie between `frame` and the panic. A null
/// `frame` skips that test. Execution resumes at `resume_pc` once the deferred call has returned.
///
/// Context:   a goroutine. Does not park.
/// Returns:   the panic, valid until the deferred call returns; or null if there is none to recover here.
/// Since:     ABI 1.
GORT_API gort_panic* gort_panic_recover(const void* frame);

/// Whether any goroutine is making the deferred calls of a panic. A program about to exit can give it time to report.
///
/// Context:   any thread.
/// Since:     ABI 1.
GORT_API bool gort_panic_in_progress(void);

/// Makes all deferred calls of the current goroutine, then ends it. Recovering a panic that one of them raises does
/// not cancel this.
///
/// Context:   a goroutine.
/// Since:     ABI 1.
GORT_API GORT_NORETURN void gort_goexit(void);

GORT_END_DECLS

#endif
