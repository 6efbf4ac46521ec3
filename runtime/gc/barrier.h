// The slow half of the write barrier: overwritten pointers wait in a buffer for each P.
#pragma once

#include "gc/marker.h"
#include "mem/mcache.h"

namespace gort::gc {

// Empties the buffer of `cache` into `marker`.
void markShaded(MCache& cache, Marker& marker);

// The same for what threads without a P have shaded.
void markShadedElsewhere(Marker& marker);

// Learns which registers gort_shade_r11 has to save.
void initBarrier();
void shutDownBarrier();

}  // namespace gort::gc
