// Primitives that park goroutines. The contracts are those of <gort/sync.h>.
#pragma once

#include <gort/sync.h>

#include "sched/g.h"

namespace gort {

void semacquire(uint32_t* count, bool lifo, WaitReason reason);
void semrelease(uint32_t* count, bool handoff);

uint32_t notifyListAdd(gort_notify_list* list);
void notifyListWait(gort_notify_list* list, uint32_t ticket);
void notifyListNotifyOne(gort_notify_list* list);
void notifyListNotifyAll(gort_notify_list* list);

bool mutexTryLock(gort_mutex* mutex);
void mutexLock(gort_mutex* mutex);
void mutexUnlock(gort_mutex* mutex);
gort_status mutexUnlockSlow(gort_mutex* mutex, int32_t state);

void waitGroupAdd(gort_waitgroup* group, int32_t delta);
void waitGroupWait(gort_waitgroup* group);

}  // namespace gort
