// Timers as the rest of the runtime uses them: on the caller's heap, with a sleeping thread woken when it must be.
// Times are in [1, kLatest]. Everything here but timeSleep works on any thread, and never parks.
#pragma once

#include "os/clock.h"
#include "timer/bubble.h"
#include "timer/timer.h"

namespace gort {

// The time by which timers that the caller creates will run.
inline Nanos timerNow() {
  Bubble* bubble = currentBubble();
  return GORT_UNLIKELY(bubble != nullptr) ? bubble->now : os::nanotime();
}

// The first word of a timer that runs on the clock of timerNow().
inline TimerWord newTimerWord() {
  TimerWord word{};
  word.bubbled = currentBubble() != nullptr;
  return word;
}

// See TimerHeap. The caller of a bubbled timer is in a bubble.
void addtimer(Timer* timer, Nanos when, Nanos period);
bool deltimer(Timer* timer);
bool modtimer(Timer* timer, Nanos when, Nanos period);

void timeSleep(Nanos duration);

}  // namespace gort
