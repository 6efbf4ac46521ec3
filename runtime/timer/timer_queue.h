// A 4-ary min-heap of timers, ordered by the times kept beside them. It knows nothing of statuses or locks.
//
// The collector reads the entries from the back to the front, a few at a time. So an entry that moves towards the back,
// or leaves, is shaded.
#pragma once

#include <cstdint>

#include "mem/heap.h"
#include "timer/timer.h"

namespace gort {

class TimerQueue {
 public:
  struct Entry {
    Nanos when;
    Timer* timer;
  };
  static constexpr uint32_t kArity = 4;

  TimerQueue() = default;
  TimerQueue(const TimerQueue&) = delete;
  TimerQueue& operator=(const TimerQueue&) = delete;
  ~TimerQueue() { reserve(0); }

  uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const Entry& operator[](uint32_t at) const { return entries_[at]; }

  void push(Nanos when, Timer* timer) {
    if (size_ == capacity_) reserve(size_t{size_} * 2 + 1);
    siftUp(size_++, {when, timer});
  }

  // Where the entry of `timer`, which must have one, is now.
  uint32_t find(const Timer* timer) const {
    uint32_t at = timer->index;
    while (at >= size_ || entries_[at].timer != timer) at = parentOf(at);
    return at;
  }

  void reschedule(uint32_t at, Nanos when) { replace(at, {when, entries_[at].timer}); }

  void remove(uint32_t at) {
    mem::shade(entries_[at].timer);
    if (at != --size_) replace(at, entries_[size_]);
    if (size_ == capacity_ / 8) shrink();
  }

  // Looks at up to `limit` of the entries that are due by `horizon`.
  struct Crowd {
    uint32_t size = 0;
    Nanos latest = 0;
  };
  Crowd crowdUntil(Nanos horizon, uint32_t limit) const;

  // Keeps the entries for which `keep(entry)` holds, in linear time. `keep` may change an entry's `when`.
  template <class Keep>
  void rebuild(Keep keep) {
    constexpr uint32_t kLookahead = 16;
    uint32_t kept = 0;
    for (uint32_t at = 0; at < size_; ++at) {
      if (at + kLookahead < size_) __builtin_prefetch(entries_[at + kLookahead].timer, 1);
      Entry entry = entries_[at];
      mem::shade(entry.timer);
      if (keep(entry)) place(kept++, entry);
    }
    size_ = kept;
    for (uint32_t at = (size_ + kArity - 2) / kArity; at-- > 0;) siftDown(at, entries_[at]);
    if (size_ <= capacity_ / 8) shrink();
  }

 private:
  static uint32_t parentOf(uint32_t at) { return (at - 1) / kArity; }

  void place(uint32_t at, Entry entry) {
    entries_[at] = entry;
    entry.timer->index = at;
    mem::shade(entry.timer);
  }

  void replace(uint32_t at, Entry entry) {
    if (entry.when < entries_[at].when)
      siftUp(at, entry);
    else
      siftDown(at, entry);
  }

  void siftUp(uint32_t hole, Entry entry) {
    while (hole != 0 && entry.when < entries_[parentOf(hole)].when) {
      place(hole, entries_[parentOf(hole)]);
      hole = parentOf(hole);
    }
    place(hole, entry);
  }

  void siftDown(uint32_t hole, Entry entry);
  void addToCrowd(size_t at, Nanos horizon, uint32_t limit, Crowd& crowd) const;
  void reserve(size_t capacity);
  void shrink();

  // Invariant: no entry is due before its parent. The four children of an entry share a cache line.
  Entry* entries_ = nullptr;
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
};

}  // namespace gort
