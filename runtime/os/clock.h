// The clocks. A simulation replaces them with one that moves only when told to.
#pragma once

#include "base/nanos.h"

namespace gort::os {

// CLOCK_MONOTONIC, or virtual time. Always positive.
Nanos nanotime();
// Nanoseconds since 1970, real or virtual.
Nanos walltime();
// The same, for less, when nanotime() has just returned `now`.
Nanos walltimeAt(Nanos now);
// CLOCK_MONOTONIC, even in a simulation.
Nanos realNanotime();

// Stops both clocks at a fixed moment, or lets them follow the system's again.
void useVirtualClock(bool on);
bool clockIsVirtual();
// Never moves it back.
void advanceVirtualClock(Nanos to);

}  // namespace gort::os
