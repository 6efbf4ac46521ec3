// How many Ps there are.
#pragma once

#include <cstdint>

namespace gort {

// Makes the first Ps, all idle. With 0, $GOMAXPROCS or the default decides.
void initProcs(int32_t wanted);
// Retires and frees them all.
void releaseProcs();

// Goes back to the default and keeps it up to date. On a goroutine; may park.
void useDefaultProcCount();
// Called by sysmon now and then: follows changes of the affinity mask and the cgroup's limit.
void updateDefaultProcCount();

}  // namespace gort
