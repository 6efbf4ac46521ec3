#include "sync/sync.h"
#include "sync/wait_table.h"

namespace gort {
namespace {

bool takeUnit(uint32_t* count) {
  std::atomic_ref units(*count);
  for (uint32_t seen = units.load(); seen != 0;)
    if (units.compare_exchange_weak(seen, seen - 1)) return true;
  return false;
}

}  // namespace

void semacquire(uint32_t* count, bool lifo, WaitReason reason) {
  syncPoint();
  if (takeUnit(count)) return;
  requireGoroutine("gort_semacquire");
  WaitBucket& bucket = WaitBucket::of(count);
  bucket.lock.lock();
  bucket.semaphoreWaiters.fetch_add(1);
  if (takeUnit(count)) {
    bucket.semaphoreWaiters.fetch_sub(1);
    bucket.lock.unlock();
    return;
  }
  bucket.wait(count, lifo, reason);
}

// The releaser takes the unit for the waiter that it wakes, so nobody wakes only to wait again.
void semrelease(uint32_t* count, bool handoff) {
  syncPoint();
  WaitBucket& bucket = WaitBucket::of(count);
  G* waiter = nullptr;
  if (!handoff) {
    std::atomic_ref(*count).fetch_add(1);
    if (bucket.semaphoreWaiters.load() == 0) return;
  }
  {
    LockGuard guard(bucket.lock);
    if (bucket.first(count) != nullptr && (handoff || takeUnit(count))) {
      waiter = bucket.pop(count);
      bucket.semaphoreWaiters.store(bucket.semaphoreWaiters.load() - 1, std::memory_order_relaxed);
    } else if (handoff) {
      std::atomic_ref(*count).fetch_add(1);
    }
  }
  if (waiter == nullptr) return;
  goready(waiter);
  if (handoff && onGoroutine() && getm()->noPreempt == 0) goyield();
}

}  // namespace gort
