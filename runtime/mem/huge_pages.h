// Chooses between huge and small pages as the heap reaches memory that it has never used.
//
// A huge page is ten times cheaper to fault in than its small pages, and spares the TLB, but only if the kernel has one
// at hand. If it must compact memory, or a hypervisor must back it first, the fault takes milliseconds. So faults are
// timed, and after a slow one the heap makes do with small pages for a while.
#pragma once

#include <cstddef>

#include "base/mutex.h"

namespace gort::mem {

inline constexpr size_t kHugePageBytes = 2 << 20;

class HugePagePolicy {
 public:
  // The caller has just taken the bytes at offsets [start, end) of the heap. With
  // `usedSoon` they are faulted in at once.
  void prepare(size_t start, size_t end, bool usedSoon);

 private:
  Mutex lock_{LockRank::Leaf};
  // Everything below has been decided. A small program stays there, and never pays for clearing a huge page.
  size_t decided_ = kHugePageBytes;
  size_t smallUntil_ = 0;
  size_t backoff_ = 0;
};

}  // namespace gort::mem
