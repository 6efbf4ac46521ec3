#include "sched/task.h"

#include "base/memory.h"
#include "os/note.h"
#include "sched/sched.h"

// The second owner to exchange the state frees it, unless that hands it to a joiner.
struct gort_task {
  enum State : uint32_t { Shared, Released, Joining };

  std::atomic<State> state{Shared};
  gort::G* joiner = nullptr;  // Null for a thread.
  gort::os::Note ended;
};

namespace gort {
namespace {

bool startJoining(G* gp, void* arg) {
  auto* task = static_cast<gort_task*>(arg);
  task->joiner = gp;
  return task->state.exchange(gort_task::Joining, std::memory_order_acq_rel) == gort_task::Shared;
}

}  // namespace

gort_task* newTask() { return new (orOutOfMemory(malloc(sizeof(gort_task)))) gort_task; }

void finishTask(gort_task* task) {
  switch (task->state.exchange(gort_task::Released, std::memory_order_acq_rel)) {
    case gort_task::Shared: return;
    case gort_task::Released: return destroy(task);
    case gort_task::Joining: return task->joiner != nullptr ? goready(task->joiner) : task->ended.wake();
  }
}

void dropTask(gort_task* task) {
  if (task->state.exchange(gort_task::Released, std::memory_order_acq_rel) != gort_task::Shared) destroy(task);
}

void joinTask(gort_task* task) {
  if (task->state.load(std::memory_order_acquire) == gort_task::Shared) {
    if (onGoroutine()) {
      gopark(startJoining, task, GORT_WAIT_JOIN);
    } else if (startJoining(nullptr, task)) {
      task->ended.sleep();
    }
  }
  destroy(task);
}

}  // namespace gort
