#include "sched/schedule.h"

#include <utility>

#include "sched/findrunnable.h"
#include "sched/idle.h"
#include "sched/local_queue.h"
#include "sched/lock_thread.h"
#include "sched/switch.h"
#include "sched/syscall.h"
#include "sched/timeline.h"
#include "sched/upcalls.h"

namespace gort {
namespace {

// Claims what `gp` needs and makes it Running. False if it must wait for its home.
bool admit(Processor* pp, G* gp, bool holdsHome) {
  for (Backoff backoff; !gp->hasLeftStack();) backoff.wait();
  bool observed = pp->attends(kAttendObserve);
  if (observed || pp->attends(kAttendGc)) gcBeforeRun(gp);
  if (!holdsHome) {
    if (!hasHome(gp)) assignHome(pp, gp);
    if ((gp->flags & kGSharesHome) != 0 && !claimHomeOrQueue(gp)) return false;
  }
  if (observed) claimG(gp);
  makeRunning(pp, gp);
  if (observed) resumeG(gp);
  return true;
}

// Does what the goroutine that has just left asked for. Returns it if it should go on.
G* receive(Machine* mp, Transfer from) {
  G* gp = mp->departed;
  GORT_TLS_STORE(gort_current, &mp->g0);
  if (mp->departure == Departure::Borrow) {
    gp->context = from.fctx;
    (*mp->borrowed)();
    return gp;
  }
  __atomic_store_n(&mp->curg, nullptr, __ATOMIC_RELAXED);
  if (mp->departure == Departure::Syscall || mp->departure == Departure::Reacquire) {
    gp->context = from.fctx;
    if (mp->departure == Departure::Syscall) syscallOnG0(mp, gp);
    return reacquireOnG0(mp, gp);
  }
  if (mp->departure == Departure::Exit && gp == mp->lockedg) abandonLockedThread(mp);
  settle(mp, gp, from.fctx);
  return nullptr;
}

GORT_NOINLINE void scheduleLoop(Machine* mp) {
  for (;;) {
    G* gp = std::exchange(mp->successor, nullptr);
    if (gp == nullptr) gp = mp->lockedg != nullptr ? stoplockedm(mp) : findrunnable(mp);
    if (gp == nullptr) return;
    execute(mp, gp);
  }
}

}  // namespace

void execute(Machine* mp, G* gp) {
  for (bool holdsHome = false; gp != nullptr;) {
    Processor* pp = currentProcessor();
    if (GORT_UNLIKELY((gp->flags & kGLocked) != 0) && gp != mp->lockedg) return startlockedm(gp);
    bool running = gp->status.load(std::memory_order_relaxed) == GStatus::Running;
    if (!running && !admit(pp, gp, holdsHome)) return;
    if (GORT_UNLIKELY(sched.tracing) && !holdsHome) traceSliceBegin(pp, gp);
    mp->departed = nullptr;
    setCurrentG(mp, gp);
    gp->fiber.enter();
    Transfer from = jumpContext(gp->context, mp);
    Fiber::entered(mp->departed->fiber);
    holdsHome = mp->departure == Departure::Borrow;
    if (GORT_UNLIKELY(sched.tracing) && !holdsHome && getp() != nullptr) traceSliceEnd(currentProcessor());
    gp = receive(mp, from);
  }
}

GORT_NOINLINE void schedule(Machine* mp) {
  // Tracebacks from timer callbacks end here, and do not wander into callers that keep no frame pointer.
  auto* link = static_cast<void* volatile*>(__builtin_frame_address(0));
  void* callers = *link;
  *link = nullptr;
  if (mp->nextp != nullptr) acquirep(mp, std::exchange(mp->nextp, nullptr));
  scheduleLoop(mp);
  *link = callers;
}

}  // namespace gort
