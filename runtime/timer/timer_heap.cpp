#include "timer/timer_heap.h"

#include <algorithm>

#include "base/fatal.h"

namespace gort {
namespace {

using enum TimerStatus;

std::atomic<TimerHeap*> heapsById[UINT16_MAX + 1];

// Waits out a transient status. acquire: pairs with the release store that ends it.
TimerWord settledWord(const Timer* timer) {
  for (Backoff backoff;; backoff.wait()) {
    TimerWord word = timer->word.load(std::memory_order_acquire);
    if (!word.transient()) return word;
  }
}

bool changeStatus(Timer* timer, TimerWord from, TimerStatus to) {
  return timer->word.compare_exchange_strong(from, from.with(to), std::memory_order_acq_rel);
}

void endTransient(Timer* timer, TimerWord word, TimerStatus to) {
  timer->word.store(word.with(to), std::memory_order_release);
}

bool lowerTo(std::atomic<Nanos>& bound, Nanos when) {
  for (Nanos seen = bound.load(); when < seen;)
    if (bound.compare_exchange_strong(seen, when)) return true;
  return false;
}

// For a counter with one writer at a time.
void bump(std::atomic<uint32_t>& counter, int32_t change) {
  counter.store(counter.load(std::memory_order_relaxed) + change, std::memory_order_relaxed);
}

}  // namespace

TimerHeap::TimerHeap(uint16_t id, std::atomic<Nanos>& earliest, Nanos slack)
    : id_(id), slack_(slack), earliest_(earliest) {
  earliest_.store(kNever);
  heapsById[id].store(this, std::memory_order_release);
}

TimerHeap::~TimerHeap() {
  clear();
  heapsById[id_].store(nullptr, std::memory_order_relaxed);
}

TimerHeap* TimerHeap::withId(uint16_t id) { return heapsById[id].load(std::memory_order_acquire); }

int32_t TimerHeap::deletedCount() const {
  return static_cast<int32_t>(deletedByOwner_.load(std::memory_order_relaxed) +
                              deletedByOthers_.load(std::memory_order_relaxed) -
                              deletedCleared_.load(std::memory_order_relaxed));
}

void TimerHeap::countDeleted(int32_t change, const TimerHeap* owned) {
  if (owned == this)
    bump(deletedByOwner_, change);
  else
    deletedByOthers_.fetch_add(change, std::memory_order_relaxed);
}

void TimerHeap::unlock() {
  entryCount_.store(queue_.size(), std::memory_order_relaxed);
  lock_.unlock();
}

bool TimerHeap::lowerEarliest(Nanos when) { return lowerTo(earliest_, when); }

Nanos TimerHeap::firstDeadline() const {
  constexpr uint32_t kSmallestCrowd = 16;
  constexpr uint32_t kSample = 64;
  if (queue_.size() < kSmallestCrowd) return queue_.empty() ? kNever : queue_[0].when;
  TimerQueue::Crowd crowd = queue_.crowdUntil(deadlineAfter(queue_[0].when, slack_), kSample);
  return crowd.size < kSmallestCrowd ? queue_[0].when : crowd.latest;
}

void TimerHeap::publishEarliest() {
  Nanos first = std::min(firstDeadline(), earliestModified_.load());
  if (first == earliest_.load()) return;
  earliest_.store(first);
  lowerEarliest(earliestModified_.load());
}

// Gives an entry to a timer that has none and that the caller owns. Purging here as well as in run() bounds the heap of
// a goroutine that starts and stops timers without ever blocking.
bool TimerHeap::insert(Timer* timer, TimerWord word) {
  Nanos when = timer->nextwhen;
  word.heap = id_;
  lock_.lock();
  if (deletedCount() > 0) {
    cleantimers();
    purgeIfQuarterDeleted();
  }
  queue_.push(when, timer);
  bool earlier = lowerEarliest(when);
  endTransient(timer, word, Waiting);
  unlock();
  return earlier;
}

bool TimerHeap::addtimer(Timer* timer, Nanos when, Nanos period) {
  TimerWord word = timer->word.load(std::memory_order_relaxed);
  if (word.status != Removed) misuse("gort_addtimer", "the timer has been started before; use gort_modtimer");
  timer->nextwhen = when;
  timer->period = period;
  return insert(timer, word);
}

bool TimerHeap::deltimer(Timer* timer, const TimerHeap* owned) {
  for (;;) {
    TimerWord word = settledWord(timer);
    if (!word.pending()) return false;
    if (!changeStatus(timer, word, Deleted)) continue;
    withId(word.heap)->countDeleted(1, owned);
    return true;
  }
}

TimerHeap::Change TimerHeap::modtimer(Timer* timer, Nanos when, Nanos period, TimerCaller caller) {
  TimerWord word = settledWord(timer);
  while (!changeStatus(timer, word, Modifying)) word = settledWord(timer);
  Nanos previous = timer->nextwhen;
  timer->nextwhen = when;
  timer->period = period;
  if (word.status == Removed) return {false, caller.heap.insert(timer, word)};

  TimerHeap& heap = *withId(word.heap);
  if (word.status == Deleted) heap.countDeleted(-1, caller.ownsHeap ? &caller.heap : nullptr);

  // A deleted timer may have been ModifiedEarlier. Then earliestModified_ still covers `previous`, for only the pass
  // that would have removed the timer raises it. That pass treats both Modified statuses alike.
  if (when >= previous) {
    endTransient(timer, word, word.status == ModifiedEarlier ? ModifiedEarlier : ModifiedLater);
    return {word.pending(), false};
  }
  // Go always defers a move to an earlier time, and then pays for a pass over the whole heap. Sifting touches a few
  // entries, so the deferral is kept for when the lock is busy.
  if (heap.lock_.tryLockBriefly()) {
    heap.queue_.reschedule(heap.queue_.find(timer), when);
    bool earlier = heap.lowerEarliest(when);
    endTransient(timer, word, Waiting);
    heap.unlock();
    return {word.pending(), earlier};
  }
  lowerTo(heap.earliestModified_, when);
  bool earlier = heap.lowerEarliest(when);
  endTransient(timer, word, ModifiedEarlier);
  return {word.pending(), earlier};
}

void TimerHeap::detach(Timer* timer) {
  for (;;) {
    TimerWord word = settledWord(timer);
    if (word.status == Removed) return;
    TimerHeap& heap = *withId(word.heap);
    heap.lock_.lock();
    TimerWord locked = timer->word.load(std::memory_order_acquire);
    if (locked.status != Removed && locked.heap == word.heap) {
      heap.queue_.remove(heap.queue_.find(timer));
      if (locked.status == Deleted) bump(heap.deletedCleared_, 1);
      endTransient(timer, locked, Removed);
    }
    heap.unlock();
  }
}

// Applies what was recorded in a timer to a copy of its entry. Returns false if the entry is to go; the timer may then
// be freed or started again at once, and must not be touched.
bool TimerHeap::settle(TimerQueue::Entry& entry) {
  for (Timer* timer = entry.timer;;) {
    TimerWord word = settledWord(timer);
    if (word.status == Waiting) return true;
    if (!changeStatus(timer, word, word.status == Deleted ? Removed : Moving)) continue;
    if (word.status == Deleted) {
      bump(deletedCleared_, 1);
      return false;
    }
    entry.when = timer->nextwhen;
    endTransient(timer, word, Waiting);
    return true;
  }
}

// Settles timers at the top until the first entry tells the truth.
void TimerHeap::cleantimers() {
  while (!queue_.empty()) {
    TimerQueue::Entry top = queue_[0];
    if (!settle(top))
      queue_.remove(0);
    else if (top.when != queue_[0].when)
      queue_.reschedule(0, top.when);
    else
      return;
  }
}

// Settles every timer in one pass.
void TimerHeap::clearDeletedTimers() {
  // A modifier that lowered earliestModified_ before this store still holds Modifying or has set ModifiedEarlier, and
  // the pass settles either.
  if (earliestModified_.load() != kNever) earliestModified_.store(kNever);
  queue_.rebuild([this](TimerQueue::Entry& entry) { return settle(entry); });
}

void TimerHeap::purgeIfQuarterDeleted() {
  if (deletedCount() > static_cast<int32_t>(queue_.size() / 4)) clearDeletedTimers();
}

// Finds the timers that were moved earlier without being sifted, once one of them may be due.
void TimerHeap::adjusttimers(Nanos now) {
  if (earliestModified_.load() <= now) clearDeletedTimers();
}

// Takes the first timer if it is due, and says what to call for it.
bool TimerHeap::runtimer(Nanos now, Call& call) {
  for (;;) {
    cleantimers();
    if (queue_.empty() || queue_[0].when > now) return false;
    auto [when, timer] = queue_[0];
    TimerWord word = timer->word.load(std::memory_order_relaxed);
    if (word.status != Waiting || !changeStatus(timer, word, Running)) continue;

    call = {timer->fn, timer->arg, now - when, word.clientOwned};
    __builtin_prefetch(call.arg);
    if (timer->period > 0) {
      timer->nextwhen = nextTick(when, timer->period, now);
      queue_.reschedule(0, timer->nextwhen);
      endTransient(timer, word, Waiting);
    } else {
      queue_.remove(0);
      endTransient(timer, word, Removed);
    }
    return true;
  }
}

bool TimerHeap::run(Nanos now, void (*prepare)(std::span<Call>)) {
  // Calls are taken in batches, so that a thief and an owner who keeps adding do not trade the lock for every timer.
  constexpr int kBatch = 32;
  Call calls[kBatch];
  for (bool ran = false, more = true;; ran = true) {
    int count = 0;
    lock_.lock();
    adjusttimers(now);
    while (count < kBatch && (more = runtimer(now, calls[count])) && !calls[count++].endsBatch) {
    }
    if (!more) {
      purgeIfQuarterDeleted();
      publishEarliest();
    }
    unlock();
    std::span batch(calls, count);
    if (prepare != nullptr) prepare(batch);
    for (const Call& call : batch) call.fn(call.arg, call.lateness);
    if (!more) return ran || count != 0;
  }
}

// Empties the heap, giving each pending timer to `take` in status Moving. Threads without a P change timers even while
// the world is stopped, so the statuses are honoured here too.
void TimerHeap::drain(FunctionRef<void(Timer*, TimerWord)> take) {
  lock_.lock();
  earliestModified_.store(kNever);
  queue_.rebuild([&](TimerQueue::Entry& entry) {
    while (settle(entry)) {
      TimerWord word = entry.timer->word.load(std::memory_order_relaxed);
      if (word.status != Waiting || !changeStatus(entry.timer, word, Moving)) continue;
      take(entry.timer, word);
      break;
    }
    return false;
  });
  publishEarliest();
  unlock();
}

void TimerHeap::moveTo(TimerHeap& heir) {
  drain([&](Timer* timer, TimerWord word) { heir.insert(timer, word); });
}

void TimerHeap::clear() {
  drain([](Timer* timer, TimerWord word) { endTransient(timer, word, Removed); });
}

void TimerHeap::scan(mem::RootVisitor& visitor) {
  constexpr uint32_t kChunk = 256;
  lock_.lock();
  if (deletedCount() > 0 && queue_.size() <= kChunk) clearDeletedTimers();
  purgeIfQuarterDeleted();
  unlock();
  for (uint32_t end = UINT32_MAX; end != 0;) {
    const Timer* timers[kChunk];
    uint32_t count = 0;
    lock_.lock();
    for (end = std::min(end, queue_.size()); end != 0 && count < kChunk;) timers[count++] = queue_[--end].timer;
    unlock();
    for (uint32_t i = 0; i < count; ++i) visitor.visit(timers[i]);
  }
}

}  // namespace gort
