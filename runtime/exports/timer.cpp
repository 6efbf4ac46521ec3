#include <gort/heap.h>
#include <gort/timer.h>

#include <algorithm>

#include "base/memory.h"
#include "chan/timer_chan.h"
#include "timer/timers.h"

using namespace gort;

namespace {

TimerHead* headOf(gort_timer* timer) { return reinterpret_cast<TimerHead*>(timer); }
gort_timer* handleOf(TimerHead* timer) { return reinterpret_cast<gort_timer*>(timer); }
TimerWord wordOf(gort_timer* timer) { return headOf(timer)->word.load(std::memory_order_relaxed); }
Timer* callbackTimerOf(gort_timer* timer) { return static_cast<Timer*>(headOf(timer)); }
ChannelTimer* channelTimerOf(gort_timer* timer) { return static_cast<ChannelTimer*>(headOf(timer)); }

// A goroutine that polls a virtual clock would otherwise never let it move.
void letSimulationSwitch() {
  if (GORT_UNLIKELY(os::clockIsVirtual())) syncPoint();
}

Nanos clampTime(Nanos when) { return std::clamp<Nanos>(when, 1, kLatest); }

gort_timer* initTimer(void* memory, gort_timer_fn fn, void* arg, bool clientOwned) {
  auto* timer = new (memory) Timer(fn, arg);
  TimerWord word = newTimerWord();
  word.clientOwned = clientOwned;
  timer->word.store(word, std::memory_order_relaxed);
  return handleOf(timer);
}

void requireBubbleFor(TimerWord word, const char* message) {
  if (GORT_UNLIKELY(word.bubbled) && currentBubble() == nullptr) fatal(message);
}

// Only an idle bubble runs its timers, and one that is due already must not wait for that.
void fireIfDueInBubble(TimerWord word, Nanos when) {
  if (GORT_UNLIKELY(word.bubbled) && when <= timerNow()) currentBubble()->timers.run(timerNow());
}

}  // namespace

gort_nanos gort_nanotime() {
  letSimulationSwitch();
  return os::nanotime();
}

gort_time gort_time_now() {
  letSimulationSwitch();
  Nanos monotonic = os::nanotime();
  return {os::walltimeAt(monotonic), monotonic};
}

gort_nanos gort_timer_now() {
  letSimulationSwitch();
  return timerNow();
}

gort_timer* gort_timer_create(gort_timer_fn fn, void* arg) {
  void* memory = malloc(sizeof(Timer));
  return memory != nullptr ? initTimer(memory, fn, arg, true) : nullptr;
}

gort_timer* gort_timer_create_chan(const gort_tick_format* format) { return handleOf(ChannelTimer::create(format)); }

void gort_timer_release(gort_timer* timer) {
  if (timer == nullptr) return;
  if (wordOf(timer).isChannel) return channelTimerOf(timer)->release();
  if (!wordOf(timer).clientOwned) misuse("gort_timer_release", "the collector frees a timer from gort_timer_make");
  TimerHeap::detach(callbackTimerOf(timer));
  free(timer);
}

gort_timer* gort_timer_make(gort_timer_fn fn, void* arg) {
  static_assert(sizeof(Timer) == 48, "a size class of the heap");
  constexpr size_t kArgWord = sizeof(Timer) / sizeof(void*) - 1;
  static gort_site site{0, sizeof(Timer), uint64_t{1} << kArgWord};
  return initTimer(gort_alloc_site(&site), fn, arg, false);
}

gort_timer* gort_timer_make_chan(const gort_tick_format* format) { return handleOf(ChannelTimer::make(format)); }

gort_chan* gort_timer_chan(gort_timer* timer) {
  return wordOf(timer).isChannel ? &channelTimerOf(timer)->chan : nullptr;
}

void gort_addtimer(gort_timer* timer, gort_nanos when, gort_nanos period) {
  syncPoint();
  TimerWord word = wordOf(timer);
  requireBubbleFor(word, "synctest timer accessed from outside bubble");
  if (word.isChannel) return channelTimerOf(timer)->chan.addtimer(clampTime(when), period);
  addtimer(callbackTimerOf(timer), clampTime(when), period);
  fireIfDueInBubble(word, when);
}

bool gort_deltimer(gort_timer* timer) {
  syncPoint();
  TimerWord word = wordOf(timer);
  requireBubbleFor(word, "stop of synctest timer from outside bubble");
  return word.isChannel ? channelTimerOf(timer)->chan.modtimer(kNever, 0) : deltimer(callbackTimerOf(timer));
}

bool gort_modtimer(gort_timer* timer, gort_nanos when, gort_nanos period) {
  syncPoint();
  TimerWord word = wordOf(timer);
  requireBubbleFor(word, "reset of synctest timer from outside bubble");
  bool wasPending = word.isChannel ? channelTimerOf(timer)->chan.modtimer(clampTime(when), period)
                                   : modtimer(callbackTimerOf(timer), clampTime(when), period);
  fireIfDueInBubble(word, when);
  return wasPending;
}

void gort_sleep(gort_nanos duration) { timeSleep(duration); }
