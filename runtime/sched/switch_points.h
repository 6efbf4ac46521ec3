// Lets a simulation switch goroutines at atomic operations, which do not enter the runtime (x86-64). A compiler leaves
// a no-op before each, and only a simulation rewrites it into a call.
#pragma once

#include "base/compiler.h"

// Where gortSwitchPoint saves the vector registers. One is enough, since a simulation has one P.
extern "C" GORT_HIDDEN void* gortSwitchPointBuffer;

namespace gort {

// No goroutine may be running.
void enableSwitchPoints();
void disableSwitchPoints();

}  // namespace gort
