// The stopped threads' side of sched/world.h.
#pragma once

#include "sched/machine.h"

namespace gort {

// A hint, unless sched.lock is held.
bool worldIsStopping();

// Under sched.lock, while the world is stopping: one more P has.
void noteStopped();

// On g0. Waits until the world starts again, keeping its P unless that is retired.
void gcstopm(Machine* mp);

// While crashing: gives other goroutines a moment to stop for good, so that their stacks hold still. Takes no lock.
void freezeTheWorld();

// Stops every P for good. On a thread without one.
void stopForShutdown();

}  // namespace gort
