#include "sched/global_runq.h"

#include <algorithm>
#include <bit>

#include "base/memory.h"

namespace gort {

void GlobalRunq::grow(size_t needed) {
  constexpr size_t kSmallest = 1024;
  size_t capacity = std::bit_ceil(std::max(needed, kSmallest));
  auto** ring = static_cast<G**>(orOutOfMemory(malloc(capacity * sizeof(G*))));
  for (size_t i = 0; i < size(); i++) ring[i] = ring_[(head_ + i) & (capacity_ - 1)];
  free(ring_);
  ring_ = ring;
  capacity_ = capacity;
  head_ = 0;
}

void GlobalRunq::put(G* const* batch, size_t count) {
  LockGuard guard(lock_);
  size_t queued = size();
  if (queued + count > capacity_) grow(queued + count);
  for (size_t i = 0, tail = head_ + queued, mask = capacity_ - 1; i < count; i++) ring_[(tail + i) & mask] = batch[i];
  size_.store(queued + count, std::memory_order_relaxed);
}

size_t GlobalRunq::take(G** out, size_t most, size_t takers) {
  if (empty()) return 0;
  LockGuard guard(lock_);
  size_t queued = size();
  size_t count = std::min({queued, queued / takers + 1, most});
  for (size_t i = 0, head = head_, mask = capacity_ - 1; i < count; i++) out[i] = ring_[(head + i) & mask];
  head_ += count;
  size_.store(queued - count, std::memory_order_relaxed);
  return count;
}

void GlobalRunq::release() { free(ring_); }

}  // namespace gort
