// Channels. The contracts are those of <gort/chan.h>.
#pragma once

#include <gort/chan.h>

#include <cstring>

#include "chan/waiter.h"
#include "mem/heap.h"

// What an Hchan and a TimerChan share.
struct gort_chan {
  gort::SpinLock lock{gort::LockRank::Chan};
  std::atomic<bool> closed{false};  // Set under `lock`.
  bool isTimer = false;
  uint16_t bubble = 0;  // Bubble::id() of its creator, or 0.
  uint16_t elemSize = 0;
  gort::WaitQueue recvq;
};

namespace gort {

// Invariants, under `lock`: receivers wait only while count == 0, and senders only while count == capacity. Both wait
// at once only if capacity == 0 and they belong to one select.
struct Hchan : gort_chan {
  WaitQueue sendq;
  std::atomic<size_t> count{0};  // Atomic for the readers that hold no lock.
  size_t capacity = 0;
  size_t oldest = 0;  // Index in `buffer`.
  char* buffer = nullptr;
  const gort_type* pointers = nullptr;  // The element type, if the collector must see its pointers.

  // Without the lock these are hints when true. When false, the operation would have blocked at some moment of the
  // call: `closed` is read last and never clears, and at most one of the other two conditions can vary for any channel.
  bool readyToSend() const {
    return count.load(std::memory_order_acquire) < capacity || !recvq.empty() || closed.load(std::memory_order_acquire);
  }
  bool hasElement() const { return count.load(std::memory_order_acquire) != 0 || !sendq.empty(); }
  bool readyToReceive() const { return hasElement() || closed.load(std::memory_order_acquire); }

  void copyElement(void* to, const void* from) const {
    if (mem::marking() && pointers != nullptr)
      mem::copyElement(pointers, to, from);
    else if (elemSize == sizeof(uint64_t))
      memcpy(to, from, sizeof(uint64_t));
    else if (elemSize == 2 * sizeof(uint64_t))
      memcpy(to, from, 2 * sizeof(uint64_t));
    else if (elemSize != 0)
      memcpy(to, from, elemSize);
  }

  void clearElement(void* to) const {
    if (mem::marking() && pointers != nullptr)
      mem::clearElement(pointers, to);
    else if (elemSize == sizeof(uint64_t))
      memset(to, 0, sizeof(uint64_t));
    else if (elemSize != 0)
      memset(to, 0, elemSize);
  }

  // Keeps a buffer slot or a wait record that has been read from holding garbage alive.
  void forgetElement(void* at) const {
    if (pointers != nullptr) clearElement(at);
  }
};
static_assert(sizeof(Hchan) == 64);

Hchan* makechan(const gort_type* elem, size_t capacity);
Hchan* createChan(size_t elemSize, size_t capacity);
void releaseChan(gort_chan* ch);

gort_status chansend(gort_chan* ch, const void* elem, bool block);
gort_status chanrecv(gort_chan* ch, void* elem, bool block);
gort_status closechan(gort_chan* ch);
gort_select_result selectgo(const gort_select_case* cases, size_t count, bool block);

// Select's way of waiting, for a send or receive that a wait space cannot hold or a goroutine is not making.
gort_status waitAsSelect(gort_chan* ch, void* elem, uintptr_t direction, WaitReason reason);

// See chan/awaited.h.
bool forEachAwaitedChannel(const ChanWait& wait, FunctionRef<void(const void*)> visit);

// Fatal unless the caller is in the bubble of `ch`, which has one.
void requireBubbleOf(const gort_chan* ch, const char* message);

// Never returns. `function` is the call of the C interface that is blamed if the caller cannot park.
[[noreturn]] void waitForever(const char* function, WaitReason reason);

}  // namespace gort
