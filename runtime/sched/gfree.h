// Goroutine descriptors: making, recycling and listing them.
#pragma once

#include <gort/goroutine.h>

#include "sched/g.h"

namespace gort {

struct Machine;

// What few goroutines need.
struct GExtra {
  Machine* lockedm = nullptr;
  Machine* host = nullptr;  // The thread that waits in gort_run for it.
  gort_task* task = nullptr;
  gort_coro* coro = nullptr;  // Where it began, if it is a coroutine.
  void* args = nullptr;       // Arguments too large for the wait space, until it starts.
  size_t argsSize = 0;
  uint8_t homeClass = 0;  // 0 for the default.
};

GExtra* extraOf(G* gp);

// A P's free descriptors. An array and not a list, so that those last used on another P can be prefetched.
class GFreeCache {
 public:
  G* get() {
    constexpr uint32_t kAhead = 4;
    if (GORT_UNLIKELY(count_ == 0)) refill();
    if (count_ > kAhead) prefetchG(items_[count_ - 1 - kAhead]);
    return items_[--count_];
  }
  void put(G* gp) {
    if (GORT_UNLIKELY(count_ == kCapacity)) spill(kBatch);
    items_[count_++] = gp;
  }
  void drain() { spill(count_); }

  static void prefetchG(const G* gp) {
    const auto* bytes = reinterpret_cast<const char*>(gp);
    asm("prefetchw (%0)\n\tprefetchw 64(%0)\n\tprefetchw 128(%0)" : : "r"(bytes));
  }

 private:
  static constexpr uint32_t kBatch = 64;
  static constexpr uint32_t kCapacity = 2 * kBatch;

  void refill();
  void spill(uint32_t count);

  uint32_t count_ = 0;
  G* items_[kCapacity];
};

// For a thread without a P.
G* gfgetShared();

// Unmaps every descriptor.
void releaseAllGs();

}  // namespace gort
