// Bringing every P to a safe point. One such operation runs at a time; the caller holds a P and no lock.
#pragma once

#include "base/function_ref.h"
#include "sched/p.h"

namespace gort {

// Returns with every other P stopped. The caller must not park until startTheWorld.
// On a goroutine it may park first. On g0 it may be stopped itself first, so its goroutine, if any, must be
// suspendable (onG0Suspendable), and the P must not be in the middle of anything.
void stopTheWorld(const char* reason);
// False, at once, if another such operation is under way. Never parks.
bool tryStopTheWorld(const char* reason);
void startTheWorld();

// Calls `fn` once for each P while that P runs no goroutine: on its own thread, or on another if it is idle or in a
// system call. Returns when all calls have. Waits its turn as stopTheWorld does. `fn` takes no lock below Sched's rank.
void forEachP(FunctionRef<void(P*)> fn);
bool tryForEachP(FunctionRef<void(P*)> fn);

// Asks the goroutine that `pp` is running to yield. Any thread.
void preemptP(P* pp);

// Sets GOMAXPROCS. On a goroutine; may park.
void setProcCount(int32_t count);

}  // namespace gort
