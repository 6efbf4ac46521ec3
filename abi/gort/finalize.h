/// Learning of an object's death: finalizers, cleanups and weak pointers.
///
/// Stacks are scanned conservatively, so a stale word can delay any of these. None runs at shutdown. Unless a
/// declaration says otherwise:
///
/// Context:   a goroutine. Is a GC safepoint, and may return on another thread.
/// Since:     ABI 1.
#ifndef GORT_FINALIZE_H
#define GORT_FINALIZE_H

#include "base.h"

GORT_BEGIN_DECLS

/// Arranges for `finalizer(address, argument)` to be called once the object that holds `address` is unreachable. The
/// object, and all that it points to, lives on for the call; so an object that can reach itself is never finalized.
/// Finalizers run one at a time on a goroutine of the runtime's, and may block.
///
/// Ownership: `argument` is a root until the call has returned.
/// Returns:   false, doing nothing, if `address` has a finalizer already. An address outside the heap never dies, and
///            gives true.
GORT_API bool gort_set_finalizer(void* address, void (*finalizer)(void* address, void* argument), void* argument);

/// Removes the finalizer of `address`, if it has one.
GORT_API void gort_clear_finalizer(void* address);

/// Arranges for `cleanup(argument)` to be called on a goroutine of the runtime's once the object that holds `address`
/// is unreachable and has no finalizer left. An object may have many cleanups. They run in no set order, and may block.
///
/// Ownership: `argument` is a root until the call has returned.
/// Returns:   an id for gort_stop_cleanup; 0 if `address` is outside the heap.
GORT_API uint64_t gort_add_cleanup(void* address, void (*cleanup)(void* argument), void* argument);

/// Cancels a cleanup, unless it is already due. `address` is an integer so that keeping it does not keep the object.
GORT_API void gort_stop_cleanup(uintptr_t address, uint64_t id);

/// A collected object that refers to an address without keeping it alive.
typedef struct gort_weak gort_weak;

/// The weak pointer to `address`, which may be outside the heap but not null. Equal addresses give equal results.
GORT_API gort_weak* gort_weak_make(void* address);

/// The address, or null once its object has been found unreachable, which is before its finalizer runs.
GORT_API void* gort_weak_get(gort_weak* weak);

GORT_END_DECLS

#endif
