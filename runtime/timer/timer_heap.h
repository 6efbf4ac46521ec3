// The timers of one P or one bubble, and the status machine that timer.h describes.
//
// Lock order: a channel's or a descriptor's lock, then lock_. Callbacks run with lock_ released and in no transient
// status. Nothing here wakes a thread: a call reports when a heap's first deadline moved earlier, and timers.h acts on
// it.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "base/function_ref.h"
#include "base/mutex.h"
#include "timer/timer_queue.h"

namespace gort {

// Who makes a change.
struct TimerCaller {
  class TimerHeap& heap;  // Takes the timers that are in no heap.
  bool ownsHeap;          // No other thread can be the owner of `heap` meanwhile.
};

class alignas(64) TimerHeap {
 public:
  struct Change {
    bool wasPending;
    bool earlier;  // Some heap's `earliest` was lowered to the timer's time.
  };

  struct Call {
    gort_timer_fn fn;
    void* arg;
    Nanos lateness;
    bool endsBatch;  // It may free other timers, so none is taken from the heap before it has returned.
  };

  // `earliest` is where the heap publishes its first deadline. `id` is unique among the heaps that exist.
  // When many timers are due within `slack` of the first, it waits for them, since waking for each would cost more than
  // running it.
  TimerHeap(uint16_t id, std::atomic<Nanos>& earliest, Nanos slack = 0);
  ~TimerHeap();

  uint16_t id() const { return id_; }
  static TimerHeap* withId(uint16_t id);

  // Starts a timer that is in no heap and has no other user. Returns whether `earliest` was lowered.
  bool addtimer(Timer* timer, Nanos when, Nanos period);

  // Marks a timer as deleted, and returns whether it was pending. `owned` is the caller's own heap, if any.
  static bool deltimer(Timer* timer, const TimerHeap* owned);

  // Records a new time for a timer in any status.
  static Change modtimer(Timer* timer, Nanos when, Nanos period, TimerCaller caller);

  // Takes a timer that has no other user out of its heap at once, so that its memory can be freed.
  static void detach(Timer* timer);

  // Calls the timers that are due at `now`, and returns whether there were any. `earliest` is then exact, slack aside.
  // `prepare`, if given, sees each batch of calls before they are made.
  bool run(Nanos now, void (*prepare)(std::span<Call> batch) = nullptr);

  // Hands every timer to `heir`. The world is stopped.
  void moveTo(TimerHeap& heir);

  // Drops every timer, as if stopped.
  void clear();

  // Reports every timer to the collector, holding the lock for a few at a time. It purges first, since a deleted timer
  // keeps its argument alive.
  void scan(mem::RootVisitor& visitor);

  // Snapshots, exact only while nobody changes a timer.
  uint32_t entryCount() const { return entryCount_.load(std::memory_order_relaxed); }
  int32_t deletedCount() const;
  bool anyPending() const { return static_cast<int32_t>(entryCount()) > deletedCount(); }

 private:
  bool insert(Timer* timer, TimerWord word);
  void drain(FunctionRef<void(Timer*, TimerWord)> take);
  bool lowerEarliest(Nanos when);
  Nanos firstDeadline() const;
  void publishEarliest();
  void countDeleted(int32_t change, const TimerHeap* owned);

  // These need lock_.
  bool settle(TimerQueue::Entry& entry);
  void cleantimers();
  void adjusttimers(Nanos now);
  void clearDeletedTimers();
  void purgeIfQuarterDeleted();
  bool runtimer(Nanos now, Call& call);
  void unlock();

  SpinLock lock_{LockRank::Timers};
  const uint16_t id_;
  const Nanos slack_;
  TimerQueue queue_;  // Under lock_.

  // No later than any pending timer, slack aside, so a reader may wake early but not late. seq_cst, as the partner of
  // the scheduler's pollUntil: either a sleeper sees the new time, or wakeNetPoller sees the sleeper.
  std::atomic<Nanos>& earliest_;

  // No later than any ModifiedEarlier timer. seq_cst: modtimer lowers this and then earliest_, while publishEarliest
  // stores earliest_ and then loads this.
  std::atomic<Nanos> earliestModified_{kNever};

  // The Deleted timers number deletedByOwner_ + deletedByOthers_ - deletedCleared_, modulo 2^32. The split spares the
  // owner and the lock holder an atomic addition each. relaxed: the sum only decides when to purge.
  std::atomic<uint32_t> deletedByOwner_{0};
  std::atomic<uint32_t> deletedByOthers_{0};
  std::atomic<uint32_t> deletedCleared_{0};
  std::atomic<uint32_t> entryCount_{0};  // queue_.size() when lock_ was last released.
};

}  // namespace gort
