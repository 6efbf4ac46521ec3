#include "sched/suspend.h"

#include <iterator>

#include "base/words.h"
#include "sched/context.h"
#include "sched/preempt.h"
#include "sched/state.h"
#include "sched/syscall.h"

namespace gort {
namespace {

// gort-gdb.py reads this, and finds a stack as viewStack does.
const size_t contextSize = savedContextSize();

// Kept as it is for gort-gdb.py.
[[gnu::used]] constexpr const char* kWaitReasons[] = {
    "parked",
    "chan receive",
    "chan send",
    "chan receive (nil chan)",
    "chan send (nil chan)",
    "select",
    "select (no cases)",
    "sleep",
    "IO wait",
    "semacquire",
    "sync.Mutex.Lock",
    "sync.RWMutex.RLock",
    "sync.RWMutex.Lock",
    "sync.WaitGroup.Wait",
    "sync.Cond.Wait",
    "coroutine",
    "join",
    "signal wait",
    "finalizer wait",
    "wait for GC cycle",
    "GC assist wait",
    "stopping the world",
    "panicwait",
    "synctest.Run",
    "synctest.Wait",
    "chan receive (durable)",
    "chan send (durable)",
    "select (durable)",
    "sync.WaitGroup.Wait (durable)",
};
static_assert(std::size(kWaitReasons) == GORT_WAIT_SYNCTEST_WAITGROUP + 1);

template <class State>
const State* stateOf(const G* gp) {
  return reinterpret_cast<const State*>(gp->waitSpace);
}

void setObserved(bool on) {
  sched.suspending = on;
  for (Processor* pp : processors())
    on ? pp->attention.fetch_or(kAttendObserve) : pp->attention.fetch_and(~kAttendObserve);
}

// In a blocking call on its own stack, where frames below the caller's keep changing.
bool blockedInPlace(const G* gp) {
  return gp->status.load(std::memory_order_acquire) == GStatus::Syscall && stateOf<BlockedState>(gp)->registers.pc != 0;
}

StackView locateStack(const G* gp, bool inPlace) {
  const Home* home = gp->home;
  uintptr_t low = inPlace ? stateOf<BlockedState>(gp)->sp : reinterpret_cast<uintptr_t>(gp->context);
  bool evicted = (gp->flags & kGSharesHome) != 0 && home->occupant.load(std::memory_order_relaxed) != gp;
  const char* bytes = reinterpret_cast<const char*>(low);
  if (evicted) bytes = gp->saved + (low - reinterpret_cast<uintptr_t>(gp->context));
  return {.low = low, .high = home->top, .bytes = bytes, .sp = low};
}

}  // namespace

void beginSuspensions() { setObserved(true); }

void endSuspensions() { setObserved(false); }

void claimG(G* gp) {
  for (Backoff backoff; gp->claimed.exchange(true, std::memory_order_acquire);) backoff.wait();
}

bool trySuspendG(G* gp) {
  if (gp->claimed.exchange(true, std::memory_order_acquire)) return false;
  if (gp->status.load(std::memory_order_acquire) != GStatus::Running && gp->hasLeftStack()) return true;
  resumeG(gp);
  return false;
}

void resumeG(G* gp) { gp->claimed.store(false, std::memory_order_release); }

StackView viewStack(const G* gp) {
  if ((gp->flags & kGStarted) == 0 || !gp->hasLeftStack()) return {};
  bool inPlace = blockedInPlace(gp);
  StackView view = locateStack(gp, inPlace);
  if (inPlace) {
    view.pc = stateOf<BlockedState>(gp)->registers.pc;
    view.fp = stateOf<BlockedState>(gp)->registers.fp;
    return view;
  }
  view.interrupted = (gp->flags & kGPreempted) != 0;
  uintptr_t frame = view.interrupted ? stateOf<PreemptedState>(gp)->frame : view.low + contextSize - 2 * kWordSize;
  view.fp = view.wordAt(frame);
  view.pc = view.wordAt(frame + kWordSize);
  view.sp = frame + 2 * kWordSize + (view.interrupted ? kRedZone : 0);
  return view;
}

void forEachRootOffStack(const G* gp, FunctionRef<void(const void*, size_t)> scan) {
  scan(static_cast<const gort_goroutine*>(gp), sizeof(gort_goroutine));
  scan(&gp->inherited, kWordSize);
  const GExtra* extra = gp->extra;
  if (extra != nullptr) scan(&extra->coro, kWordSize);
  if ((gp->flags & kGStarted) == 0) {
    if (extra != nullptr && extra->args != nullptr) return scan(extra->args, extra->argsSize);
    return scan(gp->waitSpace, gp->inlineWords != 0 ? gp->inlineWords * kWordSize : kWordSize);
  }
  scan(gp->waitSpace, G::kWaitSpace);
  if ((gp->flags & kGPreempted) != 0) scan(stateOf<PreemptedState>(gp)->vectorRegisters, registerBufferSize());
}

StackBounds stackBounds(const G* gp) {
  return gp->home != nullptr ? StackBounds{gp->home->limit, gp->home->top} : currentMachine()->threadStack;
}

const char* waitReasonText(WaitReason reason) { return kWaitReasons[reason < std::size(kWaitReasons) ? reason : 0]; }

}  // namespace gort
