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

// Keeps `gp`, which may be Dead, from running or being evicted; false if it is running or claimed. Needs
// beginSuspensions or a stopped world.
bool trySuspendG(G* gp);
// Waits for the claim on `gp`, whatever its status.
void claimG(G* gp);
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
  uintptr_t sp = 0;
  bool interrupted = false;  // By a signal, at `pc`; otherwise that is a return address.

  __attribute__((no_sanitize("address", "thread"))) uintptr_t wordAt(uintptr_t address) const {
    return *reinterpret_cast<const uintptr_t*>(bytes + (address - low));
  }
};

// `gp` is suspended, or the world is stopped, or the process is crashing; it is neither Running nor Dead.
StackView viewStack(const G* gp);

// Calls `scan(start, size)` for each word-aligned range besides the stack that may hold a suspended goroutine's
// pointers: registers, arguments, wait space and the roots in its descriptor.
void forEachRootOffStack(const G* gp, FunctionRef<void(const void*, size_t)> scan);

// The bounds of the stack that the caller is on: a home, or its thread's. Safe in a signal handler for `getg()`.
struct StackBounds {
  uintptr_t low;
  uintptr_t high;
};
StackBounds stackBounds(const G* gp);

// As tracebacks print it: "chan receive".
const char* waitReasonText(WaitReason reason);

}  // namespace gort
