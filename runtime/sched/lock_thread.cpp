#include "sched/lock_thread.h"

#include <utility>

#include "sched/deadlock.h"
#include "sched/idle.h"
#include "sched/local_queue.h"
#include "sched/upcalls.h"

namespace gort {
namespace {

void unwire(Machine* mp) {
  G* gp = std::exchange(mp->lockedg, nullptr);
  gp->flags &= ~kGLocked;
  gp->extra->lockedm = nullptr;
  mp->viaG0 = mp->stepping || mp->leaveAt != kNever || mp->mustLeave.load();
}

void wire(Machine* mp, G* gp) {
  extraOf(gp)->lockedm = mp;
  gp->flags |= kGLocked;
  mp->lockedg = gp;
  mp->viaG0 = true;
}

}  // namespace

void lockOSThread() {
  Machine* mp = currentMachine();
  if (mp->stepping) misuse("gort_lock_thread", "a thread that is lent for one step cannot be kept");
  if (mp->lockCount++ == 0) wire(mp, mp->curg);
}

void unlockOSThread() {
  Machine* mp = currentMachine();
  if (mp->lockCount != 0 && --mp->lockCount == 0) unwire(mp);
}

void passThreadLock(Machine* mp, G* gp) {
  if (mp->lockedg != nullptr) unwire(mp);
  wire(mp, gp);
}

G* stoplockedm(Machine* mp) {
  if (Processor* pp = currentProcessor()) {
    // Its goroutine may be next anyway: a coroutine's partner, or one whose park was called off.
    if (!pp->attends(kAttendStop | kAttendPreempt) && pp->runq.stealNext(mp->lockedg)) return mp->lockedg;
    mp->owesWake = false;
    handoffp(releasep());
  }
  for (;;) {
    mp->park.sleep();
    LockGuard guard(sched.lock);
    if (mp->nextp != nullptr) break;
    if (sched.exiting.load()) return nullptr;
  }
  acquirep(mp, std::exchange(mp->nextp, nullptr));
  return mp->lockedg;
}

void startlockedm(G* gp) {
  Machine* owner = gp->extra->lockedm;
  Processor* pp = releasep();
  // Under the lock, so that at shutdown the owner either gets the P or is known not to wait for it.
  LockGuard guard(sched.lock);
  if (sched.exiting.load()) return pidleput(pp);
  owner->nextp = pp;
  owner->park.wake();
}

void abandonLockedThread(Machine* mp) {
  unwire(mp);
  mp->lockCount = 0;
  mp->abandoned = true;
}

}  // namespace gort
