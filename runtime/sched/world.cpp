#include "sched/world.h"

#include <utility>

#include "os/clock.h"
#include "sched/idle.h"
#include "sched/stopping.h"
#include "sched/syscall.h"
#include "sched/timeline.h"

namespace gort {
namespace {

// Most pauses are shorter than a sleep and a wake-up, so both sides spin this long first.
constexpr Nanos kSpin = 40 * kMicrosecond;

std::atomic<bool> taken{false};
std::atomic<int32_t> stillRunning{0};
os::Note allStopped;
const char* stopReason;

bool spinUntilWoken(const os::Note& note, Nanos duration) {
  if (procCount() > sched.cpus) return note.woken();
  for (Nanos until = os::realNanotime() + duration; !note.woken(); cpuRelax()) {
    if (os::realNanotime() >= until) return false;
  }
  return true;
}

void urgeOthers(const Processor* self) {
  for (Processor* pp : processors()) {
    if (pp == self || pp->status.load(std::memory_order_relaxed) != PStatus::Running) continue;
    if (retakeFromCall(pp)) {
      LockGuard guard(sched.lock);
      pidleput(pp);
    } else {
      preemptP(pp);
    }
  }
}

// `self` is the caller's P, or null.
void stopOthers(const Processor* self) {
  {
    LockGuard guard(sched.lock);
    sched.stopping = true;
    stillRunning.store(procCount() - static_cast<int32_t>(sched.idlePs.size()) - (self != nullptr ? 1 : 0));
    for (Processor* pp : processors()) {
      if (pp != self) pp->attention.fetch_or(kAttendStop | kAttendPreempt);
    }
    if (stillRunning.load() == 0) return;
  }
  // A goroutine that allocates or synchronises stops by itself sooner than a signal would reach it.
  constexpr Nanos kGrace = 2 * kMicrosecond;
  constexpr Nanos kRetry = 100 * kMicrosecond;
  if (!spinUntilWoken(allStopped, kGrace)) {
    urgeOthers(self);
    spinUntilWoken(allStopped, kSpin);
  }
  while (!allStopped.woken()) {
    // At shutdown sysmon has gone, but a P may be waiting for a thread that it was to start.
    if (self == nullptr) startRequestedThreads();
    urgeOthers(self);
    if (allStopped.sleepUntil(os::realNanotime() + kRetry)) return;
  }
  allStopped.sleep();
}

}  // namespace

bool worldIsStopping() { return taken.load(); }

void noteStopped() {
  if (stillRunning.fetch_sub(1) == 1) allStopped.wake();
}

void gcstopm(Machine* mp) {
  Processor* pp = releasep();
  {
    LockGuard guard(sched.lock);
    if (!sched.stopping) return acquirep(mp, pp);
    if (sched.exiting.load()) return pidleput(pp);
    pp->m.store(mp, std::memory_order_relaxed);
    pp->status.store(PStatus::GcStop, std::memory_order_relaxed);
    mp->nextp = pp;
    noteStopped();
  }
  spinUntilWoken(mp->park, kSpin);
  mp->park.sleep();
  if (mp->nextp != nullptr) acquirep(mp, std::exchange(mp->nextp, nullptr));
}

bool tryStopTheWorld(const char* reason) {
  if (taken.exchange(true)) return false;
  Processor* self = currentProcessor();
  getm()->noPreempt++;
  stopReason = reason;
  traceSpanBegin(self);
  stopOthers(self);
  return true;
}

void stopTheWorld(const char* reason) {
  while (!tryStopTheWorld(reason)) gosched();
}

void startTheWorld() {
  Stack<Machine, &Machine::idleNext> stopped;
  if (Processor* self = currentProcessor()) traceSpanEnd(self, stopReason);
  {
    LockGuard guard(sched.lock);
    sched.stopping = false;
    for (Processor* pp : processors()) {
      pp->attention.fetch_and(~(kAttendStop | kAttendPreempt));
      if (pp->status.load(std::memory_order_relaxed) != PStatus::GcStop) continue;
      pp->status.store(PStatus::Running, std::memory_order_relaxed);
      stopped.push(pp->m.load(std::memory_order_relaxed));
    }
    taken.store(false);
  }
  getm()->noPreempt--;
  while (Machine* mp = stopped.pop()) mp->park.wake();
  // Wake-ups were refused meanwhile.
  if (sched.seekers.idleProcs() != 0 && (!sched.runq.empty() || anyLocalWork() || needsPoller())) wakep();
}

void freezeTheWorld() {
  constexpr int kAttempts = 20;
  constexpr timespec kPause{0, 100 * kMicrosecond};
  // An attempt counts once its signals have arrived, which on a loaded machine takes some of the kernel's time slices.
  const Nanos giveUp = os::realNanotime() + kSecond / 2;
  for (int attempt = 0; attempt < kAttempts && os::realNanotime() < giveUp;) {
    bool running = false, undelivered = false;
    for (Processor* pp : processors()) {
      if (pp == getp()) continue;
      const Machine* mp = pp->m.load();
      undelivered |= mp != nullptr && mp->signalPending.load();
      pp->attention.fetch_or(kAttendFreeze);
      preemptP(pp);
      mp = pp->m.load();
      running |=
          mp != nullptr && pp->caller.load() == nullptr && __atomic_load_n(&mp->curg, __ATOMIC_RELAXED) != nullptr;
    }
    if (!running) return;
    if (!undelivered) attempt++;
    nanosleep(&kPause, nullptr);
  }
}

void stopForShutdown() {
  for (Backoff backoff; taken.exchange(true);) backoff.wait();
  sched.lock.lock();
  sched.exiting.store(true);
  sched.lock.unlock();
  stopOthers(nullptr);
  taken.store(false);
}

}  // namespace gort
