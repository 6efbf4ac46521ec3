// Select.
//
// Go locks every channel before it looks at any. Here a select first looks without locks and tries one ready case as a
// lone operation, so the common select takes one lock. All locks are taken, in address order, only to establish that no
// case is ready: to take the default, or to join the queues.
#include <algorithm>

#include "base/fatal.h"
#include "chan/chan.h"
#include "chan/timer_chan.h"
#include "chan/wait_cache.h"

namespace gort {
namespace {

constexpr gort_select_result kNoCase{-1, GORT_WOULD_BLOCK};
constexpr gort_select_result kLookAgain{-2, GORT_WOULD_BLOCK};

bool sends(const gort_select_case& which) { return which.direction == GORT_SELECT_SEND; }

GORT_ALWAYS_INLINE bool isReady(const gort_select_case& which, Nanos& now) {
  if (which.chan->isTimer) return static_cast<TimerChan*>(which.chan)->ready(now);
  const auto* ch = static_cast<Hchan*>(which.chan);
  return sends(which) ? ch->readyToSend() : ch->readyToReceive();
}

WaitQueue& queueOf(const gort_select_case& which) {
  return sends(which) ? static_cast<Hchan*>(which.chan)->sendq : which.chan->recvq;
}

size_t wordAligned(size_t size) { return alignUp(size, sizeof(void*)); }

// One case with a channel.
struct Record {
  ChanWaiter waiter;
  gort_chan* chan;
  uint32_t index;
  bool last;
};

// A channel's lock is released only after its last record has been read. The owner may be awake by then, but cannot
// leave until it has taken the lock of every case that lost.
void unlockAll(Record* record) {
  for (bool last = false; !last; ++record) {
    gort_chan* ch = record->chan;
    last = record->last;
    if (last || record[1].chan != ch) ch->lock.unlock();
  }
}

// The part of a select that takes all locks. It lays its memory out as the ChanWait, the place to receive, the records
// and the values to send, and moves out of the wait space whatever does not fit.
class LockedSelect {
 public:
  LockedSelect(const gort_select_case* cases, size_t count, size_t live, void* space);
  LockedSelect(const LockedSelect&) = delete;
  ~LockedSelect() {
    if (overflowSize_ != 0) freeWaitMemory(records_, overflowSize_);
  }

  // Returns with all channels locked if no case is ready, and with none otherwise.
  bool lockIfNoneReady(Nanos now);
  void unlock() { unlockAll(records_); }
  gort_select_result wait(WaitReason reason, bool thread);

 private:
  void prepareRecords(size_t count, char* values);
  void leaveQueues(const Record* winner);
  gort_select_result complete(const Record& winner);

  const gort_select_case* cases_;
  size_t live_;
  ChanWait* wait_;
  Record* records_;
  char* received_;
  size_t overflowSize_ = 0;
};

LockedSelect::LockedSelect(const gort_select_case* cases, size_t count, size_t live, void* space)
    : cases_(cases), live_(live) {
  size_t receiveSize = 0;
  size_t restSize = live * sizeof(Record);
  bool receivesPointers = false;
  for (const gort_select_case* which = cases; which != cases + count; ++which) {
    if (which->chan == nullptr) continue;
    size_t size = wordAligned(which->chan->elemSize);
    if (sends(*which)) {
      restSize += size;
    } else {
      receiveSize = std::max(receiveSize, size);
      receivesPointers |= !which->chan->isTimer && static_cast<Hchan*>(which->chan)->pointers != nullptr;
    }
  }

  // The collector must see a value that has been received; the owner's own variable covers one that is being sent.
  size_t room = G::kWaitSpace - sizeof(ChanWait);
  char* unused = static_cast<char*>(space) + sizeof(ChanWait);
  received_ = nullptr;
  if (receiveSize <= room) {
    received_ = unused;
    unused += receiveSize;
    room -= receiveSize;
  } else if (receivesPointers) {
    // This may park, so it precedes every use of the wait space.
    received_ = static_cast<char*>(mem::newConservative(receiveSize));
  } else {
    restSize += receiveSize;
  }
  if (restSize > room) {
    overflowSize_ = restSize;
    unused = static_cast<char*>(allocateWaitMemory(restSize));
  }
  if (received_ == nullptr) received_ = unused + restSize - receiveSize;
  wait_ = new (space) ChanWait(unused);
  wait_->isSelect = true;
  records_ = reinterpret_cast<Record*>(unused);
  prepareRecords(count, reinterpret_cast<char*>(records_ + live));
}

void LockedSelect::prepareRecords(size_t count, char* values) {
  Record* record = records_;
  for (uint32_t index = 0; index < count; ++index) {
    const gort_select_case& which = cases_[index];
    if (which.chan == nullptr) continue;
    *record++ = {{nullptr, nullptr, wait_, sends(which) ? values : received_}, which.chan, index, false};
    if (sends(which)) values += wordAligned(which.chan->elemSize);
  }
  auto byAddress = [](const Record& a, const Record& b) { return a.chan < b.chan; };
  if (live_ > 2)
    std::sort(records_, record, byAddress);
  else if (byAddress(record[-1], records_[0]))
    std::swap(record[-1], records_[0]);
  record[-1].last = true;
}

bool LockedSelect::lockIfNoneReady(Nanos now) {
  bool anyReady = false;
  for (size_t i = 0; i < live_; ++i) {
    if (i == 0 || records_[i].chan != records_[i - 1].chan) records_[i].chan->lock.lock();
    anyReady |= isReady(cases_[records_[i].index], now);
  }
  if (anyReady) unlock();
  return !anyReady;
}

gort_select_result LockedSelect::wait(WaitReason reason, bool thread) {
  wait_->several = live_ > 1;
  wait_->thread = thread;
  for (Record* record = records_; record != records_ + live_; ++record) {
    const gort_select_case& which = cases_[record->index];
    if (sends(which)) static_cast<Hchan*>(which.chan)->copyElement(record->waiter.value, which.elem);
    queueOf(which).push(&record->waiter);
    if (which.chan->isTimer) static_cast<TimerChan*>(which.chan)->updateAlarm();
  }
  if (GORT_UNLIKELY(thread)) {
    unlock();
    wait_->note.sleep();
  } else {
    auto commit = [](G*, void* records) {
      unlockAll(static_cast<Record*>(records));
      return true;
    };
    gopark(commit, records_, reason);
  }
  auto* winner = live_ > 1 ? reinterpret_cast<Record*>(wait_->winner()) : records_;
  leaveQueues(winner);
  return complete(*winner);
}

void LockedSelect::leaveQueues(const Record* winner) {
  for (Record* record = records_; record != records_ + live_; ++record) {
    const gort_select_case& which = cases_[record->index];
    if (record != winner) {
      LockGuard guard(which.chan->lock);
      if (record->waiter.next != nullptr) {
        queueOf(which).remove(&record->waiter);
        if (which.chan->isTimer) static_cast<TimerChan*>(which.chan)->updateAlarm();
      }
    }
    if (sends(which)) static_cast<Hchan*>(which.chan)->forgetElement(record->waiter.value);
  }
}

gort_select_result LockedSelect::complete(const Record& winner) {
  const gort_select_case& which = cases_[winner.index];
  gort_select_result result{winner.index, wait_->closed ? GORT_CLOSED : GORT_OK};
  // A channel that is named in the wait space would stay alive until the next wait.
  for (size_t i = 0; i < live_; ++i) records_[i].chan = nullptr;
  if (sends(which)) return result;
  if (which.chan->isTimer) {
    static_cast<TimerChan*>(which.chan)->fill(which.elem, *reinterpret_cast<Nanos*>(received_));
    return result;
  }
  const auto* ch = static_cast<Hchan*>(which.chan);
  if (result.status == GORT_CLOSED) {
    if (which.elem != nullptr) ch->clearElement(which.elem);
    return result;
  }
  if (which.elem != nullptr) ch->copyElement(which.elem, received_);
  ch->forgetElement(received_);
  return result;
}

// These two return kLookAgain if some case turns out to be ready. They are apart so that a parked goroutine's stack has
// no unused space, which would be copied at each eviction and could hold stale pointers.

GORT_NOINLINE gort_select_result parkOnAll(const gort_select_case* cases, size_t count, size_t live, Nanos now,
                                           WaitReason reason) {
  LockedSelect select(cases, count, live, getg()->waitSpaceAs<char>());
  return select.lockIfNoneReady(now) ? select.wait(reason, false) : kLookAgain;
}

GORT_NOINLINE gort_select_result finishWithoutParking(const gort_select_case* cases, size_t count, size_t live,
                                                      Nanos now, bool block) {
  alignas(ChanWait) char space[G::kWaitSpace];
  LockedSelect select(cases, count, live, space);
  if (!select.lockIfNoneReady(now)) return kLookAgain;
  if (block) return select.wait(GORT_WAIT_SELECT, true);
  select.unlock();
  return kNoCase;
}

GORT_ALWAYS_INLINE gort_select_result runSelect(const gort_select_case* cases, size_t count, bool block,
                                                const char* function, WaitReason reason) {
  for (;;) {
    Nanos now = 0;
    size_t live = 0;
    size_t chosen = 0;
    uint32_t ready = 0;
    for (size_t index = 0; index < count; ++index) {
      if (cases[index].chan == nullptr) continue;
      ++live;
      if (isReady(cases[index], now) && (++ready == 1 || cheaprandn(ready) == 0)) chosen = index;
    }
    if (ready != 0) {
      const gort_select_case& which = cases[chosen];
      gort_status status =
          sends(which) ? chansend(which.chan, which.elem, false) : chanrecv(which.chan, which.elem, false);
      if (status != GORT_WOULD_BLOCK) return {static_cast<intptr_t>(chosen), status};
      continue;
    }
    if (!block && live <= 1) return kNoCase;
    if (live == 0) waitForever(function, GORT_WAIT_SELECT_NO_CASES);
    if (block && !onGoroutine() && getp() != nullptr) misuseOffGoroutine(function);
    gort_select_result result = block && onGoroutine() ? parkOnAll(cases, count, live, now, reason)
                                                       : finishWithoutParking(cases, count, live, now, block);
    if (result.index != kLookAgain.index) return result;
  }
}

// Checks the cases, and says whether only the caller's bubble can make one ready.
bool checkCases(const gort_select_case* cases, size_t count) {
  if (GORT_UNLIKELY(count > UINT32_MAX)) misuse("gort_select", "there are more than 2^32 - 1 cases");
  bool durable = true;
  for (const gort_select_case* which = cases; which != cases + count; ++which) {
    if (which->chan == nullptr) continue;
    if (GORT_UNLIKELY(which->direction != GORT_SELECT_RECV && (!sends(*which) || which->chan->isTimer)))
      misuse("gort_select", "a case must receive, or send on a channel that is not a timer's");
    if (GORT_LIKELY(which->chan->bubble == 0))
      durable = false;
    else
      requireBubbleOf(which->chan, "select on synctest channel from outside bubble");
  }
  return durable;
}

}  // namespace

gort_select_result selectgo(const gort_select_case* cases, size_t count, bool block) {
  syncPoint();
  WaitReason reason = checkCases(cases, count) ? GORT_WAIT_SYNCTEST_SELECT : GORT_WAIT_SELECT;
  return runSelect(cases, count, block, "gort_select", reason);
}

bool forEachAwaitedChannel(const ChanWait& wait, FunctionRef<void(const void*)> visit) {
  if (!wait.isSelect) return visit(wait.awaited()), true;
  for (const auto* record = static_cast<const Record*>(wait.awaited());; ++record) {
    if (record->chan->isTimer && static_cast<TimerChan*>(record->chan)->pending()) return false;
    visit(record->chan);
    if (record->last) return true;
  }
}

gort_status waitAsSelect(gort_chan* ch, void* elem, uintptr_t direction, WaitReason reason) {
  gort_select_case only{ch, elem, direction};
  return runSelect(&only, 1, true, sends(only) ? "gort_chan_send" : "gort_chan_recv", reason).status;
}

}  // namespace gort
