#include "sched/lifecycle.h"

#include <gort/heap.h>

#include <algorithm>

#include "os/clock.h"
#include "os/cpu.h"
#include "sched/faults.h"
#include "sched/idle.h"
#include "sched/newproc.h"
#include "sched/preempt.h"
#include "sched/procs.h"
#include "sched/signal_queue.h"
#include "sched/signals.h"
#include "sched/simulation.h"
#include "sched/stopping.h"
#include "sched/sysmon.h"
#include "sched/timeline.h"
#include "sched/upcalls.h"

namespace gort {

constinit Sched sched;

namespace {

constexpr size_t kDefaultStackSize = size_t{256} << 10;

// Held while starting or stopping.
Mutex lifecycleLock{LockRank::Lifecycle};

bool valid(const gort_options& options) {
  constexpr uint32_t kKnownFlags = 2 * GORT_SIMULATE - 1;
  return (options.flags & ~kKnownFlags) == 0 && options.procs >= 0 && options.procs <= kMaxProcs &&
         options.stack_size <= size_t{1} << kLargestHomeClass && options.heap >= GORT_HEAP_NONE &&
         options.heap <= GORT_HEAP_CONCURRENT;
}

void wakeEveryThread() {
  LockGuard guard(sched.lock);
  forEachMachine([](Machine* mp) { mp->idle ? interruptIdleM(mp) : mp->park.wake(); });
  wakeSysmon();
  netpollBreak();
  closeSignalQueue();
}

// No thread is left.
void releaseEverything() {
  for (size_t i = 0; i < allgCount(); i++) {
    if (allgAt(i)->status.load() != GStatus::Dead) discardG(processorAt(0), allgAt(i));
  }
  stopTimeline();
  releaseProcs();
  waitersShutdown();
  semaphoresShutdown();
  heapShutdown();
  netpollShutdown();
  restoreSignalHandlers();
  stopSimulation();
  releaseAllGs();
  releaseStackCopies();
  releaseHomePool();
  sched.runq.release();
  sched.idlePs.release();
  new (&sched) Sched;
}

}  // namespace

gort_status startRuntime(gort_options options) {
  LockGuard guard(lifecycleLock);
  if (sched.started.load()) misuse("gort_start", "the runtime is already started");
  if (!valid(options)) return GORT_INVALID;
  if (!netpollInit()) return GORT_NO_MEMORY;
  sched.options = options;
  size_t stackSize = options.stack_size != 0 ? options.stack_size : kDefaultStackSize;
  sched.options.stack_size = std::min(stackSize, initHomes(stackSize, hasOption(GORT_SHARED_HOMES)));
  sched.cpus = os::usableCpus();
  sched.startTime = os::realNanotime();
  setFatalReporter(reportFatalError);
  initPreemption();
  startSimulationIfAsked();
  startTimelineIfAsked();
  initSysmon();
  openSignalQueue();
  installSignalHandlers();
  heapInit();
  initProcs(options.procs);
  sched.started.store(true);
  if (hasOption(GORT_HOST_THREADS) || newMonitorThread()) return GORT_OK;
  joinThreads();
  releaseEverything();
  return GORT_NO_MEMORY;
}

void shutdownRuntime() {
  LockGuard guard(lifecycleLock);
  requireStarted("gort_shutdown");
  if (getm() != nullptr) misuse("gort_shutdown", "it must be called from a thread that is not the runtime's");
  stopForShutdown();
  wakeEveryThread();
  joinThreads();
  releaseEverything();
}

const gort_options& options() { return sched.options; }

void requireStarted(const char* function) {
  if (!sched.started.load()) misuse(function, "the runtime is not started; call gort_start first");
}

void misuseOffGoroutine(const char* function) {
  requireStarted(function);
  misuse(function, "it must be called on a goroutine, outside timer callbacks and blocking calls");
}

uint64_t foreignRandom() { return os::randomSeed(); }

}  // namespace gort
