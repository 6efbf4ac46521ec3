// Decides when a cycle begins, and how much marking each allocation pays for.
//
// The goal is Go's: the live heap, plus GOGC percent of it and of the roots, held below the memory limit. A cycle
// begins late, with a fixed share of that growth left as its runway, because a short cycle keeps the barrier off and
// leaves little floating garbage. Allocation then assists whenever marking lags behind the use of the runway.
#pragma once

#include <atomic>

#include "base/compiler.h"

namespace gort::gc {

// Unless it is atomic, a field changes only while the world is stopped. The atomics are relaxed: they are estimates.
class Pacer {
 public:
  static constexpr int64_t kNoLimit = INT64_MAX;

  // Reads GOGC and GOMEMLIMIT.
  void init(bool constantly);

  void addAllocated(ptrdiff_t bytes) { heapBytes_.fetch_add(bytes, std::memory_order_relaxed); }
  void addMarked(size_t bytes, size_t work) {
    markedBytes_.fetch_add(bytes, std::memory_order_relaxed);
    workDone_.fetch_add(work, std::memory_order_relaxed);
  }

  bool cycleIsDue() const { return heapBytes() >= trigger_; }
  // While marking: the work that `bytes` of allocation must do, and whether the heap has outgrown its goal.
  size_t workOwed(size_t bytes) const;
  bool isOverrun() const { return heapBytes() > runwayEnd_; }
  // Releases free memory that the limit has no room for.
  void enforceLimit() const;

  // The world is stopped for these, and the Ps have reported everything.
  void beginCycle();
  void endCycle(size_t rootBytes);
  void setPercent(int32_t percent);
  void setLimit(int64_t limit);

  int32_t percent() const { return percent_.load(std::memory_order_relaxed); }
  int64_t limit() const { return limit_; }
  size_t heapBytes() const { return heapBytes_.load(std::memory_order_relaxed); }
  size_t liveBytes() const { return liveBytes_; }
  size_t goal() const { return goal_.load(std::memory_order_relaxed); }

 private:
  void setGoal();

  bool constantly_ = false;
  std::atomic<int32_t> percent_{100};  // Negative for no bound.
  int64_t limit_ = kNoLimit;
  std::atomic<size_t> goal_{0};
  size_t trigger_ = SIZE_MAX;

  size_t liveBytes_ = 0, rootBytes_ = 0, lastWork_ = 0;
  size_t unusableBytes_ = 0;  // Free slots, when the heap was last at its fullest.
  size_t runwayStart_ = 0, runwayEnd_ = 0;

  // What the last cycle kept, and what has been allocated since.
  alignas(kCacheLine) std::atomic<size_t> heapBytes_{0};
  std::atomic<size_t> markedBytes_{0}, workDone_{0};
};
extern Pacer pacer;

// The collector's own tables.
size_t metadataBytes();

}  // namespace gort::gc
