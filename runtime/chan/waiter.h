// The records with which a goroutine or a thread waits on channels.
//
// None of it lies on a stack that may be evicted meanwhile. So a value in flight is copied twice: between
// its owner's variable and the record by the owner, and between the record and the peer by the peer.
#pragma once

#include <atomic>

#include "os/note.h"
#include "sched/sched.h"

namespace gort {

struct ChanWaiter;

// One blocked send, receive or select. A goroutine's begins its wait space.
struct ChanWait {
  // At first the complement of an address, which the collector does not follow: that of the channel, or of the records
  // if `isSelect`. If there are several records, the peers race to replace it with the one whose operation happened.
  std::atomic<intptr_t> outcome;
  bool isSelect = false;
  bool several = false;
  bool closed = false;  // The winner's channel was closed.
  bool thread = false;  // It sleeps on `note`.
  os::Note note;

  explicit ChanWait(const void* awaited) : outcome(~reinterpret_cast<intptr_t>(awaited)) {}

  const void* awaited() const { return reinterpret_cast<void*>(~outcome.load(std::memory_order_relaxed)); }
  ChanWaiter* winner() const { return reinterpret_cast<ChanWaiter*>(outcome.load(std::memory_order_relaxed)); }

  // relaxed: the wake-up orders everything that the winner reads.
  bool decideFor(ChanWaiter* waiter) {
    if (!several) return true;
    intptr_t seen = outcome.load(std::memory_order_relaxed);
    return seen < 0 &&
           outcome.compare_exchange_strong(seen, reinterpret_cast<intptr_t>(waiter), std::memory_order_relaxed);
  }

  G* goroutine() { return G::ofWaitSpace(this); }

  // Called with no channel locked. The records may vanish at once.
  void wake() {
    if (GORT_UNLIKELY(thread))
      note.wake();
    else
      goready(goroutine());
  }
};

// One place in one channel's queue, under that channel's lock.
struct ChanWaiter {
  ChanWaiter* next;  // Null when in no queue.
  ChanWaiter* previous;
  ChanWait* wait;
  void* value;  // What to send, or where to receive; null to discard.
};

// First in, first out, as a ring behind one word. Only empty() may be called without the channel's lock.
class WaitQueue {
 public:
  bool empty() const { return first_.load(std::memory_order_acquire) == nullptr; }

  void push(ChanWaiter* waiter) {
    ChanWaiter* first = first_.load(std::memory_order_relaxed);
    if (first == nullptr) {
      waiter->next = waiter->previous = waiter;
      first_.store(waiter, std::memory_order_release);
      return;
    }
    waiter->next = first;
    waiter->previous = first->previous;
    first->previous->next = waiter;
    first->previous = waiter;
  }

  void remove(ChanWaiter* waiter) {
    if (waiter->next == waiter) {
      first_.store(nullptr, std::memory_order_release);
    } else {
      waiter->previous->next = waiter->next;
      waiter->next->previous = waiter->previous;
      if (first_.load(std::memory_order_relaxed) == waiter) first_.store(waiter->next, std::memory_order_release);
    }
    waiter->next = nullptr;
  }

  void forgetAll() { first_.store(nullptr, std::memory_order_relaxed); }

  // Removes the first waiter that has not been served elsewhere, and makes it the winner. The caller must wake it.
  ChanWaiter* claim() {
    while (ChanWaiter* waiter = first_.load(std::memory_order_relaxed)) {
      remove(waiter);
      if (waiter->wait->decideFor(waiter)) return waiter;
    }
    return nullptr;
  }

 private:
  std::atomic<ChanWaiter*> first_{nullptr};
};

}  // namespace gort
