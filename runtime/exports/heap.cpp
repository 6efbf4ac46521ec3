#include <gort/heap.h>

#include "gc/collector.h"
#include "gc/roots.h"
#include "mem/allocate.h"
#include "mem/heap.h"
#include "sched/world.h"

using namespace gort;

void* gort_alloc(size_t size) { return mem::newConservative(size); }

void* gort_alloc_bytes(size_t size) { return mem::allocateBytes(size, 0); }

void* gort_alloc_bytes_uncleared(size_t size) { return mem::allocateBytes(size, size); }

void* gort_newobject(const gort_type* type) { return mem::newObject(type); }

void* gort_newarray(const gort_type* type, size_t count) { return mem::newArray(type, count); }

void* gort_alloc_site(gort_site* site) { return mem::allocateAtSite(site); }

size_t gort_alloc_size(size_t size) { return mem::roundedSize(size); }

gort_array gort_growarray(const gort_type* type, const void* old, size_t length, size_t filled, size_t capacity) {
  if (type->size == 0 || length > filled || filled > capacity)
    misuse("gort_growarray", "needs length <= filled <= capacity, and elements with a size");
  return mem::growArray(type, old, length, filled, capacity);
}

void* gort_object_base(const void* address) {
  mem::Slot object = mem::objectAt(address);
  return object ? reinterpret_cast<void*>(object.start()) : nullptr;
}

size_t gort_object_size(const void* address) {
  mem::Slot object = mem::objectAt(address);
  return object ? object.page->objectSize : 0;
}

void gort_add_roots(const void* start, size_t size) {
  gc::requireHeap("gort_add_roots");
  gc::addRootRange(start, size);
}

void gort_add_root_table(const gort_root* table, size_t count) {
  gc::requireHeap("gort_add_root_table");
  gc::addRootTable(table, count);
}

void gort_remove_roots(const void* start_or_table) {
  if (!gc::removeRoots(start_or_table)) misuse("gort_remove_roots", "no roots were added at that address");
}

void gort_heap_forgo_barriers() {
  gc::requireCollectingGoroutine("gort_heap_forgo_barriers");
  stopTheWorld("forgo barriers");
  gc::collector.concurrent = false;
  gc::collector.pastEndPointers.store(true, std::memory_order_relaxed);
  startTheWorld();
  gc::finishMarking();
}

void gort_heap_promise_inner_pointers() {
  gc::requireHeap("gort_heap_promise_inner_pointers");
  gc::collector.pastEndPointers.store(false, std::memory_order_relaxed);
}
