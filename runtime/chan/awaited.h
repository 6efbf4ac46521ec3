// What a parked goroutine waits on, for finding those that can never wake.
#pragma once

#include "base/function_ref.h"
#include "sched/g.h"

namespace gort {

// Visits each channel, semaphore, mutex or notify list that `gp` waits on, and returns true if only a user of those can
// wake it. Returns false for any other wait, and if a started timer is among the channels. `gp` is Waiting, and the
// world is stopped.
bool forEachAwaited(const G* gp, FunctionRef<void(const void*)> visit);

}  // namespace gort
