#include "chan/timer_chan.h"

#include <gort/heap.h>

#include "base/memory.h"
#include "chan/wait_cache.h"
#include "timer/timers.h"

namespace gort {
namespace {

// Linked through `client`.
SpinLock releasedLock{LockRank::Leaf};
ChannelTimer* released GORT_GUARDED_BY(releasedLock) = nullptr;

ChannelTimer* popReleased() {
  LockGuard guard(releasedLock);
  ChannelTimer* timer = released;
  if (timer != nullptr) released = static_cast<ChannelTimer*>(timer->client);
  return timer;
}

ChannelTimer* initTimer(ChannelTimer* timer, const gort_tick_format* format) {
  TimerWord word = newTimerWord();
  word.isChannel = true;
  timer->client = nullptr;
  timer->word.store(word, std::memory_order_relaxed);
  timer->chan.init(format);
  return timer;
}

}  // namespace

void TimerChan::init(const gort_tick_format* format) {
  isTimer = true;
  elemSize = sizeof(Nanos);
  bubble = currentBubbleId();
  format_ = format;
}

// Only a shutdown may have left waiters and an alarm here, and their memory is gone.
void TimerChan::abandon() {
  LockGuard guard(lock);
  recvq.forgetAll();
  alarm_ = nullptr;
  when_.store(kNever, std::memory_order_relaxed);
}

Nanos TimerChan::clock() const { return GORT_UNLIKELY(bubble != 0) ? timerNow() : os::nanotime(); }

bool TimerChan::ready(Nanos& now) const {
  Nanos when = when_.load(std::memory_order_relaxed);
  if (when == kNever) return false;
  if (GORT_UNLIKELY(bubble != 0)) return when <= clock();
  if (now == 0) now = clock();
  return when <= now;
}

Nanos TimerChan::take(Nanos now) {
  Nanos due = when_.load(std::memory_order_relaxed);
  when_.store(period_ > 0 ? nextTick(due, period_, now) : kNever, std::memory_order_relaxed);
  return due;
}

void TimerChan::fill(void* elem, Nanos due) const {
  if (elem == nullptr) return;
  if (format_ != nullptr)
    format_->fill(elem, due);
  else
    memcpy(elem, &due, sizeof due);
}

void TimerChan::updateAlarm() {
  if (recvq.empty()) {
    if (alarm_ != nullptr) returnAlarm(alarm_);
    alarm_ = nullptr;
    return;
  }
  if (alarm_ == nullptr) alarm_ = takeAlarm(ring, this, bubble != 0);
  Nanos when = when_.load(std::memory_order_relaxed);
  if (when == kNever)
    deltimer(alarm_);
  else
    gort::modtimer(alarm_, when, 0);
}

// A collected channel outlasts this call: it had a waiter when the alarm was taken from its heap, and the caller has
// kept its P since.
void TimerChan::ring(void* self, Nanos /*lateness*/) {
  auto& ch = *static_cast<TimerChan*>(self);
  ChanWaiter* receiver = nullptr;
  {
    LockGuard guard(ch.lock);
    if (ch.recvq.empty()) return;
    Nanos now = ch.clock();
    if (ch.when_.load(std::memory_order_relaxed) <= now) receiver = ch.recvq.claim();
    if (receiver != nullptr) *static_cast<Nanos*>(receiver->value) = ch.take(now);
    ch.updateAlarm();
  }
  if (receiver != nullptr) receiver->wait->wake();
}

bool TimerChan::modtimer(Nanos when, Nanos period) {
  LockGuard guard(lock);
  bool wasPending = pending();
  when_.store(when, std::memory_order_relaxed);
  period_ = period;
  if (alarm_ != nullptr) updateAlarm();
  return wasPending;
}

gort_status TimerChan::receive(void* elem, bool block) {
  if (block) {
    WaitReason reason = bubble != 0 ? GORT_WAIT_SYNCTEST_CHAN_RECEIVE : GORT_WAIT_CHAN_RECEIVE;
    return waitAsSelect(this, elem, GORT_SELECT_RECV, reason);
  }
  if (!pending()) return GORT_WOULD_BLOCK;
  Nanos now = clock();
  if (!ready(now)) return GORT_WOULD_BLOCK;
  lock.lock();
  Nanos due = ready(now) ? take(now) : kNever;
  if (alarm_ != nullptr) updateAlarm();
  lock.unlock();
  if (due == kNever) return GORT_WOULD_BLOCK;
  fill(elem, due);
  return GORT_OK;
}

ChannelTimer* ChannelTimer::make(const gort_tick_format* format) {
  static gort_site site{0, sizeof(ChannelTimer), 0};
  return initTimer(new (gort_alloc_site(&site)) ChannelTimer, format);
}

ChannelTimer* ChannelTimer::create(const gort_tick_format* format) {
  if (ChannelTimer* timer = popReleased()) return initTimer(timer, format);
  void* memory = malloc(sizeof(ChannelTimer));
  return memory != nullptr ? initTimer(new (memory) ChannelTimer, format) : nullptr;
}

void ChannelTimer::release() {
  chan.abandon();
  LockGuard guard(releasedLock);
  client = released;
  released = this;
}

void ChannelTimer::freeReleased() {
  while (ChannelTimer* timer = popReleased()) free(timer);
}

}  // namespace gort
