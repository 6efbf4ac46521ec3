// What the runtime knows of one registered descriptor: its readiness, its waiters and its deadlines.
//
// Events and timer calls may arrive after a descriptor is closed, so these objects are recycled and never freed while
// the runtime runs. A stale call at worst makes a waiter repeat its system call.
#pragma once

#include <gort/poll.h>

#include <atomic>

#include "base/mutex.h"
#include "sched/g.h"
#include "timer/timer.h"

namespace gort {

class PollDesc {
 public:
  static PollDesc* open(int fd);
  void close();
  static void freeAll();

  int fd() const { return fd_; }

  // Identifies this use of the object to the kernel.
  uint64_t token() const;
  struct Event {
    int32_t directions;
    bool onlyError;
    bool irregular;  // An error, an end of the stream, or urgent data.
  };
  // Records an event, and appends the goroutines that it wakes.
  static void deliver(uint64_t token, Event event, GList& ready);

  // See <gort/poll.h>.
  gort_status reset(int32_t direction);
  gort_status wait(int32_t direction);
  void setDeadline(Nanos timeout, int32_t directions);
  void unblock();

  // Repeats a system call on the descriptor until it does not say that it would block.
  gort_poll_result transfer(int32_t direction, uintptr_t call, const void* buffer, size_t size, uintptr_t flags);
  gort_poll_result readTcp(void* buffer, size_t size);

  static bool anyWaiters();

 private:
  // One direction.
  struct Side {
    Side(gort_timer_fn expire, PollDesc* owner) : timer(expire, owner) {}

    // Returns the goroutine to wake, or else leaves word for the next one.
    G* signal();

    // kQuiet, kSignalled, or the parked G. seq_cst: whoever ends waits sets a flag and then signals, while a waiter
    // clears a signal and then reads the flags.
    std::atomic<uintptr_t> state{0};
    uint32_t waiterShard = 0;  // Where the parked G is counted.
    Nanos deadline = kNever;   // Under lock_.
    Timer timer;
  };

  // The bits of flags_ below kGeneration. The first two say that the deadline of that direction has passed.
  enum : uint32_t {
    kClosing = 4,
    kFailed = 8,
    kDrained = 16,    // readTcp has emptied the socket since the last event, or is about to.
    kIrregular = 32,  // A short read no longer shows that nothing is left.
    kGeneration = 64,
  };
  static_assert((GORT_POLL_READ | GORT_POLL_WRITE) < kClosing);

  PollDesc();
  Side& side(int32_t direction) { return direction == GORT_POLL_READ ? read_ : write_; }
  gort_status check(int32_t direction) const;
  void expireIfDue(int32_t direction);
  bool hasDeadline(int32_t direction);

  // The pool overwrites these in a free object.
  [[maybe_unused]] void* poolLinks_[2];

  std::atomic<uint32_t> flags_{0};
  int fd_ = -1;
  bool constructed_ = true;
  uint8_t trustedWaits_ = 0;  // The reader's: how many more times readTcp may wait without trying first.
  SpinLock lock_{LockRank::PollDesc};
  Side read_;
  Side write_;
};

}  // namespace gort
