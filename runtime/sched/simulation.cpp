#include "sched/simulation.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <utility>

#include "base/env.h"
#include "os/clock.h"
#include "sched/idle.h"
#include "sched/local_queue.h"
#include "sched/upcalls.h"

namespace gort {
namespace {

// Each step takes a little time, so that a loop that waits for the clock ends.
constexpr Nanos kStep = 100;
// How long time holds still for a descriptor or a blocking call before it jumps to the next timer.
constexpr Nanos kRealPatience = 50 * kMillisecond;
constexpr int64_t kDefaultSpinSeconds = 10;

struct Simulation {
  // A goroutine yields at one in this many synchronising operations. It varies with the seed, since some bugs need
  // many switches close together and others one switch after a long run.
  uint32_t yieldOdds = 0;
  // Some seeds make an occasional step slow, as a loaded machine does, so that timers fall due in the middle of things.
  uint32_t stallOdds = 0;

  // Sysmon's.
  Nanos spinLimit = 0;
  Nanos seenTime = 0;
  Nanos seenAt = 0;
} simulation;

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
  bool stall = simulation.stallOdds != 0 && cheaprandn(simulation.stallOdds) == 0;
  os::advanceVirtualClock(os::nanotime() + (kStep << (stall ? cheaprandn(kLongestStallShift + 1) : 0)));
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
  simulation = {.yieldOdds = 1U << random.below(5),
                .stallOdds = random.below(2) * 64,
                .spinLimit = godebugInteger("simspin", kDefaultSpinSeconds) * kSecond};
}

void stopSimulation() {
  os::unfixRandomSeeds();
  os::useVirtualClock(false);
}

G* pickSimulated(Processor* pp) {
  // Turning the ring by a few places costs little, and over several picks reaches all of a long one.
  constexpr uint32_t kLongestTurn = 16;
  demoteRunnext(pp);
  if (G* gp = nullptr; pp->runq.ringSize() < Processor::Runq::kCapacity && sched.runq.take(&gp, 1, 1) != 0) {
    runqput(pp, gp);
  }
  uint32_t size = pp->runq.ringSize();
  if (size == 0) return nullptr;
  for (uint32_t turns = cheaprandn(std::min(size, kLongestTurn)); turns > 0; turns--) runqput(pp, pp->runq.pop());
  takeStep();
  return runqget(pp);
}

void simulateSyncPoint() {
  if (!onGoroutine() || getm()->noPreempt != 0) return;
  takeStep();
  if (cheaprandn(simulation.yieldOdds) == 0 || currentProcessor()->attends(kAttendStop | kAttendFreeze)) gosched();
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
  Nanos time = os::nanotime();
  if (std::exchange(simulation.seenTime, time) != time || pp->caller.load() != nullptr) simulation.seenAt = now;
  if (simulation.spinLimit <= 0 || now - simulation.seenAt < simulation.spinLimit) return;
  beginDying();
  print("gort: a goroutine has run for ", simulation.spinLimit / kSecond,
        " s without a channel operation, lock, sleep or yield, and a simulation switches only at those.\n"
        "gort: if it is only slow, raise the limit with GODEBUG=simspin=SECONDS.\n");
  fatal("goroutine spins in simulation");
}

}  // namespace gort
