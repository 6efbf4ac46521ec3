// A timer and its channel, in one object, with Go 1.23's semantics.
//
// Go buffers a value when the timer fires, and needs a sequence number and a second lock to take stale ones back. Here
// there is no buffer: an element is receivable whenever `when_` has passed, and the receiver makes it from that time.
// So Stop and Reset only store `when_`, and nothing stale exists.
//
// While somebody waits, and only then, the channel borrows an alarm, which is the timer that is in a heap. An alarm
// merely makes the channel look at the clock, so a late or needless call does no harm. No heap refers to a channel that
// nobody waits on, which lets the collector free it.
#pragma once

#include "chan/chan.h"
#include "timer/timer.h"

namespace gort {

class TimerChan : public gort_chan {
 public:
  void init(const gort_tick_format* format);
  void abandon();

  // Only for a channel that nobody else uses yet.
  void addtimer(Nanos when, Nanos period) {
    when_.store(when, std::memory_order_relaxed);
    period_ = period;
  }
  // kNever stops it. Returns whether it was started and its element not yet received.
  bool modtimer(Nanos when, Nanos period);

  gort_status receive(void* elem, bool block);

  bool pending() const { return when_.load(std::memory_order_relaxed) != kNever; }

  // A hint without the lock. `now` is 0, or the reading of real time that an earlier call left there.
  bool ready(Nanos& now) const;

  // After a change to recvq, under the lock.
  void updateAlarm();

  // Turns what a waiter received, the Nanos at which the timer was due, into an element. It runs the client's code.
  void fill(void* elem, Nanos due) const;

 private:
  static void ring(void* self, Nanos lateness);
  Nanos clock() const;
  Nanos take(Nanos now);

  // All under `lock`.
  std::atomic<Nanos> when_{kNever};  // When the next element is or was due; kNever if there will be none.
  Nanos period_ = 0;
  Timer* alarm_ = nullptr;
  const gort_tick_format* format_ = nullptr;
};

struct ChannelTimer : TimerHead {
  TimerChan chan;

  static ChannelTimer* make(const gort_tick_format* format);

  // An alarm's call may outlast the release of its channel, so released objects stay channel timers until shutdown.
  static ChannelTimer* create(const gort_tick_format* format);
  void release();
  static void freeReleased();
};
static_assert(sizeof(ChannelTimer) == 64);

}  // namespace gort
