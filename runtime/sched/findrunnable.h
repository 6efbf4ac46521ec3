// Finding a goroutine to run, and waiting when there is none.
#pragma once

#include "sched/machine.h"

namespace gort {

// On g0, with or without a P. Returns a goroutine with a P bound, or null and no P because the thread should leave.
G* findrunnable(Machine* mp);

}  // namespace gort
