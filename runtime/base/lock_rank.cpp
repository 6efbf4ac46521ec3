#include "base/lock_rank.h"

#include "base/fatal.h"

#ifdef GORT_DEBUG
namespace gort {
namespace {

constexpr int kRanks = static_cast<int>(LockRank::Leaf) + 1;
GORT_THREAD_LOCAL uint32_t held[kRanks];

}  // namespace

GORT_NOINLINE void noteLocked(LockRank rank) {
  int wanted = static_cast<int>(rank);
  for (int other = rank == LockRank::Chan || rank == LockRank::Timers ? wanted + 1 : wanted; other < kRanks; other++) {
    if (held[other] != 0) bug("lock order: taking rank ", wanted, " while holding rank ", other);
  }
  held[wanted]++;
}

GORT_NOINLINE void noteUnlocked(LockRank rank) { held[static_cast<int>(rank)]--; }

}  // namespace gort
#endif
