#include "sched/switch.h"

#include <algorithm>

#include "os/clock.h"
#include "sched/idle.h"
#include "sched/local_queue.h"
#include "sched/newproc.h"
#include "sched/upcalls.h"

namespace gort {
namespace {

bool unlockCommit(G*, void* lock) {
  static_cast<SpinLock*>(lock)->unlock();
  return true;
}

GORT_NOINLINE bool readClockForTimers(Processor* pp, Nanos when) {
  constexpr Nanos kBrisk = 4 * kMicrosecond;
  constexpr int32_t kLongestStride = 16;
  Nanos now = os::nanotime();
  pp->clockStride = now - pp->lastClockRead < kBrisk ? std::min(2 * pp->clockStride, kLongestStride) : 1;
  pp->untilClockRead = pp->clockStride;
  pp->lastClockRead = now;
  return now >= when;
}

GORT_ALWAYS_INLINE bool directSwitchAllowed(const Machine* mp, Processor* pp) {
  if (GORT_UNLIKELY(pp->attention.load(std::memory_order_relaxed) != 0 || mp->viaG0)) return false;
  Nanos when = pp->timerWhen.load(std::memory_order_relaxed);
  return when == kNever || --pp->untilClockRead > 0 || !readClockForTimers(pp, when);
}

// The claim fails, among other times, when the caller is running in that home.
GORT_NOINLINE bool admitUnusual(Processor* pp, G* gp) {
  if ((gp->flags & kGLocked) != 0 || !gp->hasLeftStack()) return false;
  if (!hasHome(gp)) assignHome(pp, gp);
  if ((gp->flags & kGSharesHome) != 0 && !gp->home->lock.tryClaim()) return false;
  makeRunning(pp, gp);
  return true;
}

GORT_ALWAYS_INLINE bool admitDirectly(Processor* pp, G* gp) {
  if ((gp->flags & (kGStarted | kGSharesHome | kGLocked | kGComputes)) != kGStarted || !gp->hasLeftStack()) {
    return admitUnusual(pp, gp);
  }
  gp->status.store(GStatus::Running, std::memory_order_relaxed);
  pp->switches.add();
  return true;
}

GORT_ALWAYS_INLINE void jumpTo(Machine* mp, G* target) {
  Context context = target->context;
  target->fiber.enter();
  arrive(jumpContext(context, mp));
}

// Returns where to jump.
GORT_ALWAYS_INLINE G* prepareSwitch(Machine* mp, Processor* pp, G* next, Departure departure) {
  mp->departed = mp->curg;
  mp->departure = departure;
  if (GORT_LIKELY(next != nullptr && admitDirectly(pp, next))) {
    setCurrentG(mp, next);
    return next;
  }
  mp->successor = next;
  return &mp->g0;
}

// Out of line, so that a parked stack, which may be copied at every switch, does not hold its frame.
GORT_NOINLINE G* prepareSwitchAway(Machine* mp, Departure departure) {
  Processor* pp = currentProcessor();
  if (GORT_UNLIKELY(mp->noPreempt != 0))
    misuse("gort_park", "a goroutine must not park while it is pinned or has stopped the world");
  return prepareSwitch(mp, pp, directSwitchAllowed(mp, pp) ? runqget(pp) : nullptr, departure);
}

GORT_ALWAYS_INLINE void leaveStack(Processor* pp, G* gp, GStatus status) {
  if (GORT_UNLIKELY((gp->flags & kGSettled) == 0)) noteSettled(pp, gp, gp->context);
  // Release: a reader of the stack that sees the status also sees the context.
  gp->status.store(status, std::memory_order_release);
  if ((gp->flags & kGSharesHome) != 0) releaseHome(pp, gp->home);
}

GORT_NOINLINE void settleRunnableOrDead(Processor* pp, G* gp, Departure departure) {
  if (departure == Departure::Exit) {
    vacateHome(pp, gp);
    return retireG(pp, gp);
  }
  leaveStack(pp, gp, GStatus::Runnable);
  if (departure == Departure::Interrupt) {
    runqputNext(pp, gp);
  } else if (departure == Departure::Yield) {
    runqputYielded(pp, gp);
  } else {
    sched.runq.put(gp);
  }
  announceWork();
}

GORT_NOINLINE void callOffPark(G* gp) {
  gp->status.store(GStatus::Runnable, std::memory_order_release);
  runqputNext(currentProcessor(), gp);
  announceWork();
}

GORT_NOINLINE void settleUnusual(Machine* mp, G* gp, Context context) {
  Processor* pp = currentProcessor();
  if (mp->departure == Departure::Parked) {
    Home* home = gp->home;
    __atomic_store_n(&gp->context, context, __ATOMIC_RELEASE);
    return releaseHome(pp, home);
  }
  gp->context = context;
  if (mp->departure != Departure::Park) return settleRunnableOrDead(pp, gp, mp->departure);
  leaveStack(pp, gp, GStatus::Waiting);
  if (GORT_UNLIKELY(gp->bubble != nullptr)) {
    if (!bubbleCommit(gp, mp->commit, mp->commitArg)) callOffPark(gp);
  } else if (mp->commit != nullptr && !mp->commit(gp, mp->commitArg)) {
    callOffPark(gp);
  }
}

GORT_ALWAYS_INLINE void settleInline(Machine* mp, G* gp, Context context) {
  if (mp->departure != Departure::Parked || (gp->flags & kGSharesHome) != 0) return settleUnusual(mp, gp, context);
  __atomic_store_n(&gp->context, context, __ATOMIC_RELEASE);
}

// Makes the running goroutine Waiting ahead of its switch; see Departure::Parked.
GORT_ALWAYS_INLINE void parkInPlace(G* gp) {
  if (GORT_UNLIKELY((gp->flags & kGSettled) == 0)) noteSettled(currentProcessor(), gp, __builtin_frame_address(0));
  __atomic_store_n(&gp->context, nullptr, __ATOMIC_RELAXED);
  gp->status.store(GStatus::Waiting, std::memory_order_release);
}

GORT_NOINLINE void readyWithoutP(G* gp) {
  sched.runq.put(gp);
  wakep();
}

void markRunnable(G* gp) {
  GStatus status = gp->status.load(std::memory_order_relaxed);
  GORT_CHECK(status == GStatus::Waiting, "goroutine ", gp->goid, " has status ", status);
  if (GORT_UNLIKELY(gp->bubble != nullptr)) bubbleReady(gp);
  gp->status.store(GStatus::Runnable, std::memory_order_release);
}

void borrowG0(Machine* mp, const FunctionRef<void()>& fn) {
  mp->borrowed = &fn;
  switchTo(mp, nullptr, Departure::Borrow);
}

}  // namespace

bool maySwitchDirectly(const Machine* mp, Processor* pp) { return directSwitchAllowed(mp, pp); }

void settle(Machine* mp, G* gp, Context context) { settleInline(mp, gp, context); }

GORT_NOINLINE void arrive(Transfer from) {
  auto* mp = static_cast<Machine*>(from.data);
  G* departed = mp->departed;
  Fiber::entered((departed != nullptr ? *departed : mp->g0).fiber);
  if (departed == nullptr) {
    mp->g0.context = from.fctx;
    return;
  }
  settleInline(mp, departed, from.fctx);
}

void switchTo(Machine* mp, G* next, Departure departure) {
  jumpTo(mp, prepareSwitch(mp, currentProcessor(), next, departure));
}

// One copy for every kind of departure, so that the jump back into it is always predicted.
GORT_NOINLINE void switchAway(Departure departure) {
  Machine* mp = currentMachine();
  jumpTo(mp, prepareSwitchAway(mp, departure));
}

void gopark(ParkCommit commit, void* arg, WaitReason reason) {
  Machine* mp = currentMachine();
  mp->commit = commit;
  mp->commitArg = arg;
  mp->curg->waitReason = reason;
  switchAway(Departure::Park);
}

// The lock is released first, since finding a successor and copying its stack take longer than the section it guards.
void goparkunlock(SpinLock& lock, WaitReason reason) {
  G* gp = getg();
  if (GORT_UNLIKELY(gp->bubble != nullptr)) return gopark(unlockCommit, &lock, reason);
  gp->waitReason = reason;
  parkInPlace(gp);
  lock.unlock();
  switchAway(Departure::Parked);
}

void parkFor(Machine* mp, G* next) {
  G* gp = mp->curg;
  Processor* pp = currentProcessor();
  if (GORT_LIKELY(gp->bubble == nullptr && directSwitchAllowed(mp, pp))) {
    parkInPlace(gp);
    return jumpTo(mp, prepareSwitch(mp, pp, next, Departure::Parked));
  }
  mp->commit = [](G*, void* next) {
    runqputNext(currentProcessor(), static_cast<G*>(next));
    return true;
  };
  mp->commitArg = next;
  switchTo(mp, nullptr, Departure::Park);
}

void goready(G* gp) {
  markRunnable(gp);
  Processor* pp = currentProcessor();
  if (GORT_UNLIKELY(pp == nullptr)) return readyWithoutP(gp);
  runqputNext(pp, gp);
  prefetchStack(gp);
  announceWork();
}

void goreadyAll(GList& list) {
  // In pieces, so that other Ps can begin while this one is still walking a long list.
  constexpr size_t kPiece = 128;
  while (!list.empty()) {
    GList piece;
    while (!list.empty() && piece.size() < kPiece) {
      G* gp = list.pop();
      markRunnable(gp);
      piece.push(gp);
    }
    enqueueAll(currentProcessor(), piece);
  }
}

void gosched() { switchAway(Departure::Yield); }

void goyield() { gosched(); }

void onG0(FunctionRef<void()> fn) {
  const G* gp = getg();
  if (gp == nullptr || gp->home == nullptr) return fn();
  borrowG0(currentMachine(), fn);
}

void onG0Suspendable(WaitReason reason, FunctionRef<void()> fn) {
  G* gp = getg();
  if (gp == nullptr || gp->home == nullptr) return fn();
  gp->waitReason = reason;
  borrowG0(currentMachine(), [&] {
    gp->status.store(GStatus::Waiting, std::memory_order_release);
    fn();
  });
}

}  // namespace gort
