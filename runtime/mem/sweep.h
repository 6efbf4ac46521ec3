// Frees white objects, a chunk at a time and in address order, as memory is needed or a P is idle. It keeps no list of
// spans, so that beginning a sweep costs the same for any heap.
#pragma once

#include "mem/mcache.h"

namespace gort::mem {

// The byte that the checking mode fills freed objects with. A word of them is no valid address.
inline constexpr uint8_t kPoison = 0xdb;

// The world is stopped, marking is complete, and every cache has been released.
void beginSweep(bool poison);
// False if no chunk was left to take. No safepoint.
bool sweepNextChunk(MCache& cache);
// Whether every chunk has been taken and finished.
bool sweepIsComplete();
void resetSweep();

}  // namespace gort::mem
