// Reading the stack of a goroutine that is not running.
//
// G::claimed keeps a reader apart from whoever would run or evict the goroutine. They pay for it only between
// beginSuspensions and endSuspensions.
#pragma once

#include "base/function_ref.h"
#include "sched/g.h"

namespace gort {

// Descriptors by index, dead ones included. The count only grows. Any thread.
size_t allgCount();
G* allgAt(size_t index);

// Both are called with the world stopped.
void beginSuspensions();
void endSuspensions();

// Returns once `gp` is not Running, preempting it if need be, and keeps it so; it may be Dead. Needs
// beginSuspensions or a stopped world. The caller is on g0, and its own goroutine, if any, is suspendable.
// Returns false, holding nothing, if gp is still running when the caller's P is asked to stop: try again later.
bool suspendG(G* gp);
// The same, but false at once if `gp` is running or claimed.
bool trySuspendG(G* gp);
void resumeG(G* gp);

struct StackView {
  // The addresses that the goroutine itself uses. Empty if it has not started.
  uintptr_t low = 0;
  uintptr_t high = 0;
  // Where the byte at `low` is now: there, or in the copy of an evicted stack. Saved registers are included.
  const char* bytes = nullptr;
  // The innermost frame.
  uintptr_t pc = 0;
  uintptr_t fp = 0;

  // The word at one of the goroutine's addresses; 0 outside the stack.
  uintptr_t load(uintptr_t address) const {
    if (address < low || address + sizeof(uintptr_t) > high) return 0;
    return *reinterpret_cast<const uintptr_t*>(bytes + (address - low));
  }
};

// `gp` is suspended, or the world is stopped, or the process is crashing; it is neither Running nor Dead.
// If a signal preempted it, the frame-pointer chain passes through gortAsyncPreempt, whose return address is the
// interrupted instruction itself.
StackView viewStack(const G* gp);

// Calls `scan(start, size)` for each word-aligned range that may hold a suspended goroutine's pointers: stack,
// registers, arguments, wait space and the roots in its descriptor. Nothing for a Dead one.
void forEachRootRange(const G* gp, FunctionRef<void(const void*, size_t)> scan);

// The bounds of the stack that the caller is on: a home, or its thread's. Safe in a signal handler for `getg()`.
struct StackBounds {
  uintptr_t low;
  uintptr_t high;
};
StackBounds stackBounds(const G* gp);

// As tracebacks print it: "chan receive".
const char* waitReasonText(WaitReason reason);

}  // namespace gort
