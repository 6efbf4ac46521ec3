#include "chan/chan.h"

#include <gort/heap.h>

#include <initializer_list>

#include "base/memory.h"
#include "chan/timer_chan.h"
#include "timer/bubble.h"

namespace gort {
namespace {

// Go's limit on one object.
constexpr size_t kLargestBuffer = (size_t{1} << 48) - sizeof(Hchan);

// A lone send or receive, laid over the wait space.
struct LoneWait {
  explicit LoneWait(const Hchan& ch) : wait(&ch) {}
  bool holdsValue() const { return waiter.value == value; }

  ChanWait wait;
  ChanWaiter waiter;
  char value[G::kWaitSpace - sizeof(ChanWait) - sizeof(ChanWaiter)];
};

bool fitsLimits(size_t elemSize, size_t capacity) {
  size_t bytes = 0;
  return elemSize <= UINT16_MAX && capacity <= INTPTR_MAX && !__builtin_mul_overflow(elemSize, capacity, &bytes) &&
         bytes <= kLargestBuffer;
}

Hchan* initChan(void* memory, size_t elemSize, size_t capacity) {
  auto* ch = new (memory) Hchan;
  ch->elemSize = static_cast<uint16_t>(elemSize);
  ch->capacity = capacity;
  ch->bubble = currentBubbleId();
  if (capacity != 0 && elemSize != 0) ch->buffer = reinterpret_cast<char*>(ch + 1);
  return ch;
}

char* slotAt(const Hchan& ch, size_t index) { return ch.buffer + index * ch.elemSize; }

// The caller's wait space as the last waiter of `queue`. An element that is too large for it stays at `elem` if the
// caller's stack is never evicted. Null if neither will do.
GORT_ALWAYS_INLINE LoneWait* enqueueLone(const Hchan& ch, WaitQueue& queue, void* elem) {
  bool fits = ch.elemSize <= sizeof(LoneWait::value);
  if (GORT_UNLIKELY(!onGoroutine() || (!fits && (elem == nullptr || (getg()->flags & kGSharesHome) != 0))))
    return nullptr;
  auto* lone = new (getg()->waitSpaceAs<LoneWait>()) LoneWait(ch);
  lone->waiter.wait = &lone->wait;
  lone->waiter.value = fits ? lone->value : elem;
  queue.push(&lone->waiter);
  return lone;
}

// These two are entered with the channel locked.

GORT_NOINLINE gort_status waitToSend(Hchan& ch, void* elem) {
  WaitReason reason = ch.bubble != 0 ? GORT_WAIT_SYNCTEST_CHAN_SEND : GORT_WAIT_CHAN_SEND;
  LoneWait* lone = enqueueLone(ch, ch.sendq, elem);
  if (lone == nullptr) {
    ch.lock.unlock();
    return waitAsSelect(&ch, elem, GORT_SELECT_SEND, reason);
  }
  if (lone->holdsValue()) ch.copyElement(lone->value, elem);
  goparkunlock(ch.lock, reason);
  if (lone->holdsValue()) ch.forgetElement(lone->value);
  return lone->wait.closed ? GORT_CLOSED : GORT_OK;
}

GORT_NOINLINE gort_status waitToReceive(Hchan& ch, void* elem) {
  WaitReason reason = ch.bubble != 0 ? GORT_WAIT_SYNCTEST_CHAN_RECEIVE : GORT_WAIT_CHAN_RECEIVE;
  LoneWait* lone = enqueueLone(ch, ch.recvq, elem);
  if (lone == nullptr) {
    ch.lock.unlock();
    return waitAsSelect(&ch, elem, GORT_SELECT_RECV, reason);
  }
  goparkunlock(ch.lock, reason);
  if (lone->wait.closed) {
    if (elem != nullptr) ch.clearElement(elem);
    return GORT_CLOSED;
  }
  if (!lone->holdsValue()) return GORT_OK;
  if (elem != nullptr) ch.copyElement(elem, lone->value);
  ch.forgetElement(lone->value);
  return GORT_OK;
}

GORT_ALWAYS_INLINE gort_status unlockAndWake(Hchan& ch, ChanWaiter* peer) {
  ch.lock.unlock();
  if (peer != nullptr) peer->wait->wake();
  return GORT_OK;
}

}  // namespace

Hchan* makechan(const gort_type* elem, size_t capacity) {
  if (!fitsLimits(elem->size, capacity)) return nullptr;
  if (elem->pointer_bytes == 0 || capacity == 0) {
    Hchan* ch = initChan(mem::newBytes(sizeof(Hchan) + elem->size * capacity), elem->size, capacity);
    if (elem->pointer_bytes != 0) ch->pointers = elem;
    return ch;
  }
  constexpr size_t kBufferWord = sizeof(Hchan) / sizeof(void*) - 2;
  static gort_site site{0, sizeof(Hchan), uint64_t{1} << kBufferWord};
  void* buffer = mem::newArray(elem, capacity);
  Hchan* ch = initChan(gort_alloc_site(&site), elem->size, capacity);
  GORT_ASSERT(reinterpret_cast<char**>(ch) + kBufferWord == &ch->buffer);
  ch->buffer = static_cast<char*>(buffer);
  ch->pointers = elem;
  return ch;
}

Hchan* createChan(size_t elemSize, size_t capacity) {
  if (!fitsLimits(elemSize, capacity)) return nullptr;
  void* memory = malloc(sizeof(Hchan) + elemSize * capacity);
  return memory != nullptr ? initChan(memory, elemSize, capacity) : nullptr;
}

void releaseChan(gort_chan* ch) {
  if (ch == nullptr) return;
  if (ch->isTimer) misuse("gort_chan_release", "a timer's channel is freed by gort_timer_release");
  // Whoever woke the caller may still be on its way out of the lock.
  ch->lock.lock();
  ch->lock.unlock();
  free(ch);
}

gort_status chansend(gort_chan* any, const void* elem, bool block) {
  syncPoint();
  if (GORT_UNLIKELY(any == nullptr)) {
    if (block) waitForever("gort_chan_send", GORT_WAIT_CHAN_SEND_NIL);
    return GORT_WOULD_BLOCK;
  }
  if (GORT_UNLIKELY(any->isTimer)) misuse("gort_chan_send", "a timer's channel is for receiving only");
  if (GORT_UNLIKELY(any->bubble != 0)) requireBubbleOf(any, "send on synctest channel from outside bubble");
  Hchan& ch = *static_cast<Hchan*>(any);
  if (!block && !ch.readyToSend()) return GORT_WOULD_BLOCK;

  ch.lock.lock();
  if (GORT_UNLIKELY(ch.closed.load(std::memory_order_relaxed))) {
    ch.lock.unlock();
    return GORT_CLOSED;
  }
  if (ChanWaiter* receiver = ch.recvq.claim()) {
    ch.copyElement(receiver->value, elem);
    return unlockAndWake(ch, receiver);
  }
  size_t count = ch.count.load(std::memory_order_relaxed);
  if (count < ch.capacity) {
    size_t index = ch.oldest + count;
    ch.copyElement(slotAt(ch, index < ch.capacity ? index : index - ch.capacity), elem);
    ch.count.store(count + 1, std::memory_order_release);
    return unlockAndWake(ch, nullptr);
  }
  if (block) return waitToSend(ch, const_cast<void*>(elem));
  ch.lock.unlock();
  return GORT_WOULD_BLOCK;
}

gort_status chanrecv(gort_chan* any, void* elem, bool block) {
  syncPoint();
  if (GORT_UNLIKELY(any == nullptr)) {
    if (block) waitForever("gort_chan_recv", GORT_WAIT_CHAN_RECEIVE_NIL);
    return GORT_WOULD_BLOCK;
  }
  if (GORT_UNLIKELY(any->bubble != 0)) requireBubbleOf(any, "receive on synctest channel from outside bubble");
  if (GORT_UNLIKELY(any->isTimer)) return static_cast<TimerChan*>(any)->receive(elem, block);
  Hchan& ch = *static_cast<Hchan*>(any);
  if (!block && !ch.readyToReceive()) return GORT_WOULD_BLOCK;

  // A channel that is closed and empty stays so, and its many readers need not share a lock.
  bool drained = ch.closed.load(std::memory_order_acquire) && ch.count.load(std::memory_order_acquire) == 0;
  if (GORT_LIKELY(!drained)) {
    ch.lock.lock();
    ChanWaiter* sender = ch.sendq.claim();
    if (size_t count = ch.count.load(std::memory_order_relaxed)) {
      char* slot = slotAt(ch, ch.oldest);
      if (elem != nullptr) ch.copyElement(elem, slot);
      ch.oldest = ch.oldest + 1 == ch.capacity ? 0 : ch.oldest + 1;
      if (sender != nullptr) {
        // The buffer was full, so the slot just read is also its new end.
        ch.copyElement(slot, sender->value);
      } else {
        ch.forgetElement(slot);
        ch.count.store(count - 1, std::memory_order_release);
      }
      return unlockAndWake(ch, sender);
    }
    if (sender != nullptr) {
      if (elem != nullptr) ch.copyElement(elem, sender->value);
      return unlockAndWake(ch, sender);
    }
    drained = ch.closed.load(std::memory_order_relaxed);
    if (!drained && block) return waitToReceive(ch, elem);
    ch.lock.unlock();
    if (!drained) return GORT_WOULD_BLOCK;
  }
  if (elem != nullptr) ch.clearElement(elem);
  return GORT_CLOSED;
}

gort_status closechan(gort_chan* any) {
  syncPoint();
  if (any == nullptr || any->isTimer) return GORT_INVALID;
  if (GORT_UNLIKELY(any->bubble != 0)) requireBubbleOf(any, "close of synctest channel from outside bubble");
  Hchan& ch = *static_cast<Hchan*>(any);
  GList goroutines;
  {
    LockGuard guard(ch.lock);
    if (ch.closed.load(std::memory_order_relaxed)) return GORT_CLOSED;
    ch.closed.store(true, std::memory_order_release);
    for (WaitQueue* queue : {&ch.recvq, &ch.sendq}) {
      while (ChanWaiter* waiter = queue->claim()) {
        waiter->wait->closed = true;
        if (waiter->wait->thread)
          waiter->wait->note.wake();
        else
          goroutines.push(waiter->wait->goroutine());
      }
    }
  }
  if (goroutines.size() == 1)
    goready(goroutines.pop());
  else if (!goroutines.empty())
    goreadyAll(goroutines);
  return GORT_OK;
}

void requireBubbleOf(const gort_chan* ch, const char* message) {
  if (ch->bubble != currentBubbleId()) fatal(message);
}

void waitForever(const char* function, WaitReason reason) {
  requireGoroutine(function);
  gopark(nullptr, nullptr, reason);
  bug("a goroutine that waits for ever was woken");
}

}  // namespace gort
