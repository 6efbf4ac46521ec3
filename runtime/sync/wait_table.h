// Goroutines that wait for a word of memory, found by its address.
#pragma once

#include <atomic>
#include <cstdint>

#include "sched/sched.h"

namespace gort {

// Lies in its goroutine's wait space.
struct AddressWaiter {
  const void* address;
  AddressWaiter* next;  // For the same address.

  // Only the first waiter for an address uses these.
  AddressWaiter* last;
  AddressWaiter* children[2];

  // A mutex's.
  bool starving;
  bool ownsMutex;
  bool othersWait;

  G* goroutine() { return G::ofWaitSpace(this); }
};

// The first waiters of its addresses form a tree that branches on the bits of a hash. It needs no balancing, and stays
// shallow when a million goroutines wait for a million words.
class alignas(kCacheLine) WaitBucket {
 public:
  static WaitBucket& of(const void* address);

  // The rest needs `lock`.

  AddressWaiter* first(const void* address) { return *linkTo(address); }

  // Removes first(address), which is not null. The caller readies its goroutine after unlocking.
  G* pop(const void* address);

  // Queues the calling goroutine and parks it, releasing `lock`. Returns its record, which is valid until it next
  // parks.
  AddressWaiter& wait(const void* address, bool atFront, WaitReason reason, bool starving = false);

  SpinLock lock{LockRank::Semaphore};

  // How many wait, or are about to, on semaphores here. seq_cst: an acquirer raises this and then reads the semaphore,
  // while a releaser raises the semaphore and then reads this.
  std::atomic<uint32_t> semaphoreWaiters{0};

  // Forgets all waiters, at shutdown.
  static void clearAll();

 private:
  AddressWaiter** linkTo(const void* address);

  AddressWaiter* root_ = nullptr;
};

}  // namespace gort
