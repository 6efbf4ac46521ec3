// Who marks, and when. There are no worker goroutines: marking is done in short slices by idle Ps, by busy Ps between
// goroutines, and by goroutines that allocate. A slice ends when a timer falls due, so timers are not kept waiting.
#pragma once

#include "base/function_ref.h"
#include "gc/marker.h"
#include "mem/mcache.h"

namespace gort::gc {

enum class Worker { Assist, Background, Idle };

// Marks until `enough(work done)` or until nothing is left to take; returns whether it did anything. No safepoint.
bool markSlice(MCache& cache, Worker worker, FunctionRef<bool(size_t)> enough);

// Does `work` on behalf of the calling goroutine, or less if the cycle ends. A safepoint.
void assist(size_t work);

// Whether no marker has anything left, as far as can be told without stopping the world.
bool markingSeemsDone();

// Counts as a marker at work for as long as it lives, and then shares what `marker` has found.
class Shift {
 public:
  explicit Shift(Marker& marker);
  Shift(const Shift&) = delete;
  ~Shift();

  static bool anyActive();

 private:
  Marker& marker_;
};

// Hands the marker's tally to the pacer.
void reportTally(Marker& marker);

}  // namespace gort::gc
