// What the allocator asks of the collector.
#pragma once

#include "mem/mcache.h"

namespace gort::mem {

// Null while there is no heap profile.
extern GORT_HIDDEN std::atomic<const int64_t*> profileRate;

}  // namespace gort::mem

namespace gort::gc {

// Reports the P's unreported bytes, and begins or assists a collection if that is due. A safepoint.
void paceAllocation();

// Offers the profile an allocation of `object` that stands for `bytes`. No safepoint.
void sampleAllocation(MCache& cache, int64_t rate, void* object, size_t bytes);

// Deals with the specials of the span's white objects, and blackens the objects that a finalizer needs.
void sweepSpecials(mem::Span& span);

}  // namespace gort::gc
