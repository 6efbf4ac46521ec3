#pragma once

#include <atomic>

namespace gort {

// A few ranges that are never removed. Any thread may add one while signal handlers search.
template <typename T>
class RangeList {
 public:
  // Returns false if the list is full. Adding an empty or a known range does nothing.
  bool add(const T* first, const T* end) {
    if (first == end) return true;
    for (Range& range : ranges_) {
      const T* owner = nullptr;
      if (range.first.compare_exchange_strong(owner, first, std::memory_order_relaxed)) {
        range.end.store(end, std::memory_order_release);
        return true;
      }
      if (owner == first && range.end.load(std::memory_order_relaxed) == end) return true;
    }
    return false;
  }

  // The first result of `search(first, end)` that is not null.
  template <typename Search>
  const T* find(Search search) const {
    for (const Range& range : ranges_) {
      const T* end = range.end.load(std::memory_order_acquire);
      const T* first = range.first.load(std::memory_order_relaxed);
      if (first == nullptr) break;
      if (const T* found = end != nullptr ? search(first, end) : nullptr) return found;
    }
    return nullptr;
  }

 private:
  // Claimed by setting `first` and published by setting `end`: release in add, acquire in find.
  struct Range {
    std::atomic<const T*> first;
    std::atomic<const T*> end;
  };
  Range ranges_[64];
};

}  // namespace gort
