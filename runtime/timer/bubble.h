// A group of goroutines whose clock jumps to its next timer whenever all of them are durably blocked.
//
// The goroutine that called run(), the root, is no member. It sleeps until the bubble is idle, and then does one thing:
// runs the timers that are due, or wakes the member that is in wait(), or moves the clock.
#pragma once

#include <gort/base.h>

#include "sched/current.h"
#include "timer/timer_heap.h"

namespace gort {

struct Bubble {
  explicit Bubble(uint16_t id) : timers(id, firstDeadline) {}

  static gort_status run(void (*fn)(void*), void* arg);
  gort_status wait();

  // While it is held, the bubble is not idle.
  void hold();
  void release();

  // Never 0, and never a P's.
  uint16_t id() const { return timers.id(); }

  static void scanAll(mem::RootVisitor& visitor);
  static void destroyAll();

  std::atomic<Nanos> firstDeadline;
  TimerHeap timers;
  Nanos now = 0;  // The root writes it while the bubble is idle.

  SpinLock lock{LockRank::Bubble};
  int64_t members GORT_GUARDED_BY(lock) = 0;
  int64_t busy GORT_GUARDED_BY(lock) = 0;   // Members that are not durably blocked, and holds.
  G* root GORT_GUARDED_BY(lock) = nullptr;  // Null once run() has returned.
  bool rootSleeps GORT_GUARDED_BY(lock) = false;
  G* first GORT_GUARDED_BY(lock) = nullptr;  // The first member, until it ends.
  bool firstEnded GORT_GUARDED_BY(lock) = false;
  G* waiter GORT_GUARDED_BY(lock) = nullptr;
};

inline Bubble* currentBubble() {
  G* gp = getg();
  return gp != nullptr ? gp->bubble : nullptr;
}

inline uint16_t currentBubbleId() {
  Bubble* bubble = currentBubble();
  return GORT_UNLIKELY(bubble != nullptr) ? bubble->id() : 0;
}

}  // namespace gort
