// What the rest of the runtime asks of the scheduler.
//
// Signals preempt only registered code, never the runtime's. So between two calls that may park, runtime code
// keeps its M and P and the world cannot stop, with no count or lock to say so.
#pragma once

#include <gort/runtime.h>

#include "base/fatal.h"
#include "base/function_ref.h"
#include "base/mutex.h"
#include "base/nanos.h"
#include "sched/current.h"

namespace gort {

// Runs once `gp` is off its stack and Waiting; typically releases a lock. Returning false makes gp runnable again.
// It runs on some other stack and must not park. `arg` must not point into gp's stack.
using ParkCommit = bool (*)(G* gp, void* arg);

// Blocks the running goroutine until goready. `commit` may be null. May return on another thread.
void gopark(ParkCommit commit, void* arg, WaitReason reason);
// The same, releasing `lock`.
void goparkunlock(SpinLock& lock, WaitReason reason);

// Makes a Waiting goroutine runnable; it runs next on this P. Any thread. Never parks.
void goready(G* gp);
// Makes all of them runnable, in order, behind what is queued, and empties the list. Any thread. Never parks.
void goreadyAll(GList& list);

// Goes behind everything runnable. May return on another thread, as may the next three.
void gosched();
// Goes to the back of this P's queue, and leaves the rest of its time slice to the goroutine just readied.
void goyield();

// Yields if that has been asked for and is allowed. Call it where the runtime may run long or be entered often.
void attendPreemption();
GORT_ALWAYS_INLINE void preemptPoint() {
  P* pp = getp();
  if (pp != nullptr && GORT_UNLIKELY(pp->attention.load(std::memory_order_relaxed) & kAttendPreempt))
    attendPreemption();
}

// Call it as a synchronising operation begins, holding no lock: a simulation may run another goroutine here.
// It is also a preemptPoint.
void attendSyncPoint();
GORT_ALWAYS_INLINE void syncPoint() {
  P* pp = getp();
  if (pp != nullptr &&
      GORT_UNLIKELY(pp->attention.load(std::memory_order_relaxed) & (kAttendPreempt | kAttendSimulate))) {
    attendSyncPoint();
  }
}

// Needed only around calls into compiled code.
class NoPreempt {
 public:
  NoPreempt() { getm()->noPreempt++; }
  NoPreempt(const NoPreempt&) = delete;
  ~NoPreempt() { getm()->noPreempt--; }
};

// Starts a goroutine; see gort_newproc. `flags` is 0 or kGSystem, which also gives it a private home. Any thread.
void newproc(void (*fn)(void*), const void* args, size_t size, uint8_t flags = 0);
// Ends the running goroutine, without running deferred calls.
[[noreturn]] void goexit();

// Calls `fn` on the thread's own stack, or at once if already there. The goroutine stays Running.
void onG0(FunctionRef<void()> fn);
// The same, but meanwhile the goroutine is Waiting, so that `fn` or another thread may suspend it and read its
// stack. It keeps its home and its P, and `fn` must not move pointers into the stack.
void onG0Suspendable(WaitReason reason, FunctionRef<void()> fn);

// Whether a short spin may pay: another P is running, and this one has nothing queued.
bool canSpin();
// Whether work on g0 should give way: something is runnable here or globally, a timer is due, or P is wanted.
bool hasPendingWork(P* pp);
// Starts an idle P, if there is one and none is already looking for work.
void wakep();
// Makes sure that some thread looks at the timers by `when`. Any thread.
void wakeNetPoller(Nanos when);

// While the count is positive something outside may still wake a goroutine, so idleness is no deadlock.
void addExternalWakers(int32_t delta);

// The options that the runtime was started with, defaults filled in.
const gort_options& options();
// Reports misuse of `function` unless the runtime is started.
void requireStarted(const char* function);

}  // namespace gort
