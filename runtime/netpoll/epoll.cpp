// The poller on Linux: one edge-triggered epoll set, and an eventfd for netpollBreak.
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/fatal.h"
#include "netpoll/netpoll.h"
#include "os/clock.h"
#include "os/syscall.h"
#include "sched/upcalls.h"

namespace gort {
namespace {

// The tokens that are no PollDesc's.
enum : uint64_t { kBreakToken, kTimerToken };

constexpr int kMostEvents = 128;

int epollFd = -1;
int breakFd = -1;
// Ends a blocking poll on time where the kernel lacks epoll_pwait2, since epoll_wait counts in milliseconds. Else -1.
int timerFd = -1;

// From a write to breakFd until the blocking poll that reads it, so that a burst of breaks costs one system call.
std::atomic<bool> breakPending{false};

template <class T>
uintptr_t word(T* pointer) {
  return reinterpret_cast<uintptr_t>(pointer);
}

int control(int operation, int fd, uint32_t events, uint64_t token) {
  epoll_event event{events, {.u64 = token}};
  return static_cast<int>(-os::rawSyscall(SYS_epoll_ctl, epollFd, operation, fd, word(&event)));
}

timespec toTimespec(Nanos duration) { return {duration / kSecond, duration % kSecond}; }

intptr_t waitPrecisely(epoll_event* events, Nanos delay) {
  timespec timeout = toTimespec(delay);
  return os::rawSyscall(SYS_epoll_pwait2, epollFd, word(events), kMostEvents, word(&timeout));
}

intptr_t waitForEvents(epoll_event* events, Nanos until) {
  Nanos delay = until == 0 || until == kNever ? until : std::max<Nanos>(until - os::nanotime(), 0);
  if (delay != 0 && delay != kNever) {
    if (timerFd < 0) return waitPrecisely(events, delay);
    itimerspec once{{}, toTimespec(delay)};
    timerfd_settime(timerFd, 0, &once, nullptr);
  }
  return os::rawSyscall(SYS_epoll_wait, epollFd, word(events), kMostEvents, delay == 0 ? 0 : -1);
}

void drainCounter(int fd) {
  uint64_t count = 0;
  os::rawSyscall(SYS_read, fd, word(&count), sizeof count);
}

void closeIfOpen(int& fd) {
  if (fd >= 0) close(fd);
  fd = -1;
}

}  // namespace

bool netpollInit() {
  epollFd = epoll_create1(EPOLL_CLOEXEC);
  breakFd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  bool ready = epollFd >= 0 && breakFd >= 0 && control(EPOLL_CTL_ADD, breakFd, EPOLLIN, kBreakToken) == 0;
  // An old kernel answers ENOSYS, and an old seccomp filter EPERM.
  epoll_event events[kMostEvents];
  if (ready && waitPrecisely(events, 0) < 0) {
    timerFd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
    ready = timerFd >= 0 && control(EPOLL_CTL_ADD, timerFd, EPOLLIN, kTimerToken) == 0;
  }
  if (!ready) netpollShutdown();
  return ready;
}

void netpollShutdown() {
  closeIfOpen(epollFd);
  closeIfOpen(breakFd);
  closeIfOpen(timerFd);
  breakPending.store(false);
  PollDesc::freeAll();
}

bool netpollOwnsDescriptor(int fd) { return fd >= 0 && (fd == epollFd || fd == breakFd || fd == timerFd); }

int netpollOpen(int fd, PollDesc*& desc) {
  desc = PollDesc::open(fd);
  int error = control(EPOLL_CTL_ADD, fd, EPOLLIN | EPOLLOUT | EPOLLRDHUP | EPOLLPRI | EPOLLET, desc->token());
  if (error != 0) {
    desc->close();
    desc = nullptr;
  }
  return error;
}

void netpollClose(PollDesc* desc) {
  control(EPOLL_CTL_DEL, desc->fd(), 0, 0);
  desc->close();
}

bool netpollAnyWaiters() { return PollDesc::anyWaiters(); }

void netpollBreak() {
  if (breakPending.exchange(true)) return;
  uint64_t one = 1;
  os::rawSyscall(SYS_write, breakFd, word(&one), sizeof one);
}

void netpoll(Nanos until, GList& ready) {
  epoll_event events[kMostEvents];
  intptr_t count = waitForEvents(events, until);
  if (count < 0 && count != -EINTR) fatal("runtime: netpoll failed: the program closed the poller's descriptor");
  for (intptr_t i = 0; i < count; ++i) {
    uint64_t token = events[i].data.u64;
    uint32_t happened = events[i].events;
    if (token > kTimerToken) {
      int32_t directions = (happened & (EPOLLIN | EPOLLRDHUP | EPOLLHUP | EPOLLERR) ? GORT_POLL_READ : 0) |
                           (happened & (EPOLLOUT | EPOLLHUP | EPOLLERR) ? GORT_POLL_WRITE : 0);
      PollDesc::deliver(token, {directions, happened == EPOLLERR, (happened & ~(EPOLLIN | EPOLLOUT)) != 0}, ready);
    } else if (until != 0) {
      // These two are level-triggered and meant for the thread that blocks, so a quick look leaves them alone.
      drainCounter(token == kBreakToken ? breakFd : timerFd);
      if (token == kBreakToken) breakPending.store(false);
    }
  }
}

}  // namespace gort
