// Where marking begins: goroutines, the client's variables, the runtime's own structures, and specials. They are marked
// a small piece at a time while the program runs.
#pragma once

#include <gort/heap.h>

#include "base/function_ref.h"
#include "gc/marker.h"
#include "sched/g.h"

namespace gort::gc {

// The world is stopped.
void beginRoots();
// Marks one piece; false if none is left to take.
bool markSomeRoots(Marker& marker);
bool rootsAreTaken();

// Returns once `gp` has been scanned in this cycle, by the caller or by somebody else.
void scanGoroutine(G* gp, Marker& marker);

void addRootRange(const void* start, size_t size);
void addRootTable(const gort_root* table, size_t count);
// False if nothing was added under that address.
bool removeRoots(const void* key);
// Calls visit(variable) for each entry of each table. The world is stopped.
void forEachTypedRoot(FunctionRef<void(const gort_root&)> visit);

void resetRoots();

}  // namespace gort::gc
