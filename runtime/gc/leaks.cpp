#include "gc/leaks.h"

#include <algorithm>

#include "base/vector.h"
#include "chan/awaited.h"
#include "gc/collector.h"
#include "gc/roots.h"
#include "sched/suspend.h"

namespace gort::gc {
namespace {

bool isBlockedOnObjects(const G* gp) {
  return gp->status.load(std::memory_order_relaxed) == GStatus::Waiting && (gp->flags & kGSystem) == 0 &&
         forEachAwaited(gp, [](const void*) {});
}

bool mayBeWoken(const G* gp) {
  bool reachable = false;
  forEachAwaited(gp, [&](const void* awaited) {
    mem::Slot object = mem::objectAt(awaited);
    reachable |= !object || object.state() == mem::arena.black;
  });
  return reachable;
}

void scanAfterAll(G* gp, Marker& marker) {
  gp->gcCycle = collector.cycle - 1;
  scanGoroutine(gp, marker);
}

}  // namespace

void flagLeakedGoroutines(Marker& marker, FunctionRef<void()> markAll) {
  // A suspect passes for scanned, so that its own stack does not vouch for it.
  Vector<G*> suspects;
  for (size_t index = 0; index < allgCount(); ++index) {
    if (G* gp = allgAt(index); isBlockedOnObjects(gp)) {
      gp->gcCycle = collector.cycle;
      suspects.push(gp);
    }
  }
  markAll();

  // Rounds alternate in direction, so that a chain of goroutines is cleared in two whichever way it was built.
  for (size_t before = SIZE_MAX; suspects.size() < before; std::ranges::reverse(suspects)) {
    before = suspects.size();
    size_t kept = 0;
    for (G* gp : suspects) {
      if (mayBeWoken(gp)) {
        scanAfterAll(gp, marker);
        markAll();
      } else {
        suspects[kept++] = gp;
      }
    }
    suspects.truncate(kept);
  }

  for (G* gp : suspects) {
    gp->flags |= kGLeaked;
    scanAfterAll(gp, marker);
  }
  suspects.release();
}

}  // namespace gort::gc
