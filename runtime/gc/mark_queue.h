// The grey objects that any marker may take.
#pragma once

#include <atomic>

#include "base/mutex.h"

namespace gort::gc {

// An object whose pointers are yet to be followed: those that `mask` selects, or, if it is 0, all from `address` on
// that the object's type describes.
struct Grey {
  uintptr_t address;
  uint64_t mask;
};

class alignas(kCacheLine) MarkQueue {
 public:
  // A hint, unless the world is stopped.
  bool empty() const { return size_.load(std::memory_order_relaxed) == 0; }
  void put(const Grey* items, size_t count);
  // Leaves about half for others.
  size_t take(Grey* items, size_t most);
  // The queue is empty.
  void releaseMemory();

 private:
  Mutex lock_{LockRank::GcWork};
  std::atomic<size_t> size_{0};  // Written under the lock.
  size_t peak_ = 0;
};
extern MarkQueue markQueue;

}  // namespace gort::gc
