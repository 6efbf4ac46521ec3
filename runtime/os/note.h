// Parking a thread.
#pragma once

#include <atomic>

#include "base/nanos.h"

namespace gort::os {

// A wake-up for one sleeper, remembered if it comes first. A sleep that succeeds consumes it.
class Note {
 public:
  // Safe in a signal handler. Writes made before it are visible after the sleep.
  void wake();
  void sleep() { sleepUntil(kNever); }
  // `deadline` is on the real clock. False if it passed first.
  bool sleepUntil(Nanos deadline);
  bool woken() const { return state_.load(std::memory_order_acquire) == kWoken; }

 private:
  enum : uint32_t { kClear, kSleeping, kWoken };
  std::atomic<uint32_t> state_{kClear};
};

}  // namespace gort::os
