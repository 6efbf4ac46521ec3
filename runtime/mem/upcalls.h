// What the allocator asks of the collector.
#pragma once

#include "mem/span.h"

namespace gort::gc {

// Reports the P's unreported bytes, and begins or assists a collection if that is due. A safepoint.
void paceAllocation();

// Deals with the specials of the span's white objects, and blackens the objects that a finalizer needs.
void sweepSpecials(mem::Span& span);

}  // namespace gort::gc
