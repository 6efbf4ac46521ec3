#include "os/note.h"

#include <linux/futex.h>
#include <sys/syscall.h>

#include <cerrno>
#include <ctime>

#include "os/syscall.h"

namespace gort::os {

void Note::wake() {
  if (state_.exchange(kWoken, std::memory_order_acq_rel) == kSleeping) {
    rawSyscall(SYS_futex, reinterpret_cast<uintptr_t>(&state_), FUTEX_WAKE_PRIVATE, 1);
  }
}

bool Note::sleepUntil(Nanos deadline) {
  uint32_t state = kClear;
  if (state_.compare_exchange_strong(state, kSleeping, std::memory_order_acq_rel)) {
    timespec until{deadline / kSecond, deadline % kSecond};
    uintptr_t timeout = deadline == kNever ? 0 : reinterpret_cast<uintptr_t>(&until);
    while (!woken() && rawSyscall(SYS_futex, reinterpret_cast<uintptr_t>(&state_), FUTEX_WAIT_BITSET_PRIVATE, kSleeping,
                                  timeout, 0, FUTEX_BITSET_MATCH_ANY) != -ETIMEDOUT) {
    }
  }
  return state_.exchange(kClear, std::memory_order_acq_rel) == kWoken;
}

}  // namespace gort::os
