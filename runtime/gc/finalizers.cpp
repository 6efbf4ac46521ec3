#include "gc/finalizers.h"

#include <utility>

#include "base/memory.h"
#include "mem/heap.h"
#include "sched/sched.h"

namespace gort::gc {
namespace {

using mem::Special;

bool isFinalizer(const Special& call) { return call.kind == Special::Kind::Finalizer; }

class CallQueue {
 public:
  void add(Special* call) {
    bool idle;
    {
      LockGuard guard(lock_);
      call->next = nullptr;
      idle = last_ == nullptr;
      (idle ? first_ : last_->next) = call;
      last_ = call;
      queued_++;
    }
    if (idle) newproc([](void* queue) { static_cast<CallQueue*>(queue)->run(); }, this, 0, kGSystem);
  }

  void mark(Marker& marker) {
    LockGuard guard(lock_);
    for (Special* call = first_; call != nullptr; call = call->next) {
      marker.mark(reinterpret_cast<uintptr_t>(call->argument));
      if (isFinalizer(*call)) marker.mark(call->address);
    }
  }

  void readCounts(uint64_t& queued, uint64_t& run) {
    LockGuard guard(lock_);
    queued = queued_;
    run = run_;
  }

  void drop() {
    LockGuard guard(lock_);
    while (first_ != nullptr) destroy(std::exchange(first_, first_->next));
    last_ = nullptr;
    queued_ = run_ = 0;
  }

 private:
  // A call stays in the queue until it has returned. That keeps its object alive, and tells `add` that there is a
  // runner.
  void run() {
    for (Special* call = first_; call != nullptr; call = finish(call)) {
      if (isFinalizer(*call))
        call->finalizer(reinterpret_cast<void*>(call->address), call->argument);
      else
        call->cleanup(call->argument);
      preemptPoint();
    }
  }

  Special* finish(Special* call) {
    mem::shade(call->argument);
    if (isFinalizer(*call)) mem::shade(reinterpret_cast<void*>(call->address));
    LockGuard guard(lock_);
    first_ = call->next;
    if (first_ == nullptr) last_ = nullptr;
    run_++;
    destroy(call);
    return first_;
  }

  Mutex lock_{LockRank::Finalizers};
  Special* first_ = nullptr;
  Special* last_ = nullptr;
  uint64_t queued_ = 0, run_ = 0;
};

CallQueue finalizers, cleanups;

}  // namespace

void queueCalls(Special* due) {
  while (due != nullptr) {
    Special* call = std::exchange(due, due->next);
    (isFinalizer(*call) ? finalizers : cleanups).add(call);
  }
}

void markDueCalls(Marker& marker) {
  finalizers.mark(marker);
  cleanups.mark(marker);
}

void readCallCounts(gort_gc_stats& stats) {
  finalizers.readCounts(stats.finalizers_queued, stats.finalizers_run);
  cleanups.readCounts(stats.cleanups_queued, stats.cleanups_run);
}

void dropDueCalls() {
  finalizers.drop();
  cleanups.drop();
}

}  // namespace gort::gc
