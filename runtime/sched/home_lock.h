// The claim on a shared home: it is only ever tried, and those who fail leave a mark for the holder to find.
#pragma once

#include <atomic>
#include <cstdint>

namespace gort {

// `Atomic` is a parameter so that a model checker can run this very code.
template <template <class> class Atomic = std::atomic>
class HomeLock {
 public:
  bool isFree() const { return state_.load(std::memory_order_relaxed) == kFree; }
  bool isWanted() const { return state_.load(std::memory_order_relaxed) == kWanted; }

  // Acquire and release order one holder's use of the stack before the next one's.
  bool tryClaim() {
    uint8_t state = kFree;
    return state_.compare_exchange_strong(state, kHeld, std::memory_order_acquire);
  }
  // Under the lock of the waiters. After false, the holder's tryRelease fails, so the caller may join them.
  bool claimOrMark() {
    uint8_t state = state_.load(std::memory_order_relaxed);
    while (!state_.compare_exchange_weak(state, state == kFree ? kHeld : kWanted, std::memory_order_acquire)) {
    }
    return state == kFree;
  }
  // False if there are waiters: take their lock, take them, and call releaseMarked.
  bool tryRelease() {
    uint8_t state = kHeld;
    return state_.compare_exchange_strong(state, kFree, std::memory_order_release, std::memory_order_relaxed);
  }
  void releaseMarked() { state_.store(kFree, std::memory_order_release); }

 private:
  enum : uint8_t { kFree, kHeld, kWanted };
  Atomic<uint8_t> state_{kFree};
};

}  // namespace gort
