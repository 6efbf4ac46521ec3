// Runs the finalizers and cleanups that are due. Each sort has a queue, and a goroutine while that is not empty.
#pragma once

#include <gort/collector.h>

#include "gc/specials.h"

namespace gort::gc {

// Takes a list of specials whose objects have died.
void queueCalls(mem::Special* due);

void markDueCalls(Marker& marker);
void readCallCounts(gort_gc_stats& stats);
void dropDueCalls();

}  // namespace gort::gc
