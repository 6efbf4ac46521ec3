#include "sync/sync.h"

#include <array>

#include "base/fatal.h"

void gort_semacquire(uint32_t* count, bool lifo, int32_t purpose) {
  // In the order of GORT_SEMA_*.
  static constexpr gort::WaitReason kReasons[] = {GORT_WAIT_SEMACQUIRE,    GORT_WAIT_MUTEX_LOCK,
                                                  GORT_WAIT_RWMUTEX_RLOCK, GORT_WAIT_RWMUTEX_LOCK,
                                                  GORT_WAIT_WAITGROUP,     GORT_WAIT_SYNCTEST_WAITGROUP};
  if (purpose < 0 || purpose >= std::ssize(kReasons)) gort::misuse("gort_semacquire", "purpose must be a GORT_SEMA_*");
  gort::semacquire(count, lifo, kReasons[purpose]);
}

void gort_semrelease(uint32_t* count, bool handoff) { gort::semrelease(count, handoff); }

uint32_t gort_notify_add(gort_notify_list* list) { return gort::notifyListAdd(list); }

void gort_notify_wait(gort_notify_list* list, uint32_t ticket) { gort::notifyListWait(list, ticket); }

void gort_notify_one(gort_notify_list* list) { gort::notifyListNotifyOne(list); }

void gort_notify_all(gort_notify_list* list) { gort::notifyListNotifyAll(list); }

void gort_mutex_lock(gort_mutex* mutex) { gort::mutexLock(mutex); }

bool gort_mutex_try_lock(gort_mutex* mutex) { return gort::mutexTryLock(mutex); }

void gort_mutex_unlock(gort_mutex* mutex) { gort::mutexUnlock(mutex); }

gort_status gort_mutex_unlock_slow(gort_mutex* mutex, int32_t state) { return gort::mutexUnlockSlow(mutex, state); }

void gort_waitgroup_add(gort_waitgroup* group, int32_t delta) { gort::waitGroupAdd(group, delta); }

void gort_waitgroup_wait(gort_waitgroup* group) { gort::waitGroupWait(group); }
