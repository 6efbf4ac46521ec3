#include "panic/panic.h"

#include <gort/barrier.h>

#include <atomic>

#include "base/fatal.h"
#include "panic/resume_amd64.h"
#include "sched/current.h"
#include "sched/sched.h"
#include "trace/stack_walk.h"

namespace gort {
namespace {

// relaxed: only a hint to a program that is about to exit.
std::atomic<int64_t> panicsInProgress{0};

void callNewest(gort_defer_frame& frame) {
  gort_defer* record = frame.pending;
  // The frame may be a collected object.
  gort_write_pointer(reinterpret_cast<void**>(&frame.pending), record->next);
  record->call(record);
}

// Makes deferred calls until `panic` is recovered, and returns the frame that did it; null once no call is left.
// A frame stays linked while its calls run, so a panic in one of them goes on with the rest.
GORT_ALWAYS_INLINE gort_defer_frame* dispatch(gort_goroutine& self, const gort_panic& panic) {
  while (gort_defer_frame* frame = self.defers) {
    while (frame->pending != nullptr) {
      callNewest(*frame);
      if (panic.recovered) return frame;
    }
    self.defers = frame->parent;
  }
  return nullptr;
}

[[noreturn]] void finishGoexit(gort_goroutine& self) {
  dispatch(self, *self.panic);
  for (; self.panic != nullptr; self.panic = self.panic->older) {
    if (!self.panic->is_goexit) panicsInProgress.fetch_sub(1, std::memory_order_relaxed);
  }
  goexit();
}

// Forgets the panics that were raised deeper than `frame`. A Goexit among them cannot be cancelled, and goes on.
[[noreturn]] void resumeAfterRecovery(gort_goroutine& self, gort_defer_frame& frame) {
  if (frame.resume_pc == nullptr) misuse("gort_panic_recover", "the frame that recovers has no resume_pc");
  for (; self.panic != nullptr && static_cast<void*>(self.panic) < resumeStackPointer(frame);
       self.panic = self.panic->older) {
    if (self.panic->is_goexit) finishGoexit(self);
    panicsInProgress.fetch_sub(1, std::memory_order_relaxed);
  }
  resumeFrame(frame);
}

// Whether the function that called the one at `recoverFrame` is a deferred call of `panic`, wrappers aside.
bool calledDirectlyBy(const gort_panic& panic, const void* recoverFrame) {
  struct Count {
    uintptr_t dispatchFrame;
    int known = 0;
    int visible = 0;
  } count{reinterpret_cast<uintptr_t>(panic.dispatch_fp)};
  const auto visit = [](void* context, uintptr_t, uintptr_t fp, const gort_frame* frame) {
    auto& self = *static_cast<Count*>(context);
    if (fp >= self.dispatchFrame) return false;
    if (frame->function == nullptr) return true;
    ++self.known;
    if ((frame->flags & GORT_FRAME_WRAPPER) == 0) ++self.visible;
    return self.visible <= 1;
  };
  walkStack(callerView(recoverFrame), visit, &count);
  return count.visible == 1 || count.known == 0;
}

}  // namespace

void runDeferred(gort_defer_frame& frame) {
  while (frame.pending != nullptr) callNewest(frame);
}

__attribute__((noinline)) void raisePanic(gort_panic& panic) {
  gort_goroutine& self = *gort_self();
  panic.older = self.panic;
  panic.dispatch_fp = __builtin_frame_address(0);
  panic.recovered = panic.is_goexit = false;
  self.panic = &panic;
  panicsInProgress.fetch_add(1, std::memory_order_relaxed);
  if (gort_defer_frame* frame = dispatch(self, panic)) resumeAfterRecovery(self, *frame);
  panic.dispatch_fp = nullptr;
}

gort_panic* recoverPanic(const void* recoverFrame) {
  gort_panic* panic = gort_self()->panic;
  if (panic == nullptr || panic->dispatch_fp == nullptr || panic->recovered) return nullptr;
  if (recoverFrame != nullptr && !calledDirectlyBy(*panic, recoverFrame)) return nullptr;
  panic->recovered = true;
  return panic;
}

bool anyPanicInProgress() { return panicsInProgress.load(std::memory_order_relaxed) > 0; }

void unwindAndExit() {
  requireGoroutine("gort_goexit");
  gort_goroutine& self = *gort_self();
  gort_panic exit{.older = self.panic, .is_goexit = true};
  self.panic = &exit;
  finishGoexit(self);
}

}  // namespace gort
