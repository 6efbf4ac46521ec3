// Locks between threads. Neither parks a goroutine. A lock may be released by a park's commit function.
#pragma once

#include <atomic>

#include "base/compiler.h"
#include "base/lock_rank.h"

namespace gort {

// Waits a little longer at each call: first by spinning, then by giving up the processor.
class Backoff {
 public:
  void wait();

 private:
  uint32_t round_ = 0;
};

// One atomic operation to lock and none to unlock. For sections of bounded, short length.
class GORT_LOCK_ANNOTATION(capability("mutex")) SpinLock {
 public:
  constexpr explicit SpinLock(LockRank rank) : rank_(rank) {}

  void lock() {
    noteLocked(rank_);
    if (GORT_UNLIKELY(locked_.exchange(true, std::memory_order_acquire))) lockContended();
  }
  bool tryLock() {
    if (locked_.load(std::memory_order_relaxed) || locked_.exchange(true, std::memory_order_acquire)) return false;
    noteLocked(rank_);
    return true;
  }
  // Keeps trying for a few microseconds.
  bool tryLockBriefly();
  void unlock() {
    noteUnlocked(rank_);
    locked_.store(false, std::memory_order_release);
  }

 private:
  void lockContended();

  std::atomic<bool> locked_{false};
  LockRank rank_;
};

// Sleeps in the kernel when contended. For sections that may be long or make system calls.
class GORT_LOCK_ANNOTATION(capability("mutex")) Mutex {
 public:
  constexpr explicit Mutex(LockRank rank) : rank_(rank) {}

  void lock() {
    if (GORT_LIKELY(tryLock())) return;
    noteLocked(rank_);
    lockContended();
  }
  bool tryLock() {
    uint32_t expected = kFree;
    if (!state_.compare_exchange_strong(expected, kLocked, std::memory_order_acquire)) return false;
    noteLocked(rank_);
    return true;
  }
  void unlock() {
    noteUnlocked(rank_);
    if (GORT_UNLIKELY(state_.exchange(kFree, std::memory_order_release) == kSleepers)) wakeSleeper();
  }

 private:
  enum : uint32_t { kFree, kLocked, kSleepers };

  void lockContended();
  void wakeSleeper();

  std::atomic<uint32_t> state_{kFree};
  LockRank rank_;
};

template <class Lock>
class LockGuard {
 public:
  explicit LockGuard(Lock& lock) : lock_(lock) { lock_.lock(); }
  LockGuard(const LockGuard&) = delete;
  ~LockGuard() { lock_.unlock(); }

 private:
  Lock& lock_;
};

}  // namespace gort
