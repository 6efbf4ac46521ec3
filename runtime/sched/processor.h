// The scheduler's own part of a P.
#pragma once

#include "sched/current.h"
#include "sched/gfree.h"
#include "sched/home.h"
#include "sched/runq.h"

namespace gort {

struct Machine;

// Written by one thread at a time and read by any, so it needs no read-modify-write.
class Counter {
 public:
  void add(uint64_t amount = 1) { value_.store(read() + amount, std::memory_order_relaxed); }
  uint64_t read() const { return value_.load(std::memory_order_relaxed); }

 private:
  std::atomic<uint64_t> value_{0};
};

enum class PStatus : uint8_t { Idle, Running, Syscall, GcStop, Dead };

// Unless a comment says otherwise, a field belongs to the thread that holds the P.
struct alignas(kCacheLine) Processor : P {
  using Runq = RunQueue<G, 256>;

  // Changes under sched.lock. Syscall is never stored; see `caller`.
  std::atomic<PStatus> status{PStatus::Dead};
  std::atomic<Machine*> m{nullptr};
  // The M that left this P to make a blocking call. Whoever clears it by compare-and-swap holds the P.
  std::atomic<Machine*> caller{nullptr};

  alignas(kCacheLine) Counter schedtick;  // Time slices begun; a goroutine from runnext continues one.
  Counter switches;
  Counter syscalltick;
  uint32_t untilGlobalCheck = 0;
  uint32_t runnextStreak = 0;
  // Where in the ring the goroutines that yielded to the global queue begin.
  uint32_t yieldMark = 0;
  bool hasYieldMark = false;
  // Direct switches read the clock less often while they follow one another closely.
  int32_t untilClockRead = 0;
  int32_t clockStride = 1;
  Nanos lastClockRead = 0;

  alignas(kCacheLine) Runq runq;

  alignas(kCacheLine) uint64_t nextGoid = 0;
  uint64_t goidLimit = 0;
  uint32_t yields = 0;
  struct {
    Counter created, finished, steals, spills, evictions, preemptions;
  } counts;
  GFreeCache gfree;
  Housing housing;

  // Sysmon's: what it last saw, and since when.
  struct alignas(kCacheLine) {
    uint64_t schedtick, syscalltick, switches;
    Nanos sliceSince, callSince, turnSince;
  } seen{};

  // Relaxed: a bit is either a hint, or changes while the world is stopped.
  bool attends(uint32_t bits) const { return (attention.load(std::memory_order_relaxed) & bits) != 0; }
};

inline Processor* currentProcessor() { return static_cast<Processor*>(getp()); }

}  // namespace gort
