// Memory for waits that outgrow a wait space, drawn through the caller's P if it has one.
#pragma once

#include <cstddef>

#include "timer/timer.h"

namespace gort {

// Uninitialised, aligned for any record, and unseen by the collector. It is freed with the size that was asked for.
void* allocateWaitMemory(size_t size);
void freeWaitMemory(void* memory, size_t size);

// A timer that is not pending, on the clock of a bubble or not. It may still have a deleted entry in some heap, which
// is the point: starting it again is then a change of status and no more.
Timer* takeAlarm(gort_timer_fn fn, void* arg, bool bubbled);
// Stops the timer and keeps it for takeAlarm. Its callback may still be running.
void returnAlarm(Timer* alarm);

}  // namespace gort
