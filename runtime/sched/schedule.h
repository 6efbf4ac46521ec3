// The loop that a thread runs on its own stack, between goroutines.
#pragma once

#include "sched/machine.h"

namespace gort {

// Runs goroutines until the thread should leave. It starts with mp->nextp or the P that is bound, if any.
void schedule(Machine* mp);

// On g0, with a P. Runs `gp`, and what it switches to, until g0 has the thread again with nothing to resume.
// The thread may have lost its P by then.
void execute(Machine* mp, G* gp);

}  // namespace gort
