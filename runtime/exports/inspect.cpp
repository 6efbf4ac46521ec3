#include <gort/inspect.h>

#include "sched/machine.h"
#include "sched/world.h"

using namespace gort;

namespace {

const char* stateText(const G* gp, GStatus status) {
  switch (status) {
    case GStatus::Running: return "running";
    case GStatus::Syscall: return "syscall";
    case GStatus::Waiting: return waitReasonText(gp->waitReason);
    default: return "runnable";
  }
}

gort_goroutine_info describe(G* gp) {
  GStatus status = gp->status.load(std::memory_order_acquire);
  gort_goroutine_info info{.goroutine = gp,
                           .id = gp->goid,
                           .parent_id = gp->parentGoid,
                           .entry = reinterpret_cast<uintptr_t>(gp->entry),
                           .creator_pc = gp->gopc,
                           .inherited = gp->inherited,
                           .state_text = stateText(gp, status),
                           .state = static_cast<int32_t>(status),
                           .locked = (gp->flags & kGLocked) != 0,
                           .system = (gp->flags & kGSystem) != 0};
  if (status == GStatus::Running) {
    info.stack.top = stackBounds(gp).high;
  } else {
    StackView view = viewStack(gp);
    info.stack = {.pc = view.pc,
                  .fp = view.fp,
                  .sp = view.sp,
                  .top = view.high,
                  .displacement = reinterpret_cast<intptr_t>(view.bytes) - static_cast<intptr_t>(view.low),
                  .interrupted = view.interrupted};
  }
  return info;
}

}  // namespace

bool gort_describe_self(gort_goroutine_info* info) {
  const M* mp = getm();
  if (mp == nullptr || mp->curg == nullptr) return false;
  *info = describe(mp->curg);
  return true;
}

uintptr_t gort_stack_top(uintptr_t sp) {
  const Machine* mp = currentMachine();
  if (mp == nullptr) return 0;
  if (const G* gp = mp->curg; gp != nullptr && sp >= gp->home->limit && sp < gp->home->top) return gp->home->top;
  return sp >= mp->threadStack.low && sp < mp->threadStack.high ? mp->threadStack.high : 0;
}

void gort_visit_goroutines(bool (*visit)(void*, const gort_goroutine_info*), void* context) {
  for (size_t i = 0; i < allgCount(); i++) {
    G* gp = allgAt(i);
    if (gp->status.load(std::memory_order_acquire) == GStatus::Dead) continue;
    gort_goroutine_info info = describe(gp);
    if (!visit(context, &info)) return;
  }
}

void gort_stop_the_world(void) {
  requireGoroutine(__func__);
  stopTheWorld("stop the world");
}

void gort_start_the_world(void) {
  if (getp() == nullptr || getm()->noPreempt == 0) misuse(__func__, "it must follow gort_stop_the_world");
  startTheWorld();
}

bool gort_can_park(void) { return onGoroutine() && getm()->noPreempt == 0; }
