// A mutex whose word says only whether its holder must wake somebody.
//
// Go counts waiters in the word, so while any is parked every Lock and Unlock takes a slow path. Here an unlock that
// wakes a waiter clears the word, and the waiter marks it again if others remain. Until it runs, whoever is running
// uses the fast paths alone. A waiter that keeps losing such races is handed the mutex directly.
#include "base/fatal.h"
#include "os/clock.h"
#include "sync/sync.h"
#include "sync/wait_table.h"

namespace gort {
namespace {

// kContended alone means that an unlock is on its way to the wait bucket, and the mutex is not yet free.
enum : int32_t { kFree = 0, kLocked = 1, kContended = 2 };

constexpr Nanos kStarvation = kMillisecond;

std::atomic_ref<int32_t> stateOf(gort_mutex* mutex) { return std::atomic_ref(mutex->state); }

bool takeIfFree(gort_mutex* mutex, int32_t state) {
  int32_t expected = kFree;
  return stateOf(mutex).load(std::memory_order_relaxed) == kFree &&
         stateOf(mutex).compare_exchange_strong(expected, state, std::memory_order_acquire);
}

// Looks seldom, since each look takes the holder's cache line away.
bool takeAfterSpinning(gort_mutex* mutex, int32_t state) {
  constexpr int kLooks = 4;
  constexpr int kPauses = 30;
  for (int look = 0; !takeIfFree(mutex, state); ++look) {
    if (look == kLooks || !canSpin()) return false;
    for (int pause = 0; pause < kPauses; ++pause) cpuRelax();
  }
  return true;
}

// Under the bucket's lock, which a marked mutex cannot be freed without. False if it is free.
bool markContended(gort_mutex* mutex) {
  int32_t seen = kLocked;
  return stateOf(mutex).compare_exchange_strong(seen, kLocked | kContended, std::memory_order_relaxed) || seen != kFree;
}

void unlockContended(gort_mutex* mutex) {
  WaitBucket& bucket = WaitBucket::of(mutex);
  bucket.lock.lock();
  AddressWaiter* first = bucket.first(mutex);
  bool handoff = first != nullptr && first->starving;
  int32_t state = kFree;
  if (first != nullptr) {
    first->ownsMutex = handoff;
    first->othersWait = first->next != nullptr;
    if (handoff) state = first->othersWait ? kLocked | kContended : kLocked;
  }
  G* waiter = first != nullptr ? bucket.pop(mutex) : nullptr;
  // The last access: the next holder may free the mutex.
  stateOf(mutex).store(state, std::memory_order_release);
  bucket.lock.unlock();
  if (waiter == nullptr) return;
  goready(waiter);
  if (handoff && onGoroutine() && getm()->noPreempt == 0) goyield();
}

GORT_NOINLINE void lockContended(gort_mutex* mutex) {
  requireGoroutine("gort_mutex_lock");
  WaitBucket& bucket = WaitBucket::of(mutex);
  Nanos since = 0;
  for (int32_t state = kLocked; !takeAfterSpinning(mutex, state);) {
    bucket.lock.lock();
    if (!markContended(mutex)) {
      bucket.lock.unlock();
      continue;
    }
    bool woken = since != 0;
    Nanos now = os::nanotime();
    if (!woken) since = now;
    const AddressWaiter& self = bucket.wait(mutex, woken, GORT_WAIT_MUTEX_LOCK, now - since > kStarvation);
    if (self.ownsMutex) return;
    state = self.othersWait ? kLocked | kContended : kLocked;
  }
}

}  // namespace

bool mutexTryLock(gort_mutex* mutex) {
  syncPoint();
  return takeIfFree(mutex, kLocked);
}

void mutexLock(gort_mutex* mutex) {
  if (!mutexTryLock(mutex)) lockContended(mutex);
}

void mutexUnlock(gort_mutex* mutex) {
  syncPoint();
  int32_t state = stateOf(mutex).fetch_sub(kLocked, std::memory_order_release) - kLocked;
  if (state != kFree && mutexUnlockSlow(mutex, state) != GORT_OK)
    misuse("gort_mutex_unlock", "the mutex is not locked");
}

gort_status mutexUnlockSlow(gort_mutex* mutex, int32_t state) {
  if (state != kContended) return GORT_INVALID;
  unlockContended(mutex);
  return GORT_OK;
}

}  // namespace gort
