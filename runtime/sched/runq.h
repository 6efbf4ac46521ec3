// A P's run queue: a ring that its owner fills and anybody empties, and one slot that jumps the queue.
#pragma once

#include <atomic>
#include <cstdint>

#include "base/compiler.h"

namespace gort {

// `Atomic` is a parameter so that a model checker can run this very code.
template <class T, uint32_t kSlots, template <class> class Atomic = std::atomic>
class RunQueue {
 public:
  static constexpr uint32_t kCapacity = kSlots;
  static constexpr uint32_t kHalf = kSlots / 2;

  // Any thread; these may be stale at once.
  uint32_t ringSize() const {
    uint32_t head = head_.load(std::memory_order_acquire);
    return tail_.load(std::memory_order_acquire) - head;
  }
  T* peekNext() const { return next_.load(std::memory_order_acquire); }
  bool empty() const {
    // An item on its way from next_ to the ring is in neither, but then next_ holds its successor or tail_ moves.
    uint32_t tail = tail_.load(std::memory_order_acquire);
    return head_.load(std::memory_order_acquire) == tail && peekNext() == nullptr &&
           tail_.load(std::memory_order_acquire) == tail;
  }

  // Owner. Counts of the items ever taken from and put in the ring.
  uint32_t taken() const { return head_.load(std::memory_order_relaxed); }
  uint32_t added() const { return tail_.load(std::memory_order_relaxed); }

  // Owner. Returns the item that `item` displaced, for the caller to push.
  T* swapNext(T* item) {
    // Thieves only empty the slot, so an empty one stays empty and needs no read-modify-write.
    if (next_.load(std::memory_order_relaxed) != nullptr) return next_.exchange(item, std::memory_order_acq_rel);
    next_.store(item, std::memory_order_release);
    return nullptr;
  }
  // Owner.
  T* popNext() {
    if (next_.load(std::memory_order_relaxed) == nullptr) return nullptr;
    return next_.exchange(nullptr, std::memory_order_acq_rel);
  }
  // Thief. Takes the slot if it still holds `item`.
  bool stealNext(T* item) { return next_.compare_exchange_strong(item, nullptr, std::memory_order_acq_rel); }

  // Owner. False if the ring is full.
  bool push(T* item) {
    uint32_t tail = tail_.load(std::memory_order_relaxed);
    // Acquire: pairs with the takers' release, so their reads of a slot precede its reuse.
    if (tail - head_.load(std::memory_order_acquire) >= kSlots) return false;
    slot(tail).store(item, std::memory_order_relaxed);
    tail_.store(tail + 1, std::memory_order_release);
    return true;
  }
  // Owner. There must be room.
  void pushAll(T* const* items, uint32_t count) {
    uint32_t tail = tail_.load(std::memory_order_relaxed);
    for (uint32_t i = 0; i < count; i++) slot(tail + i).store(items[i], std::memory_order_relaxed);
    tail_.store(tail + count, std::memory_order_release);
  }
  // Owner.
  T* pop() {
    uint32_t head = head_.load(std::memory_order_acquire);
    while (head != tail_.load(std::memory_order_relaxed)) {
      T* item = slot(head).load(std::memory_order_relaxed);
      if (head_.compare_exchange_weak(head, head + 1, std::memory_order_acq_rel)) return item;
    }
    return nullptr;
  }
  // Owner. Calls `visit` on what pop() would return after `skip` others, if anything. A thief may have it by then.
  template <class Visit>
  void withUpcoming(uint32_t skip, Visit visit) {
    // Read once: a thief can move it on to slots that were never filled.
    uint32_t head = taken();
    if (added() - head > skip) visit(slot(head + skip).load(std::memory_order_relaxed));
  }

  // Any thread. Moves the older half of the ring, rounded up, to `out`, which has room for kHalf.
  uint32_t grabHalf(T** out) {
    return grab(out, [](uint32_t size) { return size - size / 2; });
  }
  // Any thread. Moves up to kHalf of the oldest items to `out`.
  uint32_t grabOldest(T** out) {
    return grab(out, [](uint32_t size) { return size < kHalf ? size : kHalf; });
  }

 private:
  template <class Share>
  uint32_t grab(T** out, Share share) {
    for (;;) {
      uint32_t head = head_.load(std::memory_order_acquire);
      uint32_t size = tail_.load(std::memory_order_acquire) - head;
      if (size == 0) return 0;
      if (size > kSlots) continue;  // head_ moved between the two loads.
      uint32_t count = share(size);
      for (uint32_t i = 0; i < count; i++) out[i] = slot(head + i).load(std::memory_order_relaxed);
      if (head_.compare_exchange_strong(head, head + count, std::memory_order_acq_rel)) return count;
    }
  }
  Atomic<T*>& slot(uint32_t position) { return slots_[position % kSlots]; }

  Atomic<uint32_t> head_{0};
  Atomic<uint32_t> tail_{0};
  Atomic<T*> next_{nullptr};
  Atomic<T*> slots_[kSlots]{};
};

}  // namespace gort
