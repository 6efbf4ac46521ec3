#include "sched/simulation.h"

#include <cerrno>
#include <cstdlib>

#include "os/clock.h"
#include "sched/local_queue.h"
#include "sched/upcalls.h"

namespace gort {
namespace {

// Each step takes a little time, so that a loop that waits for the clock ends.
constexpr Nanos kStep = 100;

struct Simulation {
  uint64_t seed = 0;
  os::Random random;
  // A goroutine yields at one in this many synchronising operations. It varies with the seed, since some bugs need
  // many switches close together and others one switch after a long run.
  uint32_t yieldOdds = 0;
  Vector<G*> runnable;
} simulation;

bool readSeed(uint64_t& seed) {
  const char* text = getenv("GORTSIM");
  if (text == nullptr || *text == 0) return false;
  char* end = nullptr;
  errno = 0;
  seed = strtoull(text, &end, 10);
  if (*end != 0 || errno != 0 || *text == '-') fatal("GORTSIM must be a seed: a decimal number below 2^64");
  return true;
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
  simulation.random = os::Random(os::randomSeed());
  simulation.yieldOdds = 2U << simulation.random.below(4);
}

void stopSimulation() {
  os::unfixRandomSeeds();
  os::useVirtualClock(false);
  simulation.runnable.release();
}

G* pickSimulated(Processor* pp) { return runqget(pp); }

void simulateSyncPoint() { os::advanceVirtualClock(os::nanotime() + kStep); }

void checkSimulationProgress(Processor*, Nanos) {}

}  // namespace gort
