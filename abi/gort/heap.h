/// The collected heap: allocation and roots.
///
/// A compiler adopts the collector in up to three steps, chosen with the `heap` start option:
///
/// 1. GORT_HEAP_NONE. There is no collected heap, and every runtime object has a release call.
/// 2. GORT_HEAP_STOPPED. Allocate with gort_alloc and name your globals with gort_add_roots. The compiler needs to do
///    nothing else. Marking stops the world. Layouts (gort_newobject) are optional and make it exact.
/// 3. GORT_HEAP_CONCURRENT. Also overwrite pointers only as <gort/barrier.h> says. Marking runs beside the program.
///
/// Objects never move. An object stays alive while a pointer to any byte of it is in a root, in a live object, or in a
/// goroutine's stack or registers; for the last two, a pointer just past its end is enough. The stacks of other threads
/// and memory from malloc are not looked at. A word that a layout calls a pointer may hold any value.
///
/// Unless a declaration says otherwise:
///
/// Context:   a goroutine or a timer callback. On a goroutine the call is a GC safepoint, and may return on another
///            thread.
/// Returns:   never null. An object is aligned to the largest power of two, up to 16, that divides its size. All
///            objects of size 0 may share one address. When memory runs out, the process ends with a fatal error.
/// Since:     ABI 1.
#ifndef GORT_HEAP_H
#define GORT_HEAP_H

#include "base.h"

GORT_BEGIN_DECLS

typedef int32_t gort_heap_mode;
enum {
  GORT_HEAP_NONE = 0,
  GORT_HEAP_STOPPED = 1,
  GORT_HEAP_CONCURRENT = 2,
};

/// Allocates `size` zero bytes, any aligned word of which may hold a pointer.
GORT_API void* gort_alloc(size_t size);

/// Allocates `size` zero bytes that hold no pointers.
GORT_API void* gort_alloc_bytes(size_t size);

/// Like gort_alloc_bytes, but the contents are unspecified.
GORT_API void* gort_alloc_bytes_uncleared(size_t size);

/// Allocates one zeroed value of `type`.
///
/// Ownership: `type` and its mask must outlive the object. If they are in the collected heap, the object keeps the
///            object that holds `type` alive, which must point to the mask.
GORT_API void* gort_newobject(const gort_type* type);

/// Allocates `count` zeroed values of `type`, side by side. Ownership is as for gort_newobject.
GORT_API void* gort_newarray(const gort_type* type, size_t count);

/// What a compiler knows of an allocation of at most GORT_SITE_MAX_SIZE bytes. Sites with equal contents may be merged.
typedef struct gort_site {
  uint32_t cursor;    ///< Starts as 0; the runtime's from then on.
  uint32_t size;      ///< Above 0.
  uint64_t pointers;  ///< One bit for each word, lowest first; set for a pointer.
} gort_site;
enum { GORT_SITE_MAX_SIZE = 512 };

/// The fastest way to allocate one zeroed object. `site` is writable, and used only during the call.
GORT_API void* gort_alloc_site(gort_site* site);

/// The number of bytes that a request for `size` really gets. Asking for that many wastes nothing.
///
/// Context:   any thread.
GORT_API size_t gort_alloc_size(size_t size);

typedef struct gort_array {
  void* data;
  size_t capacity;  ///< In elements.
} gort_array;

/// Allocates an array of at least `capacity` values of `type`, with as many more as fit at no cost, and copies the
/// first `length` from `old`. Values from `length` up to `filled` are unspecified if `type` has no pointers, since the
/// caller is about to write them. All others are zero. Requires length <= filled <= capacity and a size above 0.
GORT_API gort_array gort_growarray(const gort_type* type, const void* old, size_t length, size_t filled,
                                   size_t capacity);

/// The start of the collected object that holds the byte at `address`, or null if there is none.
GORT_API void* gort_object_base(const void* address);

/// The usable size of the collected object that holds the byte at `address`, or 0 if there is none.
GORT_API size_t gort_object_size(const void* address);

/// Makes every aligned word of the `size` bytes at `start` a root, until gort_remove_roots(start) or shutdown.
///
/// Context:   any thread, once the runtime has started.
GORT_API void gort_add_roots(const void* start, size_t size);

/// A variable and its layout.
typedef struct gort_root {
  const void* address;
  const gort_type* type;
} gort_root;

/// Makes the pointers of `count` variables roots, until gort_remove_roots(table) or shutdown.
///
/// Context:   any thread, once the runtime has started.
/// Ownership: `table` is not copied.
GORT_API void gort_add_root_table(const gort_root* table, size_t count);

/// Undoes gort_add_roots or gort_add_root_table. The collector no longer reads the memory once this returns.
///
/// Context:   any thread.
GORT_API void gort_remove_roots(const void* start_or_table);

/// Says that code without barriers uses the heap from now on, so that marking stops the world even under
/// GORT_HEAP_CONCURRENT. Waits for the current collection.
///
/// Context:   a goroutine. May park.
GORT_API void gort_heap_forgo_barriers(void);

/// Promises that code keeps a pointer to a byte of each object that it will use again. A pointer just past an object's
/// end then no longer keeps it alive, so objects are not retained by pointers to their neighbours. Lasts until shutdown
/// or gort_heap_forgo_barriers.
GORT_API void gort_heap_promise_inner_pointers(void);

GORT_END_DECLS

#endif
