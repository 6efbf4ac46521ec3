#include "sched/findrunnable.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "os/clock.h"
#include "sched/deadlock.h"
#include "sched/idle.h"
#include "sched/local_queue.h"
#include "sched/simulation.h"
#include "sched/steal.h"
#include "sched/stopping.h"
#include "sched/upcalls.h"

namespace gort {
namespace {

constexpr int kStealRounds = 4;
// A thread spins about as long as sleeping and waking would cost, and only while that has been paying off.
constexpr Nanos kLongestSpin = 16 * kMicrosecond;
constexpr Nanos kShortestNap = 20 * kMicrosecond;
constexpr Nanos kLongestNap = 80 * kMicrosecond;

bool runDueTimers(Processor* pp) {
  Nanos when = pp->timerWhen.load(std::memory_order_relaxed);
  if (when == kNever) return false;
  Nanos now = os::nanotime();
  if (now < when) return false;
  checkTimers(pp, now);
  return true;
}

// Timers of Ps that are idle, or busy with a long goroutine.
bool stealTimers(const Processor* self) {
  Nanos when = nextTimerWhen();
  if (when == kNever) return false;
  Nanos now = os::nanotime();
  if (now < when) return false;
  for (Processor* pp : processors()) {
    if (pp->timerWhen.load(std::memory_order_relaxed) <= now) checkTimers(pp, now);
    if (!self->runq.empty()) break;
  }
  return true;
}

void attend(Processor* pp) {
  uint32_t bits = pp->attention.load(std::memory_order_relaxed);
  if (GORT_LIKELY(bits == 0)) return;
  while ((bits & kAttendFreeze) != 0) pause();
  if ((bits & (kAttendPreempt | kAttendTrim)) != 0) pp->attention.fetch_and(~(kAttendPreempt | kAttendTrim));
  if ((bits & kAttendPreempt) != 0) pp->schedtick.add();
  if ((bits & kAttendTrim) != 0) trimHousing(pp);
  if ((bits & kAttendGc) != 0) gcRunWorker(pp, false);
}

G* pollNetwork(Processor* pp) {
  if (sched.pollUntil.load(std::memory_order_relaxed) != 0 || !netpollAnyWaiters()) return nullptr;
  GList ready;
  netpoll(0, ready);
  if (!sched.polled.load(std::memory_order_relaxed)) sched.polled.store(true, std::memory_order_relaxed);
  goreadyAll(ready);
  return runqget(pp);
}

void startSpinning(Machine* mp) {
  if (!std::exchange(mp->spinning, true)) sched.seekers.addSpinner();
}

bool stopSpinning(Machine* mp) {
  if (!std::exchange(mp->spinning, false)) return false;
  sched.seekers.removeSpinner();
  return true;
}

// Half of the busy Ps' number may spin, and none if no other P is busy.
bool maySpin(const Machine* mp) {
  return mp->spinning || 2 * sched.seekers.spinners() < procCount() - sched.seekers.idleProcs();
}

StealResult spinForWork(Machine* mp, Processor* pp) {
  startSpinning(mp);
  bool alone = sched.seekers.idleProcs() + sched.seekers.spinners() >= procCount() || sched.cpus == 1;
  Nanos giveUp = alone ? 0 : os::realNanotime() + mp->spinBudget;
  bool sawWork = false;
  for (int round = 1; !pp->attends(kAttendStop); round++) {
    if (stealTimers(pp) || !sched.runq.empty()) {
      if (G* gp = runqget(pp)) return {gp};
    }
    StealResult result = stealWork(pp);
    if (result.gp != nullptr) {
      mp->spinBudget = kLongestSpin;
      return result;
    }
    sawWork |= result.sawWork;
    if (round >= kStealRounds && (sawWork || giveUp == 0 || os::realNanotime() >= giveUp)) break;
    if (round >= kStealRounds) cpuRelax();
  }
  mp->spinBudget /= 2;
  return {nullptr, sawWork};
}

// The thread has found a goroutine, so somebody else must take over whatever it was looking after.
void passOnDuties(Machine* mp, const Processor* pp) {
  bool owed = std::exchange(mp->owesWake, false);
  bool wasSpinning = stopSpinning(mp);
  if ((!owed && !wasSpinning) || sched.seekers.idleProcs() == 0) return;
  if (wasSpinning && hasOrphanedWork()) return wakep();
  bool queued = wasSpinning ? anyLocalWork() : !pp->runq.empty();
  if ((queued || needsPoller()) && sched.seekers.unattended()) wakep();
}

uint64_t totalSwitches() {
  uint64_t total = 0;
  for (const Processor* pp : processors()) total += pp->switches.read();
  return total;
}

bool resumeSpinning(Machine* mp) {
  if (!tryAcquireIdleP(mp)) return false;
  startSpinning(mp);
  return true;
}

// Serves as the watcher of sched/idle.h for as long as goroutines keep switching. True if it has taken a P.
bool watch(Machine* mp) {
  bool found = false;
  uint64_t switches = totalSwitches();
  for (Nanos nap = kShortestNap; !found && !shouldLeave(mp); nap = std::min(2 * nap, kLongestNap)) {
    mp->park.sleepUntil(os::realNanotime() + nap);
    if (sched.seekers.idleProcs() == 0) break;
    found = !sched.runq.empty() || anyGoroutineLeftWaiting();
    if (!found && needsPoller()) wakep();
    if (std::exchange(switches, totalSwitches()) == switches) break;
  }
  sched.seekers.stopWatching();
  return (found || anyLocalWork()) && resumeSpinning(mp);
}

// Blocks in netpoll on behalf of every P. False if another thread does, or nothing waits.
bool serveAsPoller(Machine* mp) {
  Nanos none = 0;
  if (!needsPoller() || !sched.pollUntil.compare_exchange_strong(none, kNever)) return false;
  // A timer armed from here on sees kNever or the real deadline, and breaks the poll if it is earlier.
  Nanos until = std::min(nextTimerWhen(), mp->leaveAt);
  sched.pollUntil.store(std::max<Nanos>(until, 1));
  bool stay = false;
  {
    LockGuard guard(sched.lock);
    checkdeadAsPoller();
    stay = !shouldLeave(mp) && !(hasOption(GORT_HOST_THREADS) && hasOrphanedWork());
  }
  GList ready;
  if (stay) sched.simulating ? simulatePoll(until, ready) : netpoll(until, ready);
  sched.polled.store(true, std::memory_order_relaxed);
  // The goroutines are in no queue yet, which must not look like a deadlock.
  addExternalWakers(1);
  sched.pollUntil.store(0);
  mp->owesWake = tryAcquireIdleP(mp);
  goreadyAll(ready);
  sched.externalWakers.fetch_sub(1);
  return mp->owesWake;
}

// Without a P. Returns with one, or because the thread should look again.
void waitForWork(Machine* mp, bool sawWork) {
  if (hasOrphanedWork() && resumeSpinning(mp)) return;
  if ((sawWork || anyLocalWork()) && procCount() > 1 && sched.seekers.idleProcs() != 0 && sched.seekers.tryWatch() &&
      watch(mp))
    return;
  if (sched.seekers.idleProcs() != 0 && !worldIsStopping() && serveAsPoller(mp)) return;
  Nanos before = os::realNanotime();
  stopm(mp);
  if (os::realNanotime() - before < 2 * kLongestSpin) mp->spinBudget = kLongestSpin;
}

G* findWithP(Machine* mp, Processor* pp, bool& sawWork) {
  runDueTimers(pp);
  if (G* gp = GORT_UNLIKELY(sched.simulating) ? pickSimulated(pp) : runqget(pp)) return gp;
  if (G* gp = pollNetwork(pp)) return gp;
  if (procCount() == 1 || !maySpin(mp)) return nullptr;
  StealResult result = spinForWork(mp, pp);
  sawWork = result.sawWork;
  return result.gp;
}

void becomeIdle(Machine* mp) {
  Processor* pp = releasep();
  sched.lock.lock();
  pidleput(pp);
  sched.lock.unlock();
  mp->owesWake = false;
  stopSpinning(mp);
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

}  // namespace

G* findrunnable(Machine* mp) {
  // A thread that is stepped gets one look even if its time is up.
  for (bool mayLeave = !mp->stepping;; mayLeave = true) {
    Processor* pp = currentProcessor();
    if (GORT_UNLIKELY(mayLeave && shouldLeave(mp))) {
      stopSpinning(mp);
      pp != nullptr ? handoffp(releasep()) : wakep();
      return nullptr;
    }
    bool sawWork = false;
    if (pp != nullptr) {
      if (GORT_UNLIKELY(pp->attends(kAttendStop))) {
        stopSpinning(mp);
        gcstopm(mp);
        continue;
      }
      attend(pp);
      // The request that attend has just cleared may have been the one that came with this.
      if (GORT_UNLIKELY(mp->mustLeave.load())) continue;
      if (G* gp = findWithP(mp, pp, sawWork)) {
        passOnDuties(mp, pp);
        return gp;
      }
      if (pp->attends(kAttendGc)) stopSpinning(mp);
      if (pp->attends(kAttendStop) || gcRunWorker(pp, true) || !pp->runq.empty()) continue;
      becomeIdle(mp);
    }
    waitForWork(mp, sawWork);
  }
}

bool hasPendingWork(P* p) {
  const auto* pp = static_cast<Processor*>(p);
  Nanos when = pp->timerWhen.load(std::memory_order_relaxed);
  return pp->attends(kAttendPreempt | kAttendStop) || !pp->runq.empty() || !sched.runq.empty() ||
         (when != kNever && when <= os::nanotime());
}

bool canSpin() {
  const Processor* pp = currentProcessor();
  return sched.cpus > 1 && procCount() > sched.seekers.idleProcs() + sched.seekers.spinners() + 1 && pp->runq.empty();
}

}  // namespace gort
