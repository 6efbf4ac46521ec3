// Stopping the world. One thread does so at a time; the caller holds a P and no lock.
#pragma once

#include "sched/p.h"

namespace gort {

// Returns with every other P stopped. On a goroutine; may park first, but must not until startTheWorld.
void stopTheWorld(const char* reason);
// False, at once, if another thread is doing so. Never parks, and works on g0.
bool tryStopTheWorld(const char* reason);
void startTheWorld();

// Asks the goroutine that `pp` is running to yield. Any thread.
void preemptP(P* pp);

// Sets GOMAXPROCS. On a goroutine; may park.
void setProcCount(int32_t count);

}  // namespace gort
