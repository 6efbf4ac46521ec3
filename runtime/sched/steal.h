// Taking goroutines from other Ps.
//
// Moving a goroutine costs more than many of them run for, so a thief takes only what has waited a few microseconds
// on a running P. It notes what is queued, stays away that long, and takes what is still there.
#pragma once

#include "sched/processor.h"

namespace gort {

struct StealResult {
  G* gp = nullptr;
  bool sawWork = false;  // There was some, though perhaps its owner ran it first.
};

// One round over the other Ps, in random order. Takes half of a ring and queues all but one on `pp`, whose own queue
// is empty. Takes a runnext only from a P whose ring has nothing to give.
StealResult stealWork(Processor* pp);

// Whether stealWork would find something. Needs no P.
bool anyGoroutineLeftWaiting();

}  // namespace gort
