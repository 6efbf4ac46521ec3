#include <gort/goroutine.h>

#include <algorithm>
#include <cstring>

#include "exports/options.h"
#include "sched/coro.h"
#include "sched/lock_thread.h"
#include "sched/newproc.h"
#include "sched/state.h"
#include "sched/task.h"

using namespace gort;

gort_goroutine* gort_self(void) { return getg(); }

uint64_t gort_goid(const gort_goroutine* goroutine) { return static_cast<const G*>(goroutine)->goid; }

void** gort_inherited(void) {
  G* gp = getg();
  if (gp == nullptr) misuseOffGoroutine(__func__);
  return &gp->inherited;
}

void gort_newproc(void (*fn)(void*), const void* args, size_t size) {
  if (GORT_UNLIKELY(size > mostArgumentBytes(sched.options.stack_size) || fn == nullptr)) {
    requireStarted(__func__);
    misuse(__func__, fn == nullptr ? "the function must not be null" : "the arguments must fit in half a stack");
  }
  newproc(fn, args, size, GORT_CREATOR());
  syncPoint();
}

gort_status gort_spawn(void (*fn)(void*), const void* args, size_t size, const gort_spawn_options* options,
                       gort_task** task) {
  requireStarted(__func__);
  if (fn == nullptr) misuse(__func__, "the function must not be null");
  gort_spawn_options given = readOptions(__func__, options);
  size_t stackSize = given.stack_size != 0 ? given.stack_size : sched.options.stack_size;
  if (stackSize > size_t{1} << kLargestHomeClass || size > mostArgumentBytes(size_t{1} << homeClassFor(stackSize))) {
    return GORT_INVALID;
  }
  uint8_t flags = (given.flags & GORT_SPAWN_SYSTEM) != 0 ? kGSystem : 0;
  if ((given.flags & GORT_SPAWN_PRIVATE) != 0 || given.stack_size != 0) flags |= kGNeverShares;
  G* gp = newG(fn, args, size, flags, GORT_CREATOR());
  if (homeClassFor(stackSize) != homeClassFor(sched.options.stack_size))
    extraOf(gp)->homeClass = homeClassFor(stackSize);
  if (task != nullptr) *task = extraOf(gp)->task = newTask();
  launchG(gp);
  return GORT_OK;
}

void gort_join(gort_task* task) {
  if (task == nullptr) misuse(__func__, "the task must not be null");
  if (getp() != nullptr) {
    const G* gp = requireGoroutine(__func__);
    if (gp->extra != nullptr && gp->extra->task == task) misuse(__func__, "a goroutine must not join itself");
  }
  joinTask(task);
}

void gort_detach(gort_task* task) {
  if (task != nullptr) dropTask(task);
}

void gort_exit_goroutine(void) {
  requireGoroutine(__func__);
  goexit();
}

void gort_yield(void) {
  requireGoroutine(__func__);
  gosched();
}

void gort_safepoint(void) { syncPoint(); }

void gort_park(bool (*commit)(gort_goroutine*, void*), void* arg, gort_wait_reason reason) {
  struct Commit {
    bool (*call)(gort_goroutine*, void*);
  };
  G* gp = requireGoroutine(__func__);
  gp->waitSpaceAs<Commit>()->call = commit;
  ParkCommit forward = [](G* parked, void* arg) { return parked->waitSpaceAs<Commit>()->call(parked, arg); };
  gopark(commit != nullptr ? forward : nullptr, arg, reason);
}

void gort_ready(gort_goroutine* goroutine) {
  auto* gp = static_cast<G*>(goroutine);
  if (gp == nullptr || gp->status.load(std::memory_order_acquire) != GStatus::Waiting) {
    misuse(__func__, "the goroutine must be parked, and be readied once for each park");
  }
  goready(gp);
}

void gort_lock_thread(void) {
  requireGoroutine(__func__);
  lockOSThread();
}

void gort_unlock_thread(void) {
  requireGoroutine(__func__);
  unlockOSThread();
}

int32_t gort_proc_pin(void) {
  const P* pp = getp();
  if (GORT_UNLIKELY(pp == nullptr)) misuseOffGoroutine(__func__);
  getm()->noPreempt++;
  return pp->id;
}

void gort_proc_unpin(void) {
  M* mp = getm();
  if (GORT_UNLIKELY(mp == nullptr || mp->noPreempt == 0)) misuse(__func__, "it must follow gort_proc_pin");
  mp->noPreempt--;
  preemptPoint();
}

void gort_newcoro(gort_coro* coro, void (*fn)(void*), void* arg) {
  requireGoroutine(__func__);
  newcoro(coro, fn, arg, GORT_CREATOR());
}
