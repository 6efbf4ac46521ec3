// The state of the collector as a whole, and the steps of a cycle. docs/collector.md gives the design.
//
// A cycle has two short pauses. The first swaps the colours and turns the barrier on, which fixes a snapshot: whatever
// is reachable then survives. No goroutine runs again until its stack has been scanned, so a running one holds only
// pointers that are safe, and the barrier need only shade what a store overwrites. The second pause finds that nothing
// is grey, turns the barrier off and begins the sweep; or it finds more work, and lets marking go on.
#pragma once

#include <atomic>

#include "base/nanos.h"
#include "base/vector.h"
#include "mem/mcache.h"
#include "sched/p.h"

namespace gort::gc {

// Unless it is atomic, a field changes only while the world is stopped.
struct Collector {
  bool enabled = false;
  bool concurrent = false;
  bool tracing = false;
  // GODEBUG=gccheck=1: collect constantly, poison what is freed, and verify every mark.
  bool checking = false;
  std::atomic<bool> pastEndPointers{true};
  std::atomic<void (*)()> startHook{nullptr};

  // How many cycles have begun. It is the value of G::gcCycle in a goroutine that needs no scan.
  uint32_t cycle = 0;
  // Of every P that has ever been used.
  Vector<MCache*> caches;
};
extern Collector collector;

// Begins a cycle, unless one is under way or another goroutine gets there first. On a goroutine that may park.
enum class Cause { Allocation, Time, Request, Leaks };
bool beginCycle(Cause cause);

// Ends the cycle if marking is complete. The caller holds a P; it is on g0 between goroutines, or on a goroutine that
// may park. Returns whether the world was stopped to find out.
bool tryEndCycle();

// Runs a whole cycle that begins after the call, and sweeps. On a goroutine that may park.
void collect(Cause cause);
// Helps until no cycle that has begun is still marking. On a goroutine that may park.
void finishMarking();
// Helps until the last cycle that has ended is swept. A safepoint.
void finishSweeping();

// Tells `pp` of the current cycle. The world is stopped.
void attendToCycle(P* pp);

// Whether the caller is a goroutine that may be stopped.
bool mayPark();

// Report misuse of `function` unless there is a collected heap; and unless the caller may park, too.
void requireHeap(const char* function);
void requireCollectingGoroutine(const char* function);

}  // namespace gort::gc
