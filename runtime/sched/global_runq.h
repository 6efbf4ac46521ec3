// The run queue that all Ps share. Goroutines pass through it in batches, so its lock is seldom taken.
#pragma once

#include "base/mutex.h"
#include "sched/g.h"

namespace gort {

class alignas(kCacheLine) GlobalRunq {
 public:
  // Relaxed: a thread that is about to sleep fences first; see sched/idle.h.
  size_t size() const { return size_.load(std::memory_order_relaxed); }
  bool empty() const { return size() == 0; }

  void put(G* const* batch, size_t count);
  void put(G* gp) { put(&gp, 1); }
  // Moves the oldest to `out`: a fair share for one of `takers`, but no more than `most`.
  size_t take(G** out, size_t most, size_t takers);
  void release();

 private:
  void grow(size_t needed) GORT_REQUIRES(lock_);

  std::atomic<size_t> size_{0};
  alignas(kCacheLine) SpinLock lock_{LockRank::GlobalRunq};
  G** ring_ GORT_GUARDED_BY(lock_) = nullptr;
  size_t capacity_ GORT_GUARDED_BY(lock_) = 0;  // A power of two.
  size_t head_ GORT_GUARDED_BY(lock_) = 0;
};

}  // namespace gort
