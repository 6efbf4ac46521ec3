#include "sched/coro.h"

#include <utility>

#include "sched/local_queue.h"
#include "sched/lock_thread.h"
#include "sched/switch.h"
#include "sched/upcalls.h"

namespace gort {
namespace {

// Puts `newcomer` in the coroutine and returns who was there. A wired thread stays with whichever of them runs.
G* exchangeResident(Machine* mp, gort_coro* coro, G* newcomer) {
  auto* next = static_cast<G*>(std::exchange(coro->opaque[0], newcomer));
  if (GORT_UNLIKELY(next == nullptr)) fatal("coroswitch on exited coro");
  if (GORT_UNLIKELY(mp->lockedg != nullptr)) passThreadLock(mp, next);
  if (GORT_UNLIKELY(next->bubble != nullptr)) bubbleReady(next);
  next->status.store(GStatus::Runnable, std::memory_order_release);
  return next;
}

bool runResidentNext(G*, void* next) {
  runqputNext(currentProcessor(), static_cast<G*>(next));
  return true;
}

}  // namespace

void newcoro(gort_coro* coro, void (*fn)(void*), void* arg, Creator creator) {
  G* gp = newG(fn, arg, 0, 0, creator);
  extraOf(gp)->coro = coro;
  gp->waitReason = GORT_WAIT_COROUTINE;
  gp->status.store(GStatus::Waiting, std::memory_order_release);
  if (gp->bubble != nullptr) bubbleCommit(gp, nullptr, nullptr);
  *coro = {{gp, nullptr}};
}

void coroswitch(gort_coro* coro) {
  Machine* mp = currentMachine();
  G* gp = mp->curg;
  G* next = exchangeResident(mp, coro, gp);
  // The pair shares a time slice and never meets the run queue, so only Attention and timers interrupt it.
  bool direct = maySwitchDirectly(mp, currentProcessor());
  gp->waitReason = GORT_WAIT_COROUTINE;
  mp->commit = direct ? nullptr : runResidentNext;
  mp->commitArg = next;
  switchTo(mp, direct ? next : nullptr, Departure::Park);
}

G* leaveCoroutine(Machine* mp, G* gp) { return exchangeResident(mp, gp->extra->coro, nullptr); }

}  // namespace gort
