// What all threads of the scheduler share.
#pragma once

#include "base/vector.h"
#include "sched/global_runq.h"
#include "sched/machine.h"
#include "sched/seekers.h"

namespace gort {

struct Sched {
  // Fixed at start, or changed with the world stopped.
  gort_options options{};
  std::atomic<bool> started{false};
  bool simulating = false;
  bool tracing = false;
  bool suspending = false;  // Between beginSuspensions and endSuspensions.
  int32_t cpus = 0;
  Nanos startTime = 0;
  std::atomic<int32_t> procs{0};
  std::atomic<int32_t> procsEver{0};  // Entries of allp.
  std::atomic<bool> exiting{false};

  // Read whenever a goroutine becomes runnable; written only as threads go idle or wake.
  alignas(kCacheLine) Seekers<> seekers;

  // When the thread that is blocked in netpoll will return; 0 if there is none.
  alignas(kCacheLine) std::atomic<Nanos> pollUntil{0};
  std::atomic<bool> polled{false};  // Somebody has polled since sysmon last looked.

  GlobalRunq runq;

  alignas(kCacheLine) Mutex lock{LockRank::Sched};
  Vector<Processor*> idlePs GORT_GUARDED_BY(lock);
  List<Machine, &Machine::idleNext, &Machine::idlePrevious> idleMs GORT_GUARDED_BY(lock);
  int32_t idleMCount GORT_GUARDED_BY(lock) = 0;
  int32_t hosts GORT_GUARDED_BY(lock) = 0;      // Threads in gort_run or gort_schedule.
  bool stopping GORT_GUARDED_BY(lock) = false;  // No idle P may be taken.

  // Goroutines in calls that have lost their P, and everything else that may yet make a goroutine runnable.
  std::atomic<int32_t> externalWakers{0};
  std::atomic<bool> ranMain{false};  // Goroutine 1 has been made.
  std::atomic<uint64_t> nextGoid{2};
  std::atomic<uint64_t> foreignCreated{0};
  std::atomic<int64_t> systemGs{0};
  std::atomic<uint64_t> handoffs{0};
  std::atomic<uint64_t> wakeups{0};

  Processor* allp[kMaxProcs] = {};
};

extern GORT_HIDDEN Sched sched;

inline Processor* processorAt(int32_t id) { return sched.allp[id]; }

// The Ps in use. Without a P the count may be stale, but a retired P is still safe to read.
struct ProcessorRange {
  Processor** first;
  Processor** last;
  Processor** begin() const { return first; }
  Processor** end() const { return last; }
};
inline ProcessorRange processors() { return {sched.allp, sched.allp + sched.procs.load(std::memory_order_acquire)}; }
inline ProcessorRange processorsEver() {
  return {sched.allp, sched.allp + sched.procsEver.load(std::memory_order_acquire)};
}

inline bool hasOption(uint32_t flag) { return (sched.options.flags & flag) != 0; }

// Goroutines that are alive and not the runtime's own.
int64_t userGoroutineCount();

}  // namespace gort
