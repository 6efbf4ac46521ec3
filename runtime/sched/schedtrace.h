// The scheduler's figures, for GODEBUG=schedtrace and for clients.
#pragma once

#include <gort/runtime.h>

namespace gort {

// Prints one summary line and, if `detailed`, one for each P, M and G.
void schedtrace(bool detailed);

gort_sched_stats readSchedStats();

}  // namespace gort
