// The two pauses of a cycle.
#include "gc/barrier.h"
#include "gc/collector.h"
#include "gc/history.h"
#include "gc/leaks.h"
#include "gc/pacer.h"
#include "gc/roots.h"
#include "gc/verify.h"
#include "gc/work.h"
#include "mem/allocate.h"
#include "mem/heap.h"
#include "mem/sweep.h"
#include "os/clock.h"
#include "sched/sched.h"
#include "sched/suspend.h"
#include "sched/world.h"

namespace gort::gc {
namespace {

// What the last pause may mark before it gives up and lets the world run: some tens of microseconds.
constexpr size_t kPauseWork = 256 << 10;

void reportAllocation(MCache& cache) {
  pacer.addAllocated(cache.unreportedBytes);
  cache.unreportedBytes = 0;
}

void setMarking(bool on) {
  __atomic_store_n(&gort_gc_marking, on, __ATOMIC_RELAXED);
  for (int32_t id = 0; id < procCount(); ++id) attendToCycle(procAt(id));
  if (on)
    beginSuspensions();
  else
    endSuspensions();
}

void takeSnapshot(Cause cause, Nanos stoppedAt) {
  for (MCache* cache : collector.caches) {
    cache->rewindRuns();
    reportAllocation(*cache);
  }
  mem::arena.black = mem::arena.white();
  collector.cycle++;
  pacer.beginCycle();
  history.beginCycle(cause >= Cause::Request, stoppedAt);
  beginRoots();
  setMarking(true);
}

// Gathers what the Ps hold back, and marks for at most `work`. Returns whether nothing grey is left.
bool markRemainder(size_t work) {
  Marker& marker = *mem::currentCache().marker;
  markShadedElsewhere(marker);
  for (MCache* cache : collector.caches) {
    markShaded(*cache, marker);
    cache->marker->giveAway(cache->marker->greyCount());
    reportTally(*cache->marker);
  }
  Shift shift(marker);
  while (marker.greyCount() != 0 || marker.takeShared() || markSomeRoots(marker) || !rootsAreTaken()) {
    if (marker.tally.work >= work) return false;
    marker.drain(work - marker.tally.work);
  }
  return true;
}

// Ends the cycle and starts the world.
void endCycle(Nanos stoppedAt) {
  for (MCache* cache : collector.caches) {
    cache->releaseAll();
    reportAllocation(*cache);
  }
  if (collector.checking) verifyMarks();
  setMarking(false);
  size_t heapAtEnd = pacer.heapBytes();
  pacer.endCycle(history.rootBytes());
  mem::beginSweep(collector.checking);

  Nanos now = os::nanotime();
  history.current.laterPauses += now - stoppedAt;
  History::Report report;
  bool tracing = collector.tracing;
  history.endCycle(heapAtEnd, now, tracing ? &report : nullptr);
  startTheWorld();
  // The caller keeps its P, so the next cycle cannot have begun.
  markQueue.releaseMemory();
  if (tracing) print(static_cast<const char*>(report.text));
}

// The world is stopped, and the caller is on g0 with `gp` suspendable.
void runFirstPause(G* gp, Cause cause, Nanos stoppedAt) {
  takeSnapshot(cause, stoppedAt);
  Marker& marker = *mem::currentCache().marker;
  if (cause == Cause::Leaks) flagLeakedGoroutines(marker, [] { markRemainder(SIZE_MAX); });
  if (!collector.concurrent || cause == Cause::Leaks) {
    markRemainder(SIZE_MAX);
    return endCycle(stoppedAt);
  }
  history.current.firstPause = os::nanotime() - stoppedAt;
  {
    Shift shift(marker);
    startTheWorld();
    scanGoroutine(gp, marker);
  }
  wakep();
}

// Wipes what finished calls left below the caller, where the collector's own frames would bring it back to life.
GORT_NOINLINE __attribute__((no_sanitize("address"))) void wipeDeadStack() {
  char dead[2048];
  __builtin_memset(dead, 0, sizeof(dead));
  asm volatile("" : : "r"(dead) : "memory");
}

GORT_NOINLINE bool beginCycleOnCleanStack(Cause cause) {
  if (mem::marking()) return false;
  uint32_t previous = collector.cycle;
  finishSweeping();
  if (mem::marking() || collector.cycle != previous) return false;
  Nanos stoppedAt = os::nanotime();
  if (cause != Cause::Allocation)
    stopTheWorld("begin collection");
  else if (!tryStopTheWorld("begin collection"))
    return false;
  if (mem::marking() || collector.cycle != previous) {
    startTheWorld();
    return false;
  }

  if (auto* hook = collector.startHook.load(std::memory_order_relaxed)) {
    NoPreempt noPreempt;
    hook();
  }
  G* gp = getg();
  onG0Suspendable(GORT_WAIT_GC, [=] { runFirstPause(gp, cause, stoppedAt); });
  return true;
}

}  // namespace

Collector collector;

bool mayPark() { return onGoroutine() && getm()->noPreempt == 0; }

void attendToCycle(P* pp) {
  pp->newGCycle = collector.cycle;
  if (mem::marking())
    pp->attention.fetch_or(kAttendGc, std::memory_order_relaxed);
  else
    pp->attention.fetch_and(~kAttendGc, std::memory_order_relaxed);
}

bool beginCycle(Cause cause) {
  if (cause >= Cause::Request) wipeDeadStack();
  return beginCycleOnCleanStack(cause);
}

bool tryEndCycle() {
  if (!mem::marking() || !markingSeemsDone()) return false;
  Nanos stoppedAt = os::nanotime();
  if (!tryStopTheWorld("end collection")) return false;
  if (markRemainder(kPauseWork)) {
    onG0([=] { endCycle(stoppedAt); });
  } else {
    history.current.laterPauses += os::nanotime() - stoppedAt;
    startTheWorld();
    wakep();
  }
  return true;
}

void finishMarking() {
  if (mem::marking()) assist(SIZE_MAX);
}

void finishSweeping() {
  uint32_t epoch = mem::arena.sweepEpoch;
  for (Backoff backoff; mem::arena.sweepEpoch == epoch && !mem::sweepIsComplete(); preemptPoint())
    if (!mem::sweepNextChunk(mem::currentCache())) backoff.wait();
}

void collect(Cause cause) {
  uint32_t earlier = collector.cycle;
  finishMarking();
  while (collector.cycle == earlier) beginCycle(cause);
  if (collector.cycle == earlier + 1) finishMarking();
  finishSweeping();
  // Programs expect finalizers to get a turn between one request and the next.
  goyield();
}

}  // namespace gort::gc
