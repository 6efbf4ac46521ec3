#include "sched/deadlock.h"

#include "sched/host.h"
#include "sched/idle.h"
#include "sched/simulation.h"
#include "sched/upcalls.h"

namespace gort {
namespace {

// A waker queues its goroutine before it stops counting as one, so the wakers are read first. Likewise a poller
// becomes an external waker before it stops being the poller.
bool nothingCanRun() {
  if (sched.hosts == 0 || sched.stopping || sched.seekers.idleProcs() != procCount()) return false;
  return !netpollAnyWaiters() && sched.externalWakers.load() == 0 && sched.runq.empty() && !anyLocalWork() &&
         !timersPending();
}

void concludeDead() {
  if (userGoroutineCount() == 0) return releaseHostsWhenEmpty();
  if (!hasOption(GORT_DETECT_DEADLOCK) || anyHostLeaving()) return;
  sched.stopping = true;
  sched.lock.unlock();
  fatal("all goroutines are asleep - deadlock!");
}

}  // namespace

void checkdead() {
  bool polling = sched.pollUntil.load() != 0;
  if (!nothingCanRun()) return;
  // A poller may hold goroutines that it has not queued yet, so it decides.
  if (!polling && sched.pollUntil.load() == 0) return concludeDead();
  if (hasOption(GORT_DETECT_DEADLOCK) || userGoroutineCount() == 0) netpollBreak();
}

void checkdeadAsPoller() {
  if (nothingCanRun()) concludeDead();
}

void addExternalWakers(int32_t delta) {
  if (sched.externalWakers.fetch_add(delta) + delta != 0 || sched.seekers.idleProcs() != procCount()) return;
  LockGuard guard(sched.lock);
  checkdead();
}

}  // namespace gort
