#include "gc/work.h"

#include <algorithm>

#include "gc/barrier.h"
#include "gc/collector.h"
#include "gc/history.h"
#include "gc/pacer.h"
#include "gc/roots.h"
#include "mem/allocate.h"
#include "mem/heap.h"
#include "mem/sweep.h"
#include "mem/upcalls.h"
#include "os/clock.h"
#include "sched/sched.h"
#include "sched/timeline.h"
#include "sched/upcalls.h"

namespace gort::gc {
namespace {

// Work between two looks at the clock and at the other markers: a few microseconds.
constexpr size_t kQuantum = 32 << 10;
// An idle P goes round the scheduler this often, to run other Ps' timers and poll the network.
constexpr Nanos kIdleSlice = 30 * kMicrosecond;
// A busy P marks for a quarter of its time, in slices of this range.
constexpr Nanos kShortestBackgroundSlice = 30 * kMicrosecond;
constexpr Nanos kLongestBackgroundSlice = 3 * kMillisecond;

alignas(kCacheLine) std::atomic<int32_t> activeShifts;

bool timerIsDue(const P* pp, Nanos now) { return pp->timerWhen.load(std::memory_order_relaxed) <= now; }

bool stopIsWanted(const P* pp) { return (pp->attention.load(std::memory_order_relaxed) & kAttendStop) != 0; }

bool markInBackground(P* pp) {
  Marker& marker = *pp->mcache->marker;
  Nanos now = os::nanotime();
  Nanos slice = (now - std::max(marker.restingSince, history.current.started)) / 3;
  if (slice < kShortestBackgroundSlice) return false;
  Nanos until = now + std::min(slice, kLongestBackgroundSlice);
  bool worked = markSlice(*pp->mcache, Worker::Background, [&](size_t) {
    now = os::nanotime();
    return now >= until || timerIsDue(pp, now) || stopIsWanted(pp);
  });
  marker.restingSince = now;
  return tryEndCycle() || worked;
}

bool markWhileIdle(P* pp) {
  Nanos until = os::nanotime() + kIdleSlice;
  bool worked =
      markSlice(*pp->mcache, Worker::Idle, [&](size_t) { return hasPendingWork(pp) || os::nanotime() >= until; });
  return tryEndCycle() || worked;
}

bool sweepWhileIdle(P* pp) {
  constexpr int kChunksPerSlice = 8;
  int swept = 0;
  traceSpanBegin(pp);
  while (swept < kChunksPerSlice && !hasPendingWork(pp) && mem::sweepNextChunk(*pp->mcache)) ++swept;
  traceSpanEnd(pp, swept != 0 ? "GC sweep" : nullptr);
  return swept != 0;
}

}  // namespace

// Relaxed: the count is only a hint until the world is stopped, which orders it.
Shift::Shift(Marker& marker) : marker_(marker) { activeShifts.fetch_add(1, std::memory_order_relaxed); }

Shift::~Shift() {
  marker_.giveAway(marker_.greyCount());
  reportTally(marker_);
  // seq_cst: of two markers that finish together, one sees that both have, and ends the cycle.
  activeShifts.fetch_sub(1, std::memory_order_seq_cst);
}

bool Shift::anyActive() { return activeShifts.load(std::memory_order_seq_cst) != 0; }

void reportTally(Marker& marker) {
  if (marker.tally.work != 0) pacer.addMarked(marker.tally.markedBytes, marker.tally.work);
  if (marker.tally.stackBytes != 0) history.stackBytes.fetch_add(marker.tally.stackBytes, std::memory_order_relaxed);
  marker.tally = {};
}

bool markingSeemsDone() { return !Shift::anyActive() && markQueue.empty() && rootsAreTaken(); }

bool markSlice(MCache& cache, Worker worker, FunctionRef<bool(size_t)> enough) {
  Marker& marker = *cache.marker;
  markShaded(cache, marker);
  if (marker.greyCount() == 0 && markQueue.empty() && rootsAreTaken()) return false;

  P* pp = getp();
  traceSpanBegin(pp);
  Nanos started = os::nanotime();
  bool worked = false;
  {
    Shift shift(marker);
    size_t before = marker.tally.work;
    while (marker.greyCount() != 0 || marker.takeShared() || markSomeRoots(marker)) {
      worked = true;
      marker.drain(kQuantum);
      if (marker.greyCount() > 1 && markQueue.empty()) {
        marker.giveAway(marker.greyCount() / 2);
        wakep();
      }
      if (enough(marker.tally.work - before)) break;
    }
  }
  if (worker != Worker::Idle && !markQueue.empty()) wakep();
  history.addWork(worker, os::nanotime() - started);
  traceSpanEnd(pp, !worked ? nullptr : worker == Worker::Assist ? "GC mark assist" : "GC mark");
  return worked;
}

void assist(size_t work) {
  uint32_t cycle = collector.cycle;
  Backoff backoff;
  for (size_t done = 0; done < work && mem::marking() && collector.cycle == cycle;) {
    P* pp = getp();
    size_t slice = 0;
    bool late = false;
    bool worked = markSlice(*pp->mcache, Worker::Assist, [&](size_t soFar) {
      slice = soFar;
      late = timerIsDue(pp, os::nanotime());
      return done + soFar >= work || late || stopIsWanted(pp) ||
             (pp->attention.load(std::memory_order_relaxed) & kAttendPreempt) != 0;
    });
    done += slice;
    if (!mayPark()) return;
    if (!tryEndCycle() && !worked) {
      // Others hold all the work. Waiting for them is worth it only to keep the heap within bounds.
      if (work != SIZE_MAX && !pacer.isOverrun()) return;
      backoff.wait();
      late = hasPendingWork(pp);
    }
    if (late) goyield();
    preemptPoint();
  }
}

void paceAllocation() {
  MCache& cache = mem::currentCache();
  size_t bytes = cache.unreportedBytes;
  cache.unreportedBytes = 0;
  pacer.addAllocated(static_cast<ptrdiff_t>(bytes));
  if (!mem::marking() && pacer.cycleIsDue() && mayPark()) beginCycle(Cause::Allocation);
  if (mem::marking()) assist(pacer.workOwed(bytes));
  pacer.enforceLimit();
}

}  // namespace gort::gc

namespace gort {

bool gcRunWorker(P* pp, bool idle) {
  if (pp->mcache == nullptr) return false;
  if (!mem::marking()) return idle && gc::sweepWhileIdle(pp);
  return idle ? gc::markWhileIdle(pp) : gc::markInBackground(pp);
}

}  // namespace gort
