/// Writing pointers under GORT_HEAP_CONCURRENT.
///
/// A collection keeps whatever was reachable when it began, and whatever is allocated while it runs. So there is one
/// rule: a pointer in a collected object or in a root is overwritten only through a function of this header. A plain
/// store is enough for a goroutine's stack, and for a word that is known to be null, as in a new object.
///
/// All of these work in every heap mode, and on any destination, stacks included. Unless a declaration says otherwise:
///
/// Context:   any thread. Never parks, and is no safepoint.
/// Since:     ABI 1.
#ifndef GORT_BARRIER_H
#define GORT_BARRIER_H

#include "base.h"

GORT_BEGIN_DECLS

/// Nonzero while the collector marks. It changes only while the world is stopped. A goroutine may test it and, if it is
/// zero, store plainly, provided that it can neither be preempted nor reach a safepoint in between.
GORT_API extern uint8_t gort_gc_marking;

/// Does `*slot = value`.
GORT_API void gort_write_pointer(void** slot, void* value);

/// Keeps the object that `pointer` points into, if any, alive through the current collection. Call it, with no
/// safepoint before the store, on a pointer that is about to be overwritten by other means.
GORT_API void gort_shade(const void* pointer);

/// gort_shade for assembly: takes the pointer in R11, changes only R11 and the flags, and needs no stack alignment.
GORT_API void gort_shade_r11(void);

/// Sequentially consistent forms of gort_write_pointer.
GORT_API void gort_atomic_store_pointer(void** slot, void* value);
GORT_API void* gort_atomic_swap_pointer(void** slot, void* value);
GORT_API bool gort_atomic_cas_pointer(void** slot, void* expected, void* value);

/// Copies one value of `type`. The two may overlap. Pointers are copied whole.
///
/// Context:   any thread. On a goroutine, a copy of more than 64 KB is a safepoint, and may return on another thread.
GORT_API void gort_typedmemmove(const gort_type* type, void* to, const void* from);

/// Copies `count` values of `type`, as gort_typedmemmove does.
GORT_API void gort_typedslicecopy(const gort_type* type, void* to, const void* from, size_t count);

/// Zeroes `count` values of `type`. Context is as for gort_typedmemmove.
GORT_API void gort_typedmemclr(const gort_type* type, void* to, size_t count);

/// Copy or zero `size` bytes, any word of which may hold a pointer. Addresses and size are multiples of 8. Context is
/// as for gort_typedmemmove.
GORT_API void gort_memmove_pointers(void* to, const void* from, size_t size);
GORT_API void gort_memclr_pointers(void* to, size_t size);

/// memmove and memset to zero, for memory without pointers. Context is as for gort_typedmemmove.
GORT_API void gort_memmove(void* to, const void* from, size_t size);
GORT_API void gort_memclr(void* to, size_t size);

GORT_END_DECLS

#endif
