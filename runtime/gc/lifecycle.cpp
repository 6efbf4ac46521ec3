// Sets the heap up, and takes it down.
#include <algorithm>

#include "base/env.h"
#include "gc/barrier.h"
#include "gc/collector.h"
#include "gc/finalizers.h"
#include "gc/history.h"
#include "gc/monitor.h"
#include "gc/pacer.h"
#include "gc/profile.h"
#include "gc/roots.h"
#include "mem/heap.h"
#include "mem/region.h"
#include "mem/sweep.h"
#include "os/clock.h"
#include "sched/sched.h"
#include "sched/upcalls.h"

namespace gort {

using namespace gc;

bool mem::collected() { return collector.enabled; }

void gc::requireHeap(const char* function) {
  if (!collector.enabled) misuse(function, "the runtime must be started with a collected heap");
}

void gc::requireCollectingGoroutine(const char* function) {
  requireHeap(function);
  if (!mayPark()) misuseOffGoroutine(function);
}

void heapInit() {
  if (options().heap == GORT_HEAP_NONE) return;
  collector.enabled = true;
  // Concurrent marking follows the real clock, which a simulation must not.
  collector.concurrent = options().heap == GORT_HEAP_CONCURRENT && !os::clockIsVirtual();
  collector.tracing = godebugInteger("gctrace") > 0;
  collector.checking = godebugInteger("gccheck") > 0;
  mem::regions.place();
  mem::arena.start = mem::regions.objects.start();
  mem::arena.spans = mem::regions.spans.as<mem::Span>();
  pacer.init(collector.checking);
  history.runtimeStarted = os::nanotime();
  initBarrier();
}

void heapInitP(P* pp) {
  if (!collector.enabled) return;
  if (pp->mcache == nullptr) {
    pp->mcache = MCache::create();
    pp->mcache->marker = create<Marker>();
    collector.caches.push(pp->mcache);
  }
  attendToCycle(pp);
}

// The cache stays on the collector's list, so the next pause collects whatever it still holds.
void heapRetireP(P*) {}

void heapShutdown() {
  if (!collector.enabled) return;
  freeAllSpecials();
  dropDueCalls();
  resetRoots();
  resetMonitor();
  resetProfile();
  shutDownBarrier();
  for (MCache* cache : collector.caches) {
    destroy(cache->marker);
    cache->destroy();
  }
  collector.caches.release();
  mem::forgetPartialSpans();
  mem::resetSweep();
  mem::resetSideTables();
  mem::pageHeap.reset();
  mem::regions.unmap();
  new (&mem::arena) mem::Arena;
  new (&markQueue) MarkQueue;
  new (&history) History{};
  new (&collector) Collector;
}

}  // namespace gort
