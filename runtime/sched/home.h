// Where a goroutine lives: in a home of its own, or taking turns in a shared one.
//
// Each P counts the private homes that each class of goroutine has settled in. Once a class has its share, newcomers
// go round the P's shared homes. To run one of those tenants a thread claims the home, copies the occupant's frames
// out and the tenant's back in. A goroutine that is not running holds no claim.
#pragma once

#include "sched/home_pool.h"
#include "sched/stack_copy.h"

namespace gort {

struct Processor;

struct GoroutineClass {
  std::atomic<int32_t> privateHomes{0};  // Relaxed: a heuristic.
  uint8_t unfitToShare = 0;              // Raised by deep or long-running members, and lowered by others.
};

// A P's side of all this.
struct Housing {
  static constexpr uint32_t kSharedHomes = 64;
  static constexpr size_t kClasses = 256;

  HomeCache cache;
  uint32_t cursor = 0;
  Home* shared[kSharedHomes] = {};
  StackCopyCache copies;
  GoroutineClass classes[kClasses];
};

// Decides the sizes and limits. Returns the size of a default home.
size_t initHomes(size_t wantedStackSize, bool sharing);
void setHomeQuota(int32_t procs);

// Whether `gp`, which has not started, would get a private home of this size class.
bool wouldLivePrivately(Processor* pp, const G* gp, uint8_t sizeClass);
// Gives `gp` its home for life. A shared one is not claimed yet.
void assignHome(Processor* pp, G* gp);

// Claims gp's shared home, or else queues gp on it, to be made runnable again by releaseHome.
bool claimHomeOrQueue(G* gp);
// `pp` may be null.
void wakeHomeWaiters(Processor* pp, Home* home);
inline void releaseHome(Processor* pp, Home* home) {
  if (GORT_UNLIKELY(!home->lock.tryRelease())) wakeHomeWaiters(pp, home);
}

// Under the claim. evictOccupant empties the home; moveIn also puts gp's frames there.
void evictOccupant(Processor* pp, Home* home);
void moveIn(Processor* pp, G* gp);

// Called when `gp` first leaves its stack, and when it has used up a time slice.
void noteSettled(Processor* pp, G* gp, const void* sp);
void noteLongRun(Processor* pp, const G* gp);

// `gp` has ended. Takes a private home off its class's count.
void leaveCensus(Home* home);
// Frees or releases its home too. `pp` may not be null.
void vacateHome(Processor* pp, G* gp);

// Returns the deep pages of the P's idle homes.
void trimHousing(Processor* pp);

}  // namespace gort
