#include "base/mutex.h"

#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>

namespace gort {

void Backoff::wait() {
  constexpr uint32_t kSpinRounds = 24;
  constexpr uint32_t kYieldRounds = 64;
  constexpr uint32_t kLongestSpinShift = 5;
  uint32_t round = round_++;
  if (round < kSpinRounds) {
    for (uint32_t i = 1U << (round < kLongestSpinShift ? round : kLongestSpinShift); i > 0; i--) cpuRelax();
  } else if (round < kSpinRounds + kYieldRounds) {
    sched_yield();
  } else {
    // A yield does not let a thread of lower priority run.
    constexpr timespec kNap{0, 50'000};
    nanosleep(&kNap, nullptr);
  }
}

void SpinLock::lockContended() {
  Backoff backoff;
  do {
    backoff.wait();
  } while (locked_.load(std::memory_order_relaxed) || locked_.exchange(true, std::memory_order_acquire));
}

bool SpinLock::tryLockBriefly() {
  constexpr int kAttempts = 10;
  Backoff backoff;
  for (int attempt = 1; !tryLock(); attempt++) {
    if (attempt == kAttempts) return false;
    backoff.wait();
  }
  return true;
}

void Mutex::lockContended() {
  constexpr int kSpins = 100;
  for (int i = 0; i < kSpins; i++) {
    cpuRelax();
    uint32_t state = state_.load(std::memory_order_relaxed);
    if (state == kFree && state_.compare_exchange_weak(state, kLocked, std::memory_order_acquire)) return;
  }
  while (state_.exchange(kSleepers, std::memory_order_acquire) != kFree) {
    syscall(SYS_futex, &state_, FUTEX_WAIT_PRIVATE, kSleepers, nullptr);
  }
}

void Mutex::wakeSleeper() { syscall(SYS_futex, &state_, FUTEX_WAKE_PRIVATE, 1); }

}  // namespace gort
