// Allocation. All of it is a safepoint, and needs a P.
#pragma once

#include <gort/heap.h>

#include "mem/mcache.h"
#include "sched/current.h"

namespace gort::mem {

// The calling P's cache; reports misuse if there is none.
[[noreturn]] void misuseWithoutCache();
GORT_ALWAYS_INLINE MCache& currentCache() {
  P* pp = getp();
  if (GORT_UNLIKELY(pp == nullptr || pp->mcache == nullptr)) misuseWithoutCache();
  return *pp->mcache;
}

// Null if the cursor's run is used up.
GORT_ALWAYS_INLINE void* bump(MCache::Cursor& cursor) {
  uintptr_t object = cursor.next;
  if (GORT_UNLIKELY(object == cursor.limit)) return nullptr;
  if (object == 0) __builtin_unreachable();
  cursor.next = object + cursor.objectSize;
  return reinterpret_cast<void*>(object);
}

void* allocateAtSiteSlow(gort_site* site);
GORT_ALWAYS_INLINE void* allocateAtSite(gort_site* site) {
  P* pp = getp();
  if (GORT_LIKELY(pp != nullptr && pp->mcache != nullptr)) {
    if (void* object = bump(pp->mcache->cursors[__atomic_load_n(&site->cursor, __ATOMIC_RELAXED)])) return object;
  }
  return allocateAtSiteSlow(site);
}

// Bytes without pointers. Only those from offset `clearFrom` on are sure to be zero.
void* allocateBytes(size_t size, size_t clearFrom);

gort_array growArray(const gort_type* type, const void* old, size_t length, size_t filled, size_t capacity);

}  // namespace gort::mem
