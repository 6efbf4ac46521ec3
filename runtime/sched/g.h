// A goroutine's descriptor.
#pragma once

#include <gort/goroutine.h>

#include <atomic>
#include <type_traits>

#include "base/compiler.h"
#include "base/list.h"
#include "sched/fiber.h"

namespace gort {

struct Bubble;
struct GExtra;
struct Home;

enum class GStatus : uint8_t {
  Dead,      // Free. Descriptors are never unmapped while the runtime runs.
  Runnable,  // On a run queue, or waiting for its home.
  Running,
  Syscall,  // In a blocking call; it does not change its stack above the saved point.
  Waiting,
};

// GORT_WAIT_* of <gort/goroutine.h>.
using WaitReason = gort_wait_reason;

enum GFlag : uint16_t {
  kGStarted = 1,
  kGSystem = 2,     // The runtime's own: left out of counts, tracebacks and leak reports.
  kGSettled = 4,    // It has left its stack at least once, so a private home is its own.
  kGPreempted = 8,  // Stopped by a signal.
  kGLocked = 16,    // Wired to a thread.
  kGSharesHome = 32,
  kGNeverShares = 64,
  kGComputes = 128,  // Its last turn ended in preemption.
  kGLeaked = 256,    // The collector has found that nothing can wake it.
};

// Whoever made a G leave Waiting, or took it from a queue, owns it and alone writes it, so that no change of
// status needs an atomic read-modify-write. Readers of a stack use trySuspendG.
struct alignas(kCacheLine) G : gort_goroutine {
  static constexpr size_t kWaitSpace = 128;

  // The saved stack pointer, when not running. It is null for a moment after goparkunlock has let go of its lock, so
  // whoever would run the goroutine or read its stack checks hasLeftStack.
  void* context;
  std::atomic<GStatus> status;
  std::atomic<bool> claimed;  // See sched/suspend.h.
  uint16_t flags;
  WaitReason waitReason;
  uint8_t classKey;      // Which population it belongs to, for the choice of a home.
  uint8_t savedClass;    // Size class of `saved`.
  uint8_t blockingCall;  // Names the system call that blocked last time, and so probably will again.
  Home* home;            // Before it starts: its creator's.
  char* saved;           // Its stack while it is evicted.
  G* schedlink;

  void (*entry)(void*);
  uint64_t goid;
  uint64_t parentGoid;
  uintptr_t gopc;       // Return address of the call that created it.
  GExtra* extra;        // What few goroutines need.
  void* inherited;      // The client's; copied from the creator, and a root.
  Bubble* bubble;       // Its testing/synctest group.
  uint32_t gcCycle;     // The collector's: last cycle that scanned it. A new G copies its P's newGCycle.
  uint8_t inlineWords;  // Words of arguments in waitSpace, before it starts.
  [[no_unique_address]] Fiber fiber;

  // Off-stack room for what the goroutine waits with: a wait record, a sleep timer, a value in flight.
  // It holds garbage whenever a wait begins. The collector scans it conservatively.
  alignas(kCacheLine) unsigned char waitSpace[kWaitSpace];

  bool hasLeftStack() const {
    return __atomic_load_n(&context, __ATOMIC_ACQUIRE) != nullptr || (flags & kGStarted) == 0;
  }

  template <class T>
  T* waitSpaceAs() {
    static_assert(sizeof(T) <= kWaitSpace);
    return reinterpret_cast<T*>(waitSpace);
  }
  static G* ofWaitSpace(void* space) { return reinterpret_cast<G*>(static_cast<char*>(space) + kWaitSpace) - 1; }
};
static_assert(sizeof(G) == 256 || !std::is_empty_v<Fiber>);

using GList = Queue<G, &G::schedlink>;

}  // namespace gort
