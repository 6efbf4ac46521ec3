#include "sched/sysmon.h"

#include <algorithm>
#include <utility>

#include "base/env.h"
#include "base/intended_race.h"
#include "os/clock.h"
#include "sched/idle.h"
#include "sched/procs.h"
#include "sched/schedtrace.h"
#include "sched/simulation.h"
#include "sched/syscall.h"
#include "sched/timeline.h"
#include "sched/upcalls.h"
#include "sched/world.h"

namespace gort {
namespace {

constexpr Nanos kShortestTick = 20 * kMicrosecond;
constexpr Nanos kHurriedTick = 160 * kMicrosecond;
constexpr Nanos kLongestTick = 2500 * kMicrosecond;
constexpr Nanos kTimeSlice = 10 * kMillisecond;
constexpr Nanos kHomeTurn = 50 * kMicrosecond;
constexpr Nanos kPollNeglect = 10 * kMillisecond;
constexpr Nanos kTimerOverdue = kMillisecond;
constexpr Nanos kHousekeepingPeriod = kSecond;
// In a simulation a hand-off would make the run depend on how long a call took, so only real waits get one.
constexpr Nanos kSimulatedCall = 200 * kMillisecond;

struct Monitor {
  Mutex lock{LockRank::Sysmon};  // Held for a round.
  os::Note note;
  std::atomic<bool> hurried{true};
  bool resting GORT_GUARDED_BY(sched.lock) = false;
  bool sawBusy GORT_GUARDED_BY(sched.lock) = true;
  Nanos tick = kShortestTick;
  bool wantsSecondLook = false;  // A P or a home is wanted, and it is too soon to tell whether its holder will stay.
  bool secondLook = false;
  Nanos lastPoll = 0;
  Nanos nextHousekeeping = 0;
  Nanos nextTrace = 0;
  Nanos tracePeriod = 0;
  uint64_t switchesAtTrim = 0;
  bool poolNeedsTrim = false;
} monitor;

// How long `value` has been what it is.
Nanos unchangedFor(uint64_t value, uint64_t& seen, Nanos& since, Nanos now) {
  if (std::exchange(seen, value) != value || since == 0) since = now;
  return now - since;
}

// A P in a blocking call is wanted if it has work or no other is free. Otherwise it is taken late, to let this thread
// rest.
bool retakeIfBlocked(Processor* pp, Nanos now) {
  Nanos blocked = unchangedFor(pp->syscalltick.read(), pp->seen.syscalltick, pp->seen.callSince, now);
  if (pp->caller.load(std::memory_order_relaxed) == nullptr) return false;
  bool wanted = !pp->runq.empty() || sched.seekers.idleProcs() + sched.seekers.spinners() == 0;
  if (blocked < (sched.simulating ? kSimulatedCall : wanted ? kShortestTick : kTimeSlice)) {
    monitor.wantsSecondLook |= wanted;
    return false;
  }
  if (!retakeFromCall(pp)) return false;
  sched.handoffs.fetch_add(1, std::memory_order_relaxed);
  traceInstant(pp, "hand-off");
  handoffp(pp);
  return wanted;
}

// The goroutine may end at any moment, but descriptors and homes stay mapped.
const Home* occupiedHome(const Processor* pp) {
  const Machine* mp = pp->m.load(std::memory_order_relaxed);
  const G* gp = mp != nullptr ? __atomic_load_n(&mp->curg, __ATOMIC_RELAXED) : nullptr;
  return gp != nullptr ? __atomic_load_n(&gp->home, __ATOMIC_RELAXED) : nullptr;
}

// True if the next round should come soon.
bool preemptIfOverdue(Processor* pp, Nanos now) {
  Nanos slice = unchangedFor(pp->schedtick.read(), pp->seen.schedtick, pp->seen.sliceSince, now);
  Nanos turn = unchangedFor(pp->switches.read(), pp->seen.switches, pp->seen.turnSince, now);
  if (sched.simulating) {
    checkSimulationProgress(pp, now);
    return false;
  }
  // A stale answer only makes a preemption come early or a round late.
  IntendedRace race;
  const Home* home = occupiedHome(pp);
  bool homeWanted = home != nullptr && home->lock.isWanted();
  if (homeWanted && home->urgent.load(std::memory_order_relaxed)) {
    if (turn >= kHomeTurn) preemptP(pp);
    monitor.wantsSecondLook |= turn < kHomeTurn;
    // Quick rounds take processor time, which only a program with an idle P can spare.
    return turn < kTimeSlice && sched.seekers.idleProcs() != 0;
  }
  bool nobodyFree = sched.seekers.idleProcs() == 0 || hasOption(GORT_HOST_THREADS);
  bool timerLate = nobodyFree && now - kTimerOverdue >= pp->timerWhen.load(std::memory_order_relaxed);
  // Unlike Go, it leaves a goroutine alone when nothing else wants to run.
  bool contended = homeWanted || !pp->runq.empty() || !sched.runq.empty() || pp->attends(kAttendGc);
  if (!timerLate && !(contended && slice >= kTimeSlice) && !pp->attends(kAttendPreempt)) return false;
  // The last request found the goroutine in code that cannot be interrupted.
  if (pp->attends(kAttendPreempt) && slice < 10 * kTimeSlice) monitor.tick = std::min(monitor.tick, kHurriedTick);
  preemptP(pp);
  return false;
}

void pollNeglectedNetwork(Nanos now) {
  if (sched.polled.exchange(false, std::memory_order_relaxed) || sched.pollUntil.load() != 0) monitor.lastPoll = now;
  if (now - monitor.lastPoll < kPollNeglect || !netpollAnyWaiters()) return;
  monitor.lastPoll = now;
  addExternalWakers(1);
  GList ready;
  netpoll(0, ready);
  goreadyAll(ready);
  addExternalWakers(-1);
}

// A busy P trims its own stacks. Idle ones are borrowed, all at once since the list is last in, first out.
void trimStacks() {
  Vector<Processor*> borrowed;
  for (Processor* pp : processors()) pp->attention.fetch_or(kAttendTrim);
  sched.lock.lock();
  while (Processor* pp = pidleget()) borrowed.push(pp);
  sched.lock.unlock();
  while (!borrowed.empty()) {
    Processor* pp = borrowed.pop();
    pp->attention.fetch_and(~kAttendTrim);
    trimHousing(pp);
    handoffp(pp);
  }
  borrowed.release();
}

// True while there is more to do.
bool keepHouse(Nanos now) {
  uint64_t switches = 0;
  for (const Processor* pp : processors()) switches += pp->switches.read();
  bool ran = switches != monitor.switchesAtTrim;
  if (now >= monitor.nextHousekeeping) {
    monitor.nextHousekeeping = now + kHousekeepingPeriod;
    monitor.switchesAtTrim = switches;
    if (ran && !sched.simulating) trimStacks();
    monitor.poolNeedsTrim = trimHomePool();
    updateDefaultProcCount();
    ran = false;
  }
  return ran || monitor.poolNeedsTrim;
}

// True if every P has been idle for a whole round, in which case noteProcessorBusy will wake this thread.
bool beginRest() {
  LockGuard guard(sched.lock);
  bool allIdle = sched.seekers.idleProcs() == procCount();
  monitor.resting = !std::exchange(monitor.sawBusy, !allIdle) && allIdle && !hasOption(GORT_HOST_THREADS);
  return monitor.resting;
}

}  // namespace

void initSysmon() {
  new (&monitor) Monitor;
  monitor.lastPoll = os::realNanotime();
  monitor.nextHousekeeping = monitor.lastPoll + kHousekeepingPeriod;
  monitor.tracePeriod = std::max<int64_t>(godebugInteger("schedtrace"), 0) * kMillisecond;
  monitor.nextTrace = monitor.tracePeriod != 0 ? 0 : kNever;
  monitor.tick = kHurriedTick;
}

Nanos sysmonRound() {
  LockGuard guard(monitor.lock);
  Nanos now = os::realNanotime();
  if (!monitor.secondLook) monitor.tick = std::min(monitor.tick + monitor.tick / 2, kLongestTick);
  if (monitor.hurried.load(std::memory_order_relaxed) && monitor.tick > 2 * kHurriedTick) {
    monitor.hurried.store(false, std::memory_order_relaxed);
  }
  for (Processor* pp : processors()) {
    if (pp->status.load(std::memory_order_relaxed) != PStatus::Running) continue;
    if (retakeIfBlocked(pp, now) || preemptIfOverdue(pp, now)) monitor.tick = kShortestTick;
  }
  Nanos next = kNever;
  if (!sched.simulating) {
    pollNeglectedNetwork(now);
    if (now - kTimerOverdue >= nextTimerWhen()) wakep();
    next = gcSysmon(now);
  }
  if (keepHouse(now)) next = std::min(next, monitor.nextHousekeeping);
  if (now >= monitor.nextTrace) {
    schedtrace(godebugInteger("scheddetail") != 0);
    monitor.nextTrace = now + monitor.tracePeriod;
  }
  next = std::min(next, monitor.nextTrace);
  monitor.secondLook = std::exchange(monitor.wantsSecondLook, false) && !monitor.secondLook && !sched.simulating;
  return beginRest() ? next : std::min(next, now + (monitor.secondLook ? kShortestTick : monitor.tick));
}

void sysmon() {
  while (!sched.exiting.load()) {
    startRequestedThreads();
    bool wasHurried = monitor.hurried.load(std::memory_order_relaxed);
    if (monitor.note.sleepUntil(sysmonRound()) && !wasHurried && monitor.hurried.load(std::memory_order_relaxed)) {
      LockGuard guard(monitor.lock);
      monitor.tick = kShortestTick;
    }
  }
}

void wakeSysmon() { monitor.note.wake(); }

void hurrySysmon() {
  if (!monitor.hurried.load(std::memory_order_relaxed) && !monitor.hurried.exchange(true)) wakeSysmon();
}

void noteProcessorBusy() {
  monitor.sawBusy = true;
  if (std::exchange(monitor.resting, false)) wakeSysmon();
}

}  // namespace gort
