#include "sched/home.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/env.h"
#include "os/mapping.h"
#include "sched/idle.h"
#include "sched/local_queue.h"
#include "sched/sysmon.h"

namespace gort {
namespace {

// Past this depth, copying a stack out and in costs several times a switch.
constexpr size_t kDeepPark = 3072;
constexpr uint8_t kUnfitStep = 8;
constexpr uint8_t kUnfitThreshold = 32;
constexpr uint8_t kUnfitMost = 128;

struct Policy {
  bool sharing;
  uint8_t defaultClass;
  int32_t quota;       // Private homes for each class and P.
  int64_t privateCap;  // Homes in the process, beyond which even unfit classes share.
  uint32_t sharedPerP;
  // GODEBUG=sharedhomes=N, a test mode: every goroutine that may share lives in one of P 0's first N shared homes.
  uint32_t forcedHomes;
} policy;

Mutex forcedLock{LockRank::Home};

[[noreturn]] void outOfStacks() { fatal("runtime: out of memory: cannot map a goroutine stack"); }

uint8_t sizeClassOf(const G* gp) {
  return gp->extra != nullptr && gp->extra->homeClass != 0 ? gp->extra->homeClass : policy.defaultClass;
}

bool mayShare(const G* gp) { return policy.sharing && (gp->flags & kGNeverShares) == 0; }

bool prefersSharing(const GoroutineClass& population) {
  if (GORT_LIKELY(population.privateHomes.load(std::memory_order_relaxed) < policy.quota)) return false;
  return population.unfitToShare < kUnfitThreshold || homesInUse() >= policy.privateCap;
}

void recordFitness(GoroutineClass& population, bool fit) {
  if (!fit) {
    population.unfitToShare = std::min<int>(population.unfitToShare + kUnfitStep, kUnfitMost);
  } else if (population.unfitToShare > 0) {
    population.unfitToShare--;
  }
}

void recordDepth(Processor* pp, const G* gp, const void* sp) {
  size_t depth = gp->home->top - reinterpret_cast<uintptr_t>(sp);
  recordFitness(pp->housing.classes[gp->classKey], depth < kDeepPark);
}

// Null if the home is not there yet and cannot be mapped.
Home* sharedHomeAt(Housing& housing, HomeCache& cache, uint32_t index) {
  Home*& home = housing.shared[index];
  if (GORT_UNLIKELY(home == nullptr)) home = allocateHome(cache, policy.defaultClass);
  return home;
}

Home* nextSharedHome(Processor* pp, const Home* creators) {
  Housing& housing = pp->housing;
  if (GORT_UNLIKELY(policy.forcedHomes != 0)) {
    LockGuard guard(forcedLock);
    return sharedHomeAt(processorAt(0)->housing, housing.cache, housing.cursor++ % policy.forcedHomes);
  }
  // An empty home is warm and costs no eviction; a claimed one would make the newcomer wait.
  Home* last = housing.shared[housing.cursor];
  if (last != nullptr && last != creators && last->occupant.load(std::memory_order_relaxed) == nullptr &&
      last->lock.isFree()) {
    return last;
  }
  Home* fallback = nullptr;
  for (uint32_t tries = 0; tries < policy.sharedPerP; tries++) {
    housing.cursor = (housing.cursor + 1) & (policy.sharedPerP - 1);
    Home* home = sharedHomeAt(housing, housing.cache, housing.cursor);
    if (home == nullptr) continue;
    if (home != creators && home->lock.isFree()) return home;
    fallback = home;
  }
  return fallback;
}

}  // namespace

size_t initHomes(size_t wantedStackSize, bool sharing) {
  constexpr int64_t kPrivateCap = 16'000;
  policy = {.sharing = sharing,
            .defaultClass = homeClassFor(wantedStackSize),
            .privateCap = kPrivateCap,
            .sharedPerP = Housing::kSharedHomes,
            .forcedHomes = std::min<uint32_t>(godebugInteger("sharedhomes"), Housing::kSharedHomes)};
  if (size_t space = os::addressSpaceLimit(); space != SIZE_MAX) {
    // Stacks get about a quarter of it.
    constexpr size_t kFewestHomes = 64;
    size_t budget = space / 4;
    policy.defaultClass = std::min(policy.defaultClass, homeClassFor(std::bit_floor(budget / kFewestHomes)));
    policy.privateCap = std::min<int64_t>(kPrivateCap, budget >> policy.defaultClass);
  }
  return size_t{1} << policy.defaultClass;
}

void setHomeQuota(int32_t procs) {
  constexpr int32_t kPrivatePerClass = 256;
  constexpr int32_t kFewestPerP = 32;
  // With little address space, one class and the shared homes each take a small part of the cap.
  auto affordable = static_cast<int32_t>(policy.privateCap / 8 / procs);
  policy.quota = policy.forcedHomes != 0 ? 0 : std::min(std::max(kPrivatePerClass / procs, kFewestPerP), affordable);
  policy.sharedPerP = std::bit_floor(std::clamp<uint32_t>(affordable, 2, Housing::kSharedHomes));
  if (policy.forcedHomes != 0) policy.privateCap = 0;
}

bool wouldLivePrivately(Processor* pp, const G* gp, uint8_t sizeClass) {
  return sizeClass == sizeClassOf(gp) && !(mayShare(gp) && prefersSharing(pp->housing.classes[gp->classKey]));
}

void assignHome(Processor* pp, G* gp) {
  uint8_t sizeClass = sizeClassOf(gp);
  Home* home = wouldLivePrivately(pp, gp, sizeClass) ? allocateHome(pp->housing.cache, sizeClass) : nullptr;
  if (home == nullptr && mayShare(gp)) {
    home = nextSharedHome(pp, gp->home);
    gp->flags |= kGSharesHome;
  }
  if (home == nullptr) outOfStacks();
  gp->home = home;
}

bool claimHomeOrQueue(G* gp) {
  // Most turns last less than this, and waiting one out is cheaper than a trip through two queues.
  constexpr int kSpins = 24;
  Home* home = gp->home;
  for (int spin = 0; spin < kSpins; spin++) {
    if (home->lock.isFree() && home->lock.tryClaim()) return true;
    cpuRelax();
  }
  bool urgent = (gp->flags & kGComputes) == 0;
  {
    LockGuard guard(home->waitersLock);
    if (home->lock.claimOrMark()) return true;
    home->waiters.push(gp);
    if (urgent) home->urgent.store(true, std::memory_order_relaxed);
  }
  // With a backlog here the P loses no time, and sysmon's next ordinary round will do.
  if (const Processor* pp = currentProcessor(); urgent && (pp == nullptr || pp->runq.empty())) hurrySysmon();
  return false;
}

void wakeHomeWaiters(Processor* pp, Home* home) {
  GList waiters;
  {
    LockGuard guard(home->waitersLock);
    waiters = std::exchange(home->waiters, {});
    home->urgent.store(false, std::memory_order_relaxed);
    home->lock.releaseMarked();
  }
  // The first goes ahead of the queue, so that the last holder cannot get back in before it.
  if (pp != nullptr) runqputNext(pp, waiters.pop());
  enqueueAll(pp, waiters);
}

void evictOccupant(Processor* pp, Home* home) {
  G* occupant = home->occupant.load(std::memory_order_relaxed);
  if (occupant == nullptr) return;
  bool observed = pp->attends(kAttendObserve);
  if (GORT_UNLIKELY(observed)) claimG(occupant);
  recordDepth(pp, occupant, occupant->context);
  saveStack(pp->housing.copies, occupant, home->top);
  home->occupant.store(nullptr, std::memory_order_relaxed);
  if (GORT_UNLIKELY(observed)) resumeG(occupant);
  pp->counts.evictions.add();
}

void moveIn(Processor* pp, G* gp) {
  Home* home = gp->home;
  if (home->occupant.load(std::memory_order_relaxed) == gp) return;
  evictOccupant(pp, home);
  if ((gp->flags & kGStarted) != 0) restoreStack(pp->housing.copies, gp, home->top);
  home->occupant.store(gp, std::memory_order_relaxed);
  home->dirty = true;
}

void noteSettled(Processor* pp, G* gp, const void* sp) {
  gp->flags |= kGSettled;
  if ((gp->flags & kGSharesHome) != 0 || !mayShare(gp)) return;
  recordDepth(pp, gp, sp);
  gp->home->census = &pp->housing.classes[gp->classKey].privateHomes;
  gp->home->census->fetch_add(1, std::memory_order_relaxed);
}

void noteLongRun(Processor* pp, const G* gp) { recordFitness(pp->housing.classes[gp->classKey], false); }

void leaveCensus(Home* home) {
  if (home->census != nullptr) std::exchange(home->census, nullptr)->fetch_sub(1, std::memory_order_relaxed);
}

void vacateHome(Processor* pp, G* gp) {
  Home* home = gp->home;
  Fiber::forgetFrames(gp->context, home->top);
  if ((gp->flags & kGSharesHome) == 0) {
    leaveCensus(home);
    return freeHome(pp->housing.cache, home);
  }
  if (gp->saved != nullptr) freeStackCopy(pp->housing.copies, gp);
  home->occupant.store(nullptr, std::memory_order_relaxed);
  releaseHome(pp, home);
}

void trimHousing(Processor* pp) {
  trimHomeCache(pp->housing.cache);
  if (policy.forcedHomes != 0) return;
  for (Home* home : pp->housing.shared) {
    if (home == nullptr || !home->lock.tryClaim()) continue;
    const G* occupant = home->occupant.load(std::memory_order_relaxed);
    if (std::exchange(home->dirty, false)) {
      trimHome(home, occupant != nullptr ? reinterpret_cast<uintptr_t>(occupant->context) : home->top);
    }
    releaseHome(pp, home);
  }
}

}  // namespace gort
