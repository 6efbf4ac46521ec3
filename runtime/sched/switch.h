// Leaving one goroutine for another.
//
// A goroutine that stops picks its successor itself and jumps straight to it, and the successor finishes the
// bookkeeping. Whenever there is more to do than that (timers, an empty queue, a busy home, any Attention), it jumps to
// g0 instead.
#pragma once

#include "sched/context.h"
#include "sched/state.h"

namespace gort {

// Whether assignHome has run. Until then G::home is the creator's.
inline bool hasHome(const G* gp) { return (gp->flags & (kGStarted | kGSharesHome)) != 0; }

inline void setCurrentG(Machine* mp, G* gp) {
  __atomic_store_n(&mp->curg, gp, __ATOMIC_RELAXED);
  GORT_TLS_STORE(gort_current, gp);
}

// The first function on a goroutine's stack.
[[noreturn]] void goroutineMain(Transfer from);

// `gp` has a home, claimed if it is shared. Leaves it ready to be jumped to.
inline void makeRunning(Processor* pp, G* gp) {
  if ((gp->flags & kGSharesHome) != 0) moveIn(pp, gp);
  if ((gp->flags & kGStarted) == 0) {
    gp->context = makeContext(gp->home->top, goroutineMain);
    gp->fiber.restart(gp->home->limit, gp->home->end());
  }
  gp->flags = (gp->flags | kGStarted) & ~kGComputes;
  gp->status.store(GStatus::Running, std::memory_order_relaxed);
  pp->switches.add();
}

// Whether the running goroutine may hand the thread straight to another.
bool maySwitchDirectly(const Machine* mp, Processor* pp);

// Leaves the running goroutine for `next`, which is in no queue, or for g0 if that is null. Returns when it runs again.
void switchTo(Machine* mp, G* next, Departure departure);
// The same, for the next goroutine in this P's queue.
void switchAway(Departure departure);

// Parks the running goroutine, and runs `next`, which is Runnable and in no queue, as soon as possible.
void parkFor(Machine* mp, G* next);

// The first thing that a goroutine does after a jump.
void arrive(Transfer from);
// Saves the context of `gp`, and completes any departure that does not return to it.
void settle(Machine* mp, G* gp, Context context);

}  // namespace gort
