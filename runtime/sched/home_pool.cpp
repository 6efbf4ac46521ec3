#include "sched/home_pool.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/vector.h"
#include "os/mapping.h"

namespace gort {
namespace {

constexpr size_t kGuardSize = size_t{64} << 10;
constexpr size_t kCachedHomes = 32;
constexpr size_t kWarmBytes = size_t{32} << 10;
constexpr size_t kNoLimit = SIZE_MAX;

// One mapping, cut into homes as they are needed. Each guard adjoins the top of the home below and shares its
// page tables.
struct Arena {
  char* next;
  char* end;
};

struct Mapping {
  void* start;
  size_t size;
};

struct Pool {
  Mutex lock{LockRank::HomePool};
  Stack<Home, &Home::nextFree> used[kHomeClasses];
  Stack<Home, &Home::nextFree> clean[kHomeClasses];
  Arena arenas[kHomeClasses] = {};
  Vector<Mapping> mappings;
  Vector<Home*> all;
  // Relaxed: statistics and heuristics.
  std::atomic<int64_t> mapped{0};
  std::atomic<int64_t> pooled{0};
  std::atomic<size_t> stackLimit{kNoLimit};
} pool;

void* pointerTo(uintptr_t address) { return reinterpret_cast<void*>(address); }

bool growArena(Arena& arena, size_t stride) {
  constexpr size_t kMostPerArena = 64;
  size_t count = os::addressSpaceLimit() == SIZE_MAX ? std::clamp<size_t>(pool.all.size(), 4, kMostPerArena) : 1;
  for (; count > 0; count /= 2) {
    auto* start = static_cast<char*>(os::map(count * stride));
    if (start == nullptr) continue;
    os::adviseHugePages(start, count * stride, false);
    pool.mappings.push({start, count * stride});
    arena = {start, start + count * stride};
    return true;
  }
  return false;
}

// Under the pool's lock. The caller installs the guard.
Home* carveHome(uint8_t sizeClass) {
  constexpr size_t kColours = 16;
  size_t stride = (size_t{1} << sizeClass) + kGuardSize;
  Arena& arena = pool.arenas[sizeClass];
  if (arena.next == arena.end && !growArena(arena, stride)) return nullptr;
  Home* home = create<Home>();
  home->sizeClass = sizeClass;
  home->base = reinterpret_cast<uintptr_t>(std::exchange(arena.next, arena.next + stride)) + kGuardSize;
  home->top = home->end() - pool.all.size() * 5 % kColours * 2 * kCacheLine;
  pool.all.push(home);
  pool.mapped.fetch_add(1, std::memory_order_relaxed);
  return home;
}

Home* allocateFromPool(uint8_t sizeClass) {
  LockGuard guard(pool.lock);
  Home* home = pool.used[sizeClass].empty() ? pool.clean[sizeClass].pop() : pool.used[sizeClass].pop();
  if (home == nullptr) return carveHome(sizeClass);
  pool.pooled.fetch_sub(1, std::memory_order_relaxed);
  return home;
}

void moveToPool(Stack<Home, &Home::nextFree>& homes, size_t keep) {
  if (homes.size() <= keep) return;
  LockGuard guard(pool.lock);
  pool.pooled.fetch_add(static_cast<int64_t>(homes.size() - keep), std::memory_order_relaxed);
  while (homes.size() > keep) {
    Home* home = homes.pop();
    home->stale = false;
    pool.used[home->sizeClass].push(home);
  }
}

}  // namespace

bool Home::guardContains(uintptr_t address) const { return address < limit && address >= base - kGuardSize; }

uint8_t homeClassFor(size_t bytes) { return std::max<uint8_t>(kSmallestHomeClass, std::bit_width(bytes - 1)); }

void applyStackLimit(Home* home) {
  size_t bytes = std::min(pool.stackLimit.load(std::memory_order_relaxed), home->end() - home->base);
  uintptr_t limit = alignDown(home->end() - bytes, os::kPageSize);
  if (GORT_LIKELY(limit == home->limit)) return;
  if (home->limit != 0) os::unguardPages(pointerTo(home->limit - kGuardSize), kGuardSize);
  home->limit = limit;
  if (!os::guardPages(pointerTo(limit - kGuardSize), kGuardSize)) {
    fatal(
        "runtime: cannot guard another goroutine stack; before Linux 6.13 each counts twice towards vm.max_map_count");
  }
}

size_t setStackLimit(size_t bytes) { return pool.stackLimit.exchange(bytes, std::memory_order_relaxed); }

Home* allocateHome(HomeCache& cache, uint8_t sizeClass) {
  Home* home = cache.bySize[sizeClass].pop();
  if (GORT_UNLIKELY(home == nullptr)) home = allocateFromPool(sizeClass);
  if (GORT_UNLIKELY(home == nullptr)) return nullptr;
  home->dirty = true;
  applyStackLimit(home);
  return home;
}

void freeHome(HomeCache& cache, Home* home) {
  auto& homes = cache.bySize[home->sizeClass];
  if (GORT_UNLIKELY(homes.size() == kCachedHomes)) moveToPool(homes, kCachedHomes / 2);
  homes.push(home);
}

void drainHomeCache(HomeCache& cache) {
  for (auto& homes : cache.bySize) moveToPool(homes, 0);
}

int64_t homesMapped() { return pool.mapped.load(std::memory_order_relaxed); }

int64_t homesInUse() { return homesMapped() - pool.pooled.load(std::memory_order_relaxed); }

void trimHome(Home* home, uintptr_t inUse) {
  uintptr_t end = alignDown(inUse - kWarmBytes, os::kPageSize);
  if (end > home->limit) os::releasePages(pointerTo(home->limit), end - home->limit);
}

void trimHomeCache(HomeCache& cache) {
  for (auto& homes : cache.bySize) {
    for (Home* home = homes.top(); home != nullptr; home = home->nextFree) {
      if (std::exchange(home->dirty, false)) trimHome(home, home->end());
    }
  }
}

bool trimHomePool() {
  // The calls to the kernel are made without the lock, and few enough not to hold sysmon up.
  constexpr size_t kMostAtOnce = 2048;
  Stack<Home, &Home::nextFree> unused;
  bool more = false;
  {
    LockGuard guard(pool.lock);
    for (auto& homes : pool.used) {
      Stack<Home, &Home::nextFree> kept;
      while (Home* home = homes.pop()) {
        (std::exchange(home->stale, true) && unused.size() < kMostAtOnce ? unused : kept).push(home);
      }
      more |= !kept.empty();
      while (Home* home = kept.pop()) homes.push(home);
    }
  }
  while (Home* home = unused.pop()) {
    os::releasePages(pointerTo(home->limit), home->end() - home->limit);
    LockGuard guard(pool.lock);
    pool.clean[home->sizeClass].push(home);
  }
  return more;
}

void releaseHomePool() {
  for (Mapping mapping : pool.mappings) os::unmap(mapping.start, mapping.size);
  for (Home* home : pool.all) destroy(home);
  pool.mappings.release();
  pool.all.release();
  new (&pool) Pool;
}

}  // namespace gort
