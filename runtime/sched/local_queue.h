// How a P queues goroutines and picks the next: runnext, its ring, and its traffic with the global queue.
#pragma once

#include "base/intended_race.h"
#include "sched/state.h"

namespace gort {

// Among thousands of goroutines, the top of each stack is a miss in the cache and in the TLB. A thief may own `gp` by
// now, which only makes this useless.
inline void prefetchStack(const G* gp) {
  IntendedRace race;
  auto top = reinterpret_cast<uintptr_t>(gp->saved != nullptr ? gp->saved : gp->context);
  for (size_t line = 0; line < 3; ++line) __builtin_prefetch(reinterpret_cast<void*>(top + line * kCacheLine));
}

// Moves half of a full ring to the global queue, and `gp` behind it.
void runqputSlow(Processor* pp, G* gp);

inline void runqput(Processor* pp, G* gp) {
  if (GORT_UNLIKELY(!pp->runq.push(gp))) runqputSlow(pp, gp);
}

inline void runqputNext(Processor* pp, G* gp) {
  if (G* displaced = pp->runq.swapNext(gp)) runqput(pp, displaced);
}

// Queues `gp` so that everything now runnable here or in the global queue goes first.
void runqputYielded(Processor* pp, G* gp);

// Queues Runnable goroutines on `pp`, or globally if that is null, and sees that somebody will run them.
void enqueueAll(Processor* pp, GList& list);

// Makes the goroutine in runnext wait its turn.
void demoteRunnext(Processor* pp);

G* runqgetNewSlice(Processor* pp);

// The next goroutine from this P's queue or the global one; null if both are empty.
inline G* runqget(Processor* pp) {
  // Goroutines that wake one another share a time slice, but only this many times in a row.
  constexpr uint32_t kLongestStreak = 256;
  if (GORT_UNLIKELY(++pp->runnextStreak > kLongestStreak)) demoteRunnext(pp);
  if (G* gp = pp->runq.popNext()) return gp;
  return runqgetNewSlice(pp);
}

}  // namespace gort
