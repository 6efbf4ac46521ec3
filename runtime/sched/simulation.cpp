#include "sched/simulation.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <utility>

#include "base/env.h"
#include "os/clock.h"
#include "sched/idle.h"
#include "sched/local_queue.h"
#include "sched/switch_points.h"
#include "sched/upcalls.h"

namespace gort {
namespace {

// Each step takes a little time, so that a loop that waits for the clock ends.
constexpr Nanos kStep = 100;
// How long time holds still for a descriptor or a blocking call before it jumps to the next timer.
constexpr Nanos kRealPatience = 50 * kMillisecond;
constexpr int64_t kDefaultSpinSeconds = 10;

struct Simulation {
  // Drawn on only where there is a choice, so that a seed keeps its meaning when work is added that no other goroutine
  // could interleave with, such as parsing another flag.
  os::Random random;
  // A goroutine yields at one in this many synchronising operations. It varies with the seed, since some bugs need
  // many switches close together and others one switch after a long run.
  uint32_t yieldOdds = 0;
  // Some seeds make an occasional step slow, as a loaded machine does, so that timers fall due in the middle of things.
  uint32_t stallOdds = 0;

  // Sysmon's.
  Nanos spinLimit = 0;
  uint64_t seenProgress = 0;
  Nanos seenAt = 0;
} simulation;

// Counts the turns that ended in something other than a yield. relaxed: sysmon only looks for a change.
std::atomic<uint64_t> progress;

bool readSeed(uint64_t& seed) {
  const char* text = secure_getenv("GORTSIM");
  if (text == nullptr || *text == 0) return false;
  char* end = nullptr;
  errno = 0;
  seed = strtoull(text, &end, 10);
  if (*end != 0 || errno != 0 || *text == '-') fatal("GORTSIM must be a seed: a decimal number below 2^64");
  return true;
}

void takeStep() {
  constexpr uint32_t kLongestStallShift = 14;  // 1.6 ms
  Nanos now = os::nanotime();
  bool timerIsNear = nextTimerWhen() - now < kStep << kLongestStallShift;
  bool stall = timerIsNear && simulation.stallOdds != 0 && simulation.random.below(simulation.stallOdds) == 0;
  os::advanceVirtualClock(now + (kStep << (stall ? simulation.random.below(kLongestStallShift + 1) : 0)));
}

}  // namespace

void startSimulationIfAsked() {
  uint64_t seed = sched.options.seed;
  if (!readSeed(seed) && !hasOption(GORT_SIMULATE)) return;
  sched.simulating = true;
  sched.options.flags |= GORT_SIMULATE;
  sched.options.seed = seed;
  os::fixRandomSeeds(seed);
  os::useVirtualClock(true);
  os::Random random(os::randomSeed());
  simulation = {.random = os::Random(random.next()),
                .yieldOdds = 1U << random.below(5),
                .stallOdds = random.below(2) * 64,
                .spinLimit = godebugInteger("simspin", kDefaultSpinSeconds) * kSecond,
                .seenAt = os::realNanotime()};
  enableSwitchPoints();
}

void stopSimulation() {
  if (sched.simulating) disableSwitchPoints();
  os::unfixRandomSeeds();
  os::useVirtualClock(false);
}

G* pickSimulated(Processor* pp) {
  // Turning the ring by a few places costs little, and over several picks reaches all of a long one.
  constexpr uint32_t kLongestTurn = 16;
  if (currentMachine()->departure != Departure::Yield) progress.fetch_add(1, std::memory_order_relaxed);
  demoteRunnext(pp);
  if (G* gp = nullptr; pp->runq.ringSize() < Processor::Runq::kCapacity && sched.runq.take(&gp, 1, 1) != 0) {
    runqput(pp, gp);
  }
  uint32_t size = pp->runq.ringSize();
  if (size == 0) return nullptr;
  uint32_t turns = size > 1 ? simulation.random.below(std::min(size, kLongestTurn)) : 0;
  for (; turns > 0; turns--) runqput(pp, pp->runq.pop());
  takeStep();
  return runqget(pp);
}

bool simulationSwitchesHere() {
  if (!onGoroutine() || getm()->noPreempt != 0) return false;
  takeStep();
  Processor* pp = currentProcessor();
  return (hasPendingWork(pp) && simulation.random.below(simulation.yieldOdds) == 0) ||
         pp->attends(kAttendStop | kAttendFreeze);
}

void simulatePoll(Nanos until, GList& ready) {
  if (until == kNever) return netpoll(kNever, ready);
  Nanos now = os::nanotime();
  if (netpollAnyWaiters() || sched.externalWakers.load() != 0) {
    Nanos wait = std::clamp<Nanos>(until - now, 0, kRealPatience);
    Nanos realEnd = os::realNanotime() + wait;
    netpoll(now + wait, ready);
    if (!ready.empty() || os::realNanotime() < realEnd) return;
  }
  LockGuard guard(sched.lock);
  // The deadline is read again, since a goroutine may have run meanwhile.
  until = std::min(nextTimerWhen(), currentMachine()->leaveAt);
  if (sched.seekers.idleProcs() != 0 && !hasOrphanedWork() && until != kNever) os::advanceVirtualClock(until);
}

void checkSimulationProgress(const Processor* pp, Nanos now) {
  uint64_t count = progress.load(std::memory_order_relaxed) + pp->syscalltick.read();
  if (std::exchange(simulation.seenProgress, count) != count || pp->caller.load() != nullptr) simulation.seenAt = now;
  if (simulation.spinLimit <= 0 || now - simulation.seenAt < simulation.spinLimit) return;
  beginDying();
  print("gort: no goroutine has blocked or ended for ", simulation.spinLimit / kSecond,
        " s. A simulation does not preempt, so it stays in a loop that never synchronises.\n"
        "gort: if the program is only slow, raise the limit with GODEBUG=simspin=SECONDS.\n");
  fatal("goroutine spins in simulation");
}

}  // namespace gort
