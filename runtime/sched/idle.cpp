#include "sched/idle.h"

#include <algorithm>
#include <utility>

#include "os/clock.h"
#include "sched/deadlock.h"
#include "sched/stopping.h"
#include "sched/sysmon.h"
#include "sched/upcalls.h"

namespace gort {
namespace {

void removeIdleM(Machine* mp) GORT_REQUIRES(sched.lock) {
  sched.idleMs.remove(mp);
  sched.idleMCount--;
  mp->idle = false;
}

// Runs an idle P on some thread. That thread is already counted as spinning.
void startm() {
  sched.lock.lock();
  Machine* mp = sched.idleMs.front();
  bool threadAvailable = mp != nullptr || !hasOption(GORT_HOST_THREADS);
  Processor* pp = threadAvailable ? pidleget() : nullptr;
  if (pp == nullptr) {
    // Under the lock, so that whoever next idles a P sees no spinner that it could rely on.
    sched.seekers.removeSpinner();
    sched.lock.unlock();
    if (!threadAvailable && sched.pollUntil.load() != 0) netpollBreak();
    return;
  }
  if (mp != nullptr) {
    removeIdleM(mp);
    mp->nextp = pp;
    mp->spinning = true;
  }
  sched.lock.unlock();
  sched.wakeups.fetch_add(1, std::memory_order_relaxed);
  mp != nullptr ? mp->park.wake() : newm(pp);
}

}  // namespace

void pidleput(Processor* pp) {
  pp->m.store(nullptr, std::memory_order_relaxed);
  pp->status.store(PStatus::Idle, std::memory_order_relaxed);
  sched.idlePs.push(pp);
  sched.seekers.setIdleProcs(static_cast<int32_t>(sched.idlePs.size()));
  if (sched.stopping) noteStopped();
}

Processor* pidleget() {
  if (sched.stopping || sched.idlePs.empty()) return nullptr;
  Processor* pp = sched.idlePs.pop();
  sched.seekers.setIdleProcs(static_cast<int32_t>(sched.idlePs.size()));
  pp->status.store(PStatus::Running, std::memory_order_relaxed);
  pp->schedtick.add();
  noteProcessorBusy();
  return pp;
}

bool tryAcquireIdleP(Machine* mp) {
  LockGuard guard(sched.lock);
  Processor* pp = pidleget();
  if (pp != nullptr) acquirep(mp, pp);
  return pp != nullptr;
}

void handoffp(Processor* pp) {
  bool hasWork = !pp->runq.empty() || pp->attends(kAttendGc);
  {
    LockGuard guard(sched.lock);
    pidleput(pp);
    if (!hasWork) checkdead();
  }
  if (hasWork) {
    sched.seekers.addSpinner();
    return startm();
  }
  std::atomic_thread_fence(std::memory_order_seq_cst);
  if (!sched.runq.empty() || anyLocalWork() || needsPoller()) wakep();
}

void stopm(Machine* mp) {
  {
    LockGuard guard(sched.lock);
    if (shouldLeave(mp)) return;
    // With no threads of our own, wakep may have found none to wake since this one last looked.
    if (hasOption(GORT_HOST_THREADS) && hasOrphanedWork()) {
      if (Processor* pp = pidleget()) return acquirep(mp, pp);
    }
    sched.idleMs.pushFront(mp);
    sched.idleMCount++;
    mp->idle = true;
    checkdead();
  }
  if (!mp->park.sleepUntil(sched.simulating ? kNever : mp->leaveAt)) {
    sched.lock.lock();
    interruptIdleM(mp);
    sched.lock.unlock();
    mp->park.sleep();
  }
  if (mp->nextp != nullptr) acquirep(mp, std::exchange(mp->nextp, nullptr));
}

void interruptIdleM(Machine* mp) {
  if (!mp->idle) return;
  removeIdleM(mp);
  mp->park.wake();
}

void wakep() {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  if (sched.seekers.tryAddFirstSpinner()) startm();
}

void announceWorkSlow() {
  // Between goroutines, this thread is about to look for work itself.
  if (Machine* mp = currentMachine(); getp() != nullptr && mp->curg == nullptr) {
    mp->owesWake = true;
  } else {
    wakep();
  }
}

void wakeNetPoller(Nanos when) {
  Nanos until = sched.pollUntil.load();
  if (until > when) return netpollBreak();
  if (until != 0) return;
  getp() != nullptr ? announceWork() : wakep();
}

Nanos nextTimerWhen() {
  Nanos earliest = kNever;
  for (const Processor* pp : processors()) earliest = std::min(earliest, pp->timerWhen.load());
  return earliest;
}

bool needsPoller() { return sched.pollUntil.load() == 0 && (nextTimerWhen() != kNever || netpollAnyWaiters()); }

bool anyLocalWork() {
  auto all = processors();
  return std::any_of(all.begin(), all.end(), [](const Processor* pp) { return !pp->runq.empty(); });
}

bool hasOrphanedWork() {
  auto all = processors();
  return !sched.runq.empty() || std::any_of(all.begin(), all.end(), [](const Processor* pp) {
    return pp->status.load(std::memory_order_relaxed) == PStatus::Idle && !pp->runq.empty();
  });
}

bool shouldLeave(const Machine* mp) {
  if (sched.exiting.load() || mp->abandoned) return true;
  return mp->lent && (mp->mustLeave.load() || (mp->leaveAt != kNever && os::nanotime() >= mp->leaveAt));
}

}  // namespace gort
