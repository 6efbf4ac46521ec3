#include "base/fatal.h"
#include "sync/sync.h"
#include "sync/wait_table.h"

namespace gort {
namespace {

// The word is twice the count, plus kAwaited if somebody is parked. That bit changes under the wait bucket's lock.
constexpr int64_t kAwaited = 1;
constexpr int64_t kOneTask = 2;

std::atomic_ref<int64_t> wordOf(gort_waitgroup* group) {
  return std::atomic_ref(reinterpret_cast<int64_t&>(group->opaque[0]));
}

}  // namespace

void waitGroupAdd(gort_waitgroup* group, int32_t delta) {
  syncPoint();
  int64_t word = wordOf(group).fetch_add(delta * kOneTask, std::memory_order_acq_rel) + delta * kOneTask;
  if (word < 0) misuse("gort_waitgroup_add", "the count must not become negative");
  if (word != kAwaited || delta == 0) return;

  // The parked waiters keep the group alive until they are woken.
  WaitBucket& bucket = WaitBucket::of(group);
  GList waiters;
  {
    LockGuard guard(bucket.lock);
    wordOf(group).fetch_and(~kAwaited, std::memory_order_relaxed);
    while (bucket.first(group) != nullptr) waiters.push(bucket.pop(group));
  }
  if (waiters.size() == 1)
    goready(waiters.pop());
  else
    goreadyAll(waiters);
}

void waitGroupWait(gort_waitgroup* group) {
  syncPoint();
  if (wordOf(group).load(std::memory_order_acquire) < kOneTask) return;
  requireGoroutine("gort_waitgroup_wait");
  WaitBucket& bucket = WaitBucket::of(group);
  bucket.lock.lock();
  for (int64_t word = wordOf(group).load(std::memory_order_acquire); word >= kOneTask;) {
    if (!wordOf(group).compare_exchange_weak(word, word | kAwaited, std::memory_order_acquire)) continue;
    bucket.wait(group, false, GORT_WAIT_WAITGROUP);
    return;
  }
  bucket.lock.unlock();
}

}  // namespace gort
