// A timer and its status word.
//
// The status says whether the timer has an entry in a heap, and what that entry is worth. Stopping a timer, or moving
// it later, changes only the timer; whoever next holds the heap's lock brings the entry into line.
//
//   addtimer     Removed -> Waiting
//   deltimer     Waiting, Modified* -> Deleted
//   modtimer     any settled status -> Modifying -> Waiting, ModifiedLater or ModifiedEarlier
//   lock holder  Deleted -> Removed;  Modified* -> Moving -> Waiting;  Waiting -> Running -> Removed or Waiting
//
// Modifying, Moving and Running are transient: whoever set one owns the timer's fields, and everybody else waits. A
// lock holder waits for Modifying, so a modifier of a timer that is in a heap only ever tries that heap's lock. Go 1.14
// also has Removing; here a deleted timer leaves its heap in one step, since nothing of it is read afterwards.
#pragma once

#include <gort/timer.h>

#include <atomic>
#include <cstdint>

#include "base/nanos.h"

namespace gort {

enum class TimerStatus : uint8_t {
  Removed,          // In no heap.
  Waiting,          // Its entry's `when` equals `nextwhen`.
  ModifiedLater,    // `nextwhen` has only grown since the timer was last Waiting or ModifiedEarlier.
  ModifiedEarlier,  // Its entry's `when` may be after `nextwhen`, which the heap's `earliestModified_` covers.
  Deleted,          // Stopped, but its entry remains.
  Modifying,
  Moving,
  Running,
};

// Changed as a whole, so that the swap that deletes a timer also tells which heap counts it.
struct alignas(4) TimerWord {
  uint8_t clientFlag;  // gort_timer::client_flag.
  TimerStatus status : 5;
  bool isChannel : 1;    // The object is a ChannelTimer, and the rest of Timer does not exist.
  bool bubbled : 1;      // It runs on a bubble's clock.
  bool clientOwned : 1;  // From gort_timer_create: another timer's callback may free it and its `arg`.
  uint16_t heap;         // Meaningless when Removed.

  TimerWord with(TimerStatus next) const {
    TimerWord word = *this;
    word.status = next;
    return word;
  }
  bool transient() const { return status >= TimerStatus::Modifying; }
  bool pending() const { return status != TimerStatus::Removed && status != TimerStatus::Deleted; }
};

// What a gort_timer points to.
struct TimerHead {
  void* client = nullptr;
  std::atomic<TimerWord> word{};

  // Under the heap's lock. The entry is at this index or at an ancestor of it, so that entries can rise, as many do at
  // every pop, without their timers being touched.
  uint32_t index = 0;
};

struct Timer : TimerHead {
  Timer(gort_timer_fn callback, void* argument) : fn(callback), arg(argument) {}

  // These change only in a transient status that the writer set, or while the timer is stopped and has one user.
  Nanos nextwhen = 0;
  Nanos period = 0;
  gort_timer_fn fn;
  void* arg;
};
static_assert(std::atomic<TimerWord>::is_always_lock_free);

// Unlike kNever, a timer for this time counts as pending.
inline constexpr Nanos kLatest = kNever - 1;

inline Nanos deadlineAfter(Nanos now, Nanos duration) { return duration < kLatest - now ? now + duration : kLatest; }

// The first tick after `now` of a ticker that was due at `due`.
inline Nanos nextTick(Nanos due, Nanos period, Nanos now) { return deadlineAfter(now - (now - due) % period, period); }

}  // namespace gort
