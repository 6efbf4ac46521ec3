#include "gc/mark_queue.h"

#include <algorithm>

#include "mem/region.h"
#include "os/mapping.h"

namespace gort::gc {

MarkQueue markQueue;

void MarkQueue::put(const Grey* items, size_t count) {
  LockGuard guard(lock_);
  size_t size = size_.load(std::memory_order_relaxed);
  if (!mem::regions.markQueue.growTo((size + count) * sizeof(Grey))) mem::outOfMemory(count * sizeof(Grey));
  std::copy_n(items, count, mem::regions.markQueue.as<Grey>() + size);
  peak_ = std::max(peak_, size + count);
  size_.store(size + count, std::memory_order_relaxed);
}

size_t MarkQueue::take(Grey* items, size_t most) {
  if (empty()) return 0;
  LockGuard guard(lock_);
  size_t size = size_.load(std::memory_order_relaxed);
  size_t count = std::min(most, (size + 1) / 2);
  std::copy_n(mem::regions.markQueue.as<Grey>() + size - count, count, items);
  size_.store(size - count, std::memory_order_relaxed);
  return count;
}

void MarkQueue::releaseMemory() {
  constexpr size_t kKeptBytes = 1 << 20;
  LockGuard guard(lock_);
  if (size_t used = alignUp(peak_ * sizeof(Grey), os::kPageSize); used > kKeptBytes)
    os::releasePages(mem::regions.markQueue.as<char>() + kKeptBytes, used - kKeptBytes);
  peak_ = 0;
}

}  // namespace gort::gc
