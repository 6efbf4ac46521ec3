// System calls that park the goroutine where they would block.
#include <sys/socket.h>
#include <sys/syscall.h>

#include <cerrno>

#include "netpoll/poll_desc.h"
#include "os/syscall.h"
#include "sched/sched.h"

namespace gort {
namespace {

constexpr uint8_t kWaitsPerTry = 15;

intptr_t callOnce(uintptr_t call, int fd, const void* buffer, size_t size, uintptr_t flags) {
  intptr_t result = -EINTR;
  while (result == -EINTR) result = os::rawSyscall(call, fd, reinterpret_cast<uintptr_t>(buffer), size, flags);
  return result;
}

}  // namespace

gort_poll_result PollDesc::transfer(int32_t direction, uintptr_t call, const void* buffer, size_t size,
                                    uintptr_t flags) {
  syncPoint();
  gort_status status = reset(direction);
  for (; status == GORT_OK; status = wait(direction)) {
    intptr_t count = callOnce(call, fd_, buffer, size, flags);
    if (count != -EAGAIN) return {count, GORT_OK};
  }
  return {0, status};
}

// In request and reply, a read nearly always finds nothing, waits, and reads again. The first of those calls is left
// out while the socket is known to have been emptied. Data may have come that the poller has not reported yet, which
// would then wait for the next poll; so the call is left out only on a socket where it keeps being in vain.
gort_poll_result PollDesc::readTcp(void* buffer, size_t size) {
  syncPoint();
  gort_status status = reset(GORT_POLL_READ);
  bool drained = (flags_.load() & (kDrained | kIrregular)) == kDrained;
  if (status == GORT_OK && drained && trustedWaits_ > 0) {
    --trustedWaits_;
    drained = false;
    status = wait(GORT_POLL_READ);
    // Data that came in time must not lose to the deadline's timer.
    if (status == GORT_TIMEOUT && hasDeadline(GORT_POLL_READ)) status = GORT_OK;
  }
  for (; status == GORT_OK; status = wait(GORT_POLL_READ)) {
    // Set first, so that an event for data that this call misses clears it again.
    flags_.fetch_or(kDrained);
    intptr_t count = callOnce(SYS_recvfrom, fd_, buffer, size, MSG_DONTWAIT);
    if (count == -EAGAIN) {
      if (drained) trustedWaits_ = kWaitsPerTry;
      continue;
    }
    if (count <= 0 || static_cast<size_t>(count) == size) flags_.fetch_and(~kDrained);
    return {count, GORT_OK};
  }
  return {0, status};
}

}  // namespace gort
