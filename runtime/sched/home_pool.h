// Homes: large, lazily committed, guarded stacks, and the free lists that they wait on.
#pragma once

#include "base/mutex.h"
#include "sched/g.h"
#include "sched/home_lock.h"

namespace gort {

// A home of size class c holds 2^c bytes.
inline constexpr uint8_t kSmallestHomeClass = 14;
inline constexpr uint8_t kLargestHomeClass = 30;
inline constexpr uint8_t kHomeClasses = kLargestHomeClass + 1;

struct alignas(kCacheLine) Home {
  uintptr_t top = 0;    // Where frames begin; a little below the end, so that homes use different cache sets.
  uintptr_t limit = 0;  // The guard lies below.
  uintptr_t base = 0;   // The lowest that `limit` can be.
  uint8_t sizeClass = 0;
  bool dirty = false;  // Used since its pages were last returned.
  bool stale = false;  // Unused since the pool was last trimmed.

  // Of a shared home.
  HomeLock<> lock;
  SpinLock waitersLock{LockRank::Home};
  std::atomic<bool> urgent{false};  // A waiter that usually runs briefly is kept waiting.
  // Whose frames it holds. Changes only under `lock` and, while stacks are being read, that goroutine's claim.
  std::atomic<G*> occupant{nullptr};

  // Of a private home whose goroutine has settled: the count that it is part of.
  std::atomic<int32_t>* census = nullptr;
  Home* nextFree = nullptr;
  GList waiters GORT_GUARDED_BY(waitersLock);

  uintptr_t end() const { return base + (uintptr_t{1} << sizeClass); }
  bool guardContains(uintptr_t address) const;
};

// A P's warm homes.
struct HomeCache {
  Stack<Home, &Home::nextFree> bySize[kHomeClasses];
};

uint8_t homeClassFor(size_t bytes);

// Null if the system refuses another mapping.
Home* allocateHome(HomeCache& cache, uint8_t sizeClass);
void freeHome(HomeCache& cache, Home* home);
void drainHomeCache(HomeCache& cache);
int64_t homesMapped();
// Those not in the shared pool.
int64_t homesInUse();

// Sets the size at which stacks overflow, and returns the previous one. applyStackLimit moves one home's guard.
size_t setStackLimit(size_t bytes);
void applyStackLimit(Home* home);

// Returns the pages that lie more than a little below `inUse`.
void trimHome(Home* home, uintptr_t inUse);
void trimHomeCache(HomeCache& cache);
// Returns all pages of pooled homes that were not used since the last call. True if a later call has more to do.
bool trimHomePool();

void releaseHomePool();

}  // namespace gort
