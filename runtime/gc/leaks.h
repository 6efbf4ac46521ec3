// Finds goroutines that can never wake: those that wait only on objects which no goroutine that may run can reach.
#pragma once

#include "base/function_ref.h"
#include "gc/marker.h"

namespace gort::gc {

// Sets kGLeaked on them. A cycle has just begun, and the world stays stopped. `markAll` marks until nothing is grey.
void flagLeakedGoroutines(Marker& marker, FunctionRef<void()> markAll);

}  // namespace gort::gc
