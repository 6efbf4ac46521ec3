// A processor: the right to run goroutines, with the queues and caches that go with it.
#pragma once

#include <atomic>

#include "base/nanos.h"
#include "os/random.h"
#include "sched/g.h"

namespace gort {

struct M;
struct MCache;
class TimerHeap;
struct WaitCache;

inline constexpr int32_t kMaxProcs = 1024;

// Reasons for a P to leave its fast paths. One word, so that they cost one test.
enum Attention : uint32_t {
  kAttendPreempt = 1,   // The running goroutine should yield.
  kAttendStop = 2,      // The world is stopping.
  kAttendSimulate = 4,  // A seed picks who runs at each synchronising operation.
  kAttendGc = 8,        // Call gcRunWorker before each goroutine. Set and cleared by the collector.
  kAttendObserve = 16,  // Stacks are being read; see sched/suspend.h.
  kAttendTrace = 32,    // Switches are recorded.
  kAttendTrim = 64,     // Idle stack pages should go back to the system.
  kAttendFreeze = 128,  // The process is crashing: run nothing more.
};

// What other parts of the runtime see of a P; sched/processor.h has the scheduler's own fields.
// A P's memory lasts until shutdown, even after GOMAXPROCS shrinks.
struct P {
  int32_t id = 0;
  std::atomic<uint32_t> attention{0};

  // The timers': no later than the first moment at which checkTimers has work. Others read it without a lock.
  // After lowering it with a seq_cst store, call wakeNetPoller.
  std::atomic<Nanos> timerWhen{kNever};
  TimerHeap* timers = nullptr;

  os::Random random;
  MCache* mcache = nullptr;        // The heap's.
  uint32_t newGCycle = 0;          // The collector's; see G::gcCycle.
  WaitCache* waitCache = nullptr;  // The channels'.
};

// GOMAXPROCS. It changes only while the world is stopped.
int32_t procCount();
// `id` is below a value that procCount() has had.
P* procAt(int32_t id);

}  // namespace gort
