#include <gort/collector.h>

#include <algorithm>
#include <cstring>

#include "gc/collector.h"
#include "gc/history.h"
#include "gc/pacer.h"
#include "sched/sched.h"
#include "sched/world.h"

using namespace gort;

void gort_gc() {
  gc::requireCollectingGoroutine("gort_gc");
  gc::collect(gc::Cause::Request);
}

void gort_gc_free_os_memory() {
  gc::requireCollectingGoroutine("gort_gc_free_os_memory");
  gc::collect(gc::Cause::Request);
  // Bounded, since others may free pages as fast as this releases them.
  for (size_t left = mem::pageHeap.usage().dirtyFreeBytes; left != 0; preemptPoint()) {
    size_t released = mem::pageHeap.release(mem::kChunkBytes);
    left -= released == 0 ? left : std::min(left, released);
  }
}

void gort_gc_find_leaks() {
  gc::requireCollectingGoroutine("gort_gc_find_leaks");
  while (!gc::beginCycle(gc::Cause::Leaks)) gc::finishMarking();
}

bool gort_goroutine_leaked(const gort_goroutine* goroutine) {
  return (static_cast<const G*>(goroutine)->flags & kGLeaked) != 0;
}

int32_t gort_gc_set_percent(int32_t percent) {
  gc::requireCollectingGoroutine("gort_gc_set_percent");
  stopTheWorld("set GOGC");
  int32_t previous = gc::pacer.percent();
  gc::pacer.setPercent(percent);
  startTheWorld();
  if (percent < 0) gc::finishMarking();
  return previous;
}

int64_t gort_gc_set_memory_limit(int64_t limit) {
  gc::requireCollectingGoroutine("gort_gc_set_memory_limit");
  if (limit < 0) return gc::pacer.limit();
  stopTheWorld("set GOMEMLIMIT");
  int64_t previous = gc::pacer.limit();
  gc::pacer.setLimit(limit);
  startTheWorld();
  return previous;
}

void gort_gc_set_start_hook(void (*hook)()) { gc::collector.startHook.store(hook, std::memory_order_relaxed); }

void gort_gc_read_stats(gort_gc_stats* stats) {
  gc::requireCollectingGoroutine("gort_gc_read_stats");
  gort_gc_stats all{};
  all.size = std::min(stats->size, sizeof(all));
  gc::readStats(all);
  memcpy(stats, &all, all.size);
}
