// What the collector has done, for statistics and GODEBUG=gctrace=1.
#pragma once

#include <gort/collector.h>

#include <atomic>

#include "base/nanos.h"
#include "gc/work.h"

namespace gort::gc {

// Unless it is atomic, a field changes only while the world is stopped.
struct History {
  struct Cycle {
    bool forced;
    Nanos started;
    Nanos firstPause, laterPauses;
    size_t heapAtStart, goal;
  } current;

  // Of the current cycle.
  std::atomic<Nanos> work[3];  // By Worker.
  std::atomic<size_t> stackBytes, globalBytes;

  Nanos runtimeStarted;
  std::atomic<Nanos> lastEnded;  // Monotonic; 0 before the first cycle.
  uint64_t cycles, forcedCycles;
  Nanos totalPause, totalWork, totalCost;
  Nanos pauses[GORT_GC_PAUSE_HISTORY], pauseEnds[GORT_GC_PAUSE_HISTORY];

  void addWork(Worker worker, Nanos time) { work[static_cast<int>(worker)].fetch_add(time, std::memory_order_relaxed); }
  size_t rootBytes() const {
    return stackBytes.load(std::memory_order_relaxed) + globalBytes.load(std::memory_order_relaxed);
  }

  void beginCycle(bool forced, Nanos now);

  // A line of the trace. It is printed once the world runs again.
  struct Report {
    char text[256];
  };
  void endCycle(size_t heapAtEnd, Nanos now, Report* report);

  double cpuFraction(Nanos now) const;
};
extern History history;

// On a goroutine that may park.
void readStats(gort_gc_stats& stats);

}  // namespace gort::gc
