#include "sched/host.h"

#include <utility>

#include "sched/findrunnable.h"
#include "sched/idle.h"
#include "sched/lock_thread.h"
#include "sched/schedule.h"
#include "sched/upcalls.h"
#include "sched/world.h"

namespace gort {
namespace {

struct Call {
  void (*fn)(void*);
  void* arg;
};

Machine* lendThread(const char* function, Nanos until, bool stepping) {
  requireStarted(function);
  if (getm() != nullptr) misuse(function, "the calling thread already belongs to the runtime");
  Machine* mp = newLentMachine();
  // Only frames that the scheduler calls are walked, so its own entry bounds them.
  constexpr uintptr_t kAssumedDepth = uintptr_t{128} << 10;
  auto top = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  mp->threadStack = {top - kAssumedDepth, top};
  mp->stepping = stepping;
  mp->leaveAt = until;
  mp->viaG0 = stepping || until != kNever;
  attachThread(mp);
  return mp;
}

void takeThreadBack(Machine* mp) {
  if (getp() != nullptr) handoffp(releasep());
  detachThread(mp);
  freeMachine(mp);
}

void countHosts(int32_t delta) {
  LockGuard guard(sched.lock);
  sched.hosts += delta;
}

// Under sched.lock.
void askToLeave(Machine* mp) {
  mp->mustLeave.store(true);
  interruptIdleM(mp);
  if (std::exchange(mp->awaitsRelease, false)) mp->park.wake();
  if (sched.pollUntil.load() != 0) netpollBreak();
  for (Processor* pp : processors()) {
    if (pp->m.load() == mp) preemptP(pp);
  }
}

// A thread whose wired goroutine has ended runs no other, but its caller still waits.
void waitUntilReleased(Machine* mp) {
  mp->abandoned = false;
  for (;;) {
    {
      LockGuard guard(sched.lock);
      if (shouldLeave(mp)) return;
      mp->awaitsRelease = true;
    }
    mp->park.sleepUntil(mp->leaveAt);
  }
}

void serve(Machine* mp) {
  countHosts(1);
  schedule(mp);
  if (mp->abandoned) waitUntilReleased(mp);
  countHosts(-1);
  takeThreadBack(mp);
}

}  // namespace

void hostRun(void (*fn)(void*), void* arg, Creator creator) {
  Machine* mp = lendThread("gort_run", kNever, false);
  Call call{fn, arg};
  auto begin = [](void* args) {
    unlockOSThread();
    Call* call = static_cast<Call*>(args);
    call->fn(call->arg);
  };
  G* gp = newG(begin, &call, sizeof call, 0, creator);
  if (!sched.ranMain.exchange(true)) gp->goid = 1;
  gp->gopc = 0;
  extraOf(gp)->host = mp;
  // It is wired only until it begins.
  mp->lockCount = 1;
  passThreadLock(mp, gp);
  if (tryAcquireIdleP(mp)) {
    gp->status.store(GStatus::Runnable, std::memory_order_release);
    mp->successor = gp;
  } else {
    launchG(gp);
  }
  serve(mp);
}

void hostSchedule(Nanos until) {
  Machine* mp = lendThread("gort_schedule", until, false);
  mp->leavesWhenEmpty = true;
  tryAcquireIdleP(mp);
  serve(mp);
}

G* hostFindrunnable(Nanos until) {
  Machine* mp = lendThread("gort_findrunnable", until, true);
  tryAcquireIdleP(mp);
  G* gp = findrunnable(mp);
  if (gp == nullptr) takeThreadBack(mp);
  if (gp != nullptr) mp->successor = gp;
  return gp;
}

void hostExecute(G* gp) {
  Machine* mp = currentMachine();
  if (mp == nullptr || !mp->stepping || gp == nullptr || std::exchange(mp->successor, nullptr) != gp) {
    misuse("gort_execute", "its argument must be what gort_findrunnable has just returned on this thread");
  }
  execute(mp, gp);
  takeThreadBack(mp);
}

void releaseHost(Machine* host) {
  LockGuard guard(sched.lock);
  askToLeave(host);
}

void releaseHostsWhenEmpty() {
  forEachMachine([](Machine* mp) {
    if (mp->tid.load() != 0 && mp->leavesWhenEmpty) askToLeave(mp);
  });
}

bool anyHostLeaving() {
  bool leaving = false;
  forEachMachine([&](const Machine* mp) {
    leaving |= mp->tid.load() != 0 && mp->lent && (mp->mustLeave.load() || mp->leaveAt != kNever);
  });
  return leaving;
}

}  // namespace gort
