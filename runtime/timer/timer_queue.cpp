#include "timer/timer_queue.h"

#include <sys/mman.h>

#include <algorithm>

#include "base/fatal.h"

namespace gort {
namespace {

// The mapping starts with unused entries, so that the root's children begin a cache line.
constexpr size_t kPadding = TimerQueue::kArity - 1;
constexpr size_t kSmallestMapping = size_t{64} << 10;
constexpr size_t kHugeMapping = size_t{8} << 20;
constexpr size_t kMostEntries = size_t{1} << 31;

// The first three levels. Their timers will be needed within a few pops.
constexpr uint32_t kNearTheTop = 21;

size_t mappingFor(size_t capacity) {
  size_t bytes = (capacity + kPadding) * sizeof(TimerQueue::Entry);
  return (bytes + kSmallestMapping - 1) / kSmallestMapping * kSmallestMapping;
}

}  // namespace

void TimerQueue::siftDown(uint32_t hole, Entry entry) {
  for (size_t first = size_t{hole} * kArity + 1; first < size_; first = size_t{hole} * kArity + 1) {
    const Entry* children = &entries_[first];
    size_t least = 0;
    if (first + kArity <= size_) {
      // Which child is least cannot be predicted, so fetch all the grandchildren and choose without branches.
      for (size_t child = 0; child < kArity; ++child) __builtin_prefetch(entries_ + (first + child) * kArity + 1);
      size_t left = children[1].when < children[0].when;
      size_t right = 2 + size_t{children[3].when < children[2].when};
      least = left + ((right - left) & -size_t{children[right].when < children[left].when});
    } else {
      for (size_t child = 1; first + child < size_; ++child)
        if (children[child].when < children[least].when) least = child;
    }
    if (children[least].when >= entry.when) break;
    entries_[hole] = children[least];
    if (hole < kNearTheTop) __builtin_prefetch(children[least].timer, 1);
    hole = static_cast<uint32_t>(first + least);
  }
  place(hole, entry);
}

void TimerQueue::addToCrowd(size_t at, Nanos horizon, uint32_t limit, Crowd& crowd) const {
  if (at >= size_ || crowd.size == limit || entries_[at].when > horizon) return;
  crowd = {crowd.size + 1, std::max(crowd.latest, entries_[at].when)};
  for (size_t child = 1; child <= kArity; ++child) addToCrowd(at * kArity + child, horizon, limit, crowd);
}

TimerQueue::Crowd TimerQueue::crowdUntil(Nanos horizon, uint32_t limit) const {
  Crowd crowd;
  addToCrowd(0, horizon, limit, crowd);
  return crowd;
}

// A mapping of its own grows without a copy, and only the pages in use are resident.
void TimerQueue::reserve(size_t capacity) {
  if (capacity == 0) {
    if (entries_) munmap(entries_ - kPadding, mappingFor(capacity_));
    entries_ = nullptr;
    capacity_ = 0;
    return;
  }
  if (capacity > kMostEntries) fatal("too many timers");
  size_t bytes = mappingFor(capacity);
  void* mapping = entries_ ? mremap(entries_ - kPadding, mappingFor(capacity_), bytes, MREMAP_MAYMOVE)
                           : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) fatal("runtime: out of memory");
  // A sift misses the TLB at most levels of a large heap.
  if (bytes >= kHugeMapping) madvise(mapping, bytes, MADV_HUGEPAGE);
  entries_ = static_cast<Entry*>(mapping) + kPadding;
  capacity_ = static_cast<uint32_t>(bytes / sizeof(Entry) - kPadding);
}

void TimerQueue::shrink() {
  size_t wanted = size_t{size_} * 2 + 1;
  if (mappingFor(wanted) < mappingFor(capacity_)) reserve(wanted);
}

}  // namespace gort
