#include "sched/coro.h"

#include <utility>

#include "sched/lock_thread.h"
#include "sched/switch.h"
#include "sched/upcalls.h"

namespace gort {
namespace {

// Puts `newcomer` in the coroutine and returns who was there. A wired thread stays with whichever of them runs.
GORT_ALWAYS_INLINE G* exchangeResident(Machine* mp, gort_coro* coro, G* newcomer) {
  auto* next = static_cast<G*>(std::exchange(coro->opaque[0], newcomer));
  if (GORT_UNLIKELY(next == nullptr)) fatal("coroswitch on exited coro");
  if (GORT_UNLIKELY(mp->lockedg != nullptr)) passThreadLock(mp, next);
  if (GORT_UNLIKELY(next->bubble != nullptr)) bubbleReady(next);
  next->status.store(GStatus::Runnable, std::memory_order_release);
  return next;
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

// gort_coroswitch is in amd64.S.
extern "C" GORT_HIDDEN __attribute__((used)) void gortCoroswitch(gort_coro* coro) {
  G* gp = requireGoroutine("gort_coroswitch");
  Machine* mp = currentMachine();
  G* next = exchangeResident(mp, coro, gp);
  gp->waitReason = GORT_WAIT_COROUTINE;
  parkFor(mp, next);
}

G* leaveCoroutine(Machine* mp, G* gp) { return exchangeResident(mp, gp->extra->coro, nullptr); }

}  // namespace gort
