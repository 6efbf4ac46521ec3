// Marks from a suspended goroutine.
//
// Any word may be a pointer. But where a compiler has written frame maps, words that no code will read are left out, so
// that they do not keep objects alive.
#pragma once

#include "gc/marker.h"
#include "sched/g.h"

namespace gort::gc {

// With `pastEnd`, a pointer just past an object counts too.
void markFromGoroutine(const G* gp, Marker& marker, bool pastEnd);

}  // namespace gort::gc
