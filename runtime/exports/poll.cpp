#include <gort/poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <cerrno>

#include "base/fatal.h"
#include "netpoll/netpoll.h"
#include "sched/sched.h"
#include "sched/upcalls.h"

using namespace gort;

namespace {

PollDesc* descOf(gort_poll* poll) { return reinterpret_cast<PollDesc*>(poll); }

int32_t oneDirection(const char* function, int32_t direction) {
  if (direction != GORT_POLL_READ && direction != GORT_POLL_WRITE)
    misuse(function, "direction must be GORT_POLL_READ or GORT_POLL_WRITE");
  return direction;
}

intptr_t countOrErrno(gort_poll_result result) {
  if (result.status == GORT_OK) return result.count;
  return result.status == GORT_CLOSED ? -ECANCELED : result.status == GORT_TIMEOUT ? -ETIMEDOUT : -EIO;
}

}  // namespace

int32_t gort_poll_open(int32_t fd, gort_poll** poll) {
  requireStarted("gort_poll_open");
  PollDesc* desc = nullptr;
  int error = netpollOpen(fd, desc);
  *poll = reinterpret_cast<gort_poll*>(desc);
  return error;
}

void gort_poll_unblock(gort_poll* poll) { descOf(poll)->unblock(); }

void gort_poll_close(gort_poll* poll) { netpollClose(descOf(poll)); }

gort_status gort_poll_reset(gort_poll* poll, int32_t direction) {
  return descOf(poll)->reset(oneDirection("gort_poll_reset", direction));
}

gort_status gort_poll_wait(gort_poll* poll, int32_t direction) {
  return descOf(poll)->wait(oneDirection("gort_poll_wait", direction));
}

void gort_poll_set_deadline(gort_poll* poll, gort_nanos timeout, int32_t directions) {
  if (directions & ~(GORT_POLL_READ | GORT_POLL_WRITE))
    misuse("gort_poll_set_deadline", "directions may hold only GORT_POLL_READ and GORT_POLL_WRITE");
  descOf(poll)->setDeadline(timeout, directions);
}

intptr_t gort_poll_read(gort_poll* poll, void* buffer, size_t size) {
  return countOrErrno(descOf(poll)->transfer(GORT_POLL_READ, SYS_read, buffer, size, 0));
}

intptr_t gort_poll_write(gort_poll* poll, const void* buffer, size_t size) {
  return countOrErrno(descOf(poll)->transfer(GORT_POLL_WRITE, SYS_write, buffer, size, 0));
}

int32_t gort_poll_accept(gort_poll* poll) {
  return static_cast<int32_t>(
      countOrErrno(descOf(poll)->transfer(GORT_POLL_READ, SYS_accept4, nullptr, 0, SOCK_NONBLOCK | SOCK_CLOEXEC)));
}

gort_poll_result gort_poll_tcp_read(gort_poll* poll, void* buffer, size_t size) {
  return descOf(poll)->readTcp(buffer, size);
}

gort_poll_result gort_poll_tcp_write(gort_poll* poll, const void* buffer, size_t size) {
  return descOf(poll)->transfer(GORT_POLL_WRITE, SYS_sendto, buffer, size, MSG_DONTWAIT);
}

bool gort_poll_owns_descriptor(int32_t fd) { return netpollOwnsDescriptor(fd); }

void gort_netpollBreak() { netpollBreak(); }
