#include "os/clock.h"

#include <atomic>
#include <ctime>

#include "base/compiler.h"

namespace gort::os {
namespace {

constexpr Nanos kVirtualStart = kSecond;
constexpr Nanos kVirtualWallStart = 946'684'800 * kSecond;  // 2000-01-01, as in testing/synctest.

// Zero when time is real. Relaxed: it orders nothing.
std::atomic<Nanos> virtualNow{0};

Nanos read(clockid_t clock) {
  timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * kSecond + time.tv_nsec;
}

}  // namespace

Nanos realNanotime() { return read(CLOCK_MONOTONIC); }

Nanos nanotime() {
  Nanos now = virtualNow.load(std::memory_order_relaxed);
  return GORT_UNLIKELY(now != 0) ? now : realNanotime();
}

Nanos walltime() {
  Nanos now = virtualNow.load(std::memory_order_relaxed);
  return GORT_UNLIKELY(now != 0) ? now - kVirtualStart + kVirtualWallStart : read(CLOCK_REALTIME);
}

// The clocks differ by an offset that changes only when the wall clock is set or the machine resumes. Either shows at
// once in the coarse wall clock, which is several times cheaper to read, and the two coarse clocks give the offset
// exactly.
Nanos walltimeAt(Nanos now) {
  static std::atomic<Nanos> offset;
  static std::atomic<Nanos> validAt;  // Release: publishes `offset`.
  if (GORT_UNLIKELY(clockIsVirtual())) return walltime();
  Nanos coarse = read(CLOCK_REALTIME_COARSE);
  if (GORT_UNLIKELY(coarse != validAt.load(std::memory_order_acquire))) {
    Nanos measured = coarse - read(CLOCK_MONOTONIC_COARSE);
    if (coarse != read(CLOCK_REALTIME_COARSE)) return walltime();
    offset.store(measured, std::memory_order_relaxed);
    validAt.store(coarse, std::memory_order_release);
  }
  return now + offset.load(std::memory_order_relaxed);
}

void useVirtualClock(bool on) { virtualNow.store(on ? kVirtualStart : 0, std::memory_order_relaxed); }

bool clockIsVirtual() { return virtualNow.load(std::memory_order_relaxed) != 0; }

void advanceVirtualClock(Nanos to) {
  Nanos now = virtualNow.load(std::memory_order_relaxed);
  while (now < to && !virtualNow.compare_exchange_weak(now, to, std::memory_order_relaxed)) {
  }
}

}  // namespace gort::os
