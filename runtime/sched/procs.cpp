#include "sched/procs.h"

#include <algorithm>
#include <utility>

#include "base/env.h"
#include "os/cpu.h"
#include "sched/idle.h"
#include "sched/switch.h"
#include "sched/timeline.h"
#include "sched/upcalls.h"
#include "sched/world.h"

namespace gort {
namespace {

// Whether the count is the default, and so follows the machine.
std::atomic<bool> automatic{false};

int32_t defaultProcCount() {
  // One P would make the collector and the program take turns, so a limit never asks for fewer than two.
  constexpr int32_t kFewestUnderLimit = 2;
  int32_t count = os::usableCpus();
  if (count > kFewestUnderLimit && godebugInteger("containermaxprocs", 1) != 0) {
    if (int32_t limit = os::cgroupCpuLimit(); limit != 0) count = std::min(count, std::max(limit, kFewestUnderLimit));
  }
  return std::min(count, kMaxProcs);
}

void bringIntoUse(int32_t id) {
  if (id == sched.procsEver.load()) {
    sched.allp[id] = create<Processor>();
    sched.allp[id]->id = id;
    sched.allp[id]->random = os::Random(os::randomSeed());
    sched.procsEver.store(id + 1);
  }
  Processor* pp = processorAt(id);
  pp->attention.store((sched.suspending ? kAttendObserve : 0) | (sched.simulating ? kAttendSimulate : 0) |
                      (sched.tracing ? kAttendTrace : 0));
  pp->status.store(PStatus::Idle);
  timersInitP(pp);
  heapInitP(pp);
}

// Its shared homes stay with it, since their tenants do.
void retire(Processor* pp, Processor* heir) {
  if (G* gp = pp->runq.popNext()) sched.runq.put(gp);
  while (G* gp = pp->runq.pop()) sched.runq.put(gp);
  timersRetireP(pp, heir);
  waitersRetireP(pp);
  heapRetireP(pp);
  pp->gfree.drain();
  drainHomeCache(pp->housing.cache);
  drainStackCopyCache(pp->housing.copies);
  pp->hasYieldMark = false;
  Machine* mp = pp->m.exchange(nullptr);
  if (pp->status.exchange(PStatus::Dead) == PStatus::GcStop) {
    mp->nextp = nullptr;
    mp->park.wake();
  }
}

// The world is stopped, or has not begun.
void procresize(int32_t count) {
  int32_t old = procCount();
  for (int32_t id = old; id < count; id++) bringIntoUse(id);
  for (int32_t id = count; id < old; id++) retire(processorAt(id), processorAt(0));
  setHomeQuota(count);
  LockGuard guard(sched.lock);
  sched.procs.store(count);
  sched.idlePs.clear();
  for (int32_t id = count; id-- > 0;) {
    if (processorAt(id)->status.load() == PStatus::Idle) sched.idlePs.push(processorAt(id));
  }
  sched.seekers.setIdleProcs(static_cast<int32_t>(sched.idlePs.size()));
}

// Runs on g0, since the caller's own P may be among those that go.
bool resizeAndRestart(G* gp, void* count) {
  goready(gp);
  Processor* pp = currentProcessor();
  procresize(static_cast<int32_t>(reinterpret_cast<intptr_t>(count)));
  if (pp->status.load() == PStatus::Dead) {
    traceSpanEnd(pp, "GOMAXPROCS");
    releasep();
  }
  startTheWorld();
  return true;
}

void resize(int32_t count) {
  if (count == procCount() || sched.simulating) return;
  stopTheWorld("GOMAXPROCS");
  Machine* mp = currentMachine();
  mp->commit = resizeAndRestart;
  mp->commitArg = reinterpret_cast<void*>(static_cast<intptr_t>(count));
  mp->curg->waitReason = GORT_WAIT_STOP_THE_WORLD;
  switchTo(mp, nullptr, Departure::Park);
}

}  // namespace

int32_t procCount() { return sched.procs.load(std::memory_order_acquire); }

P* procAt(int32_t id) { return processorAt(id); }

void initProcs(int32_t wanted) {
  if (wanted == 0) wanted = static_cast<int32_t>(std::clamp<int64_t>(envInteger("GOMAXPROCS", 0), 0, kMaxProcs));
  if (sched.simulating) wanted = 1;
  automatic.store(wanted == 0);
  sched.options.procs = wanted != 0 ? wanted : defaultProcCount();
  procresize(sched.options.procs);
}

void releaseProcs() {
  for (Processor* pp : processors()) retire(pp, nullptr);
  for (Processor* pp : processorsEver()) destroy(pp);
  sched.procs.store(0);
  sched.procsEver.store(0);
}

void setProcCount(int32_t count) {
  automatic.store(false);
  resize(std::min(count, kMaxProcs));
}

void useDefaultProcCount() {
  automatic.store(true);
  resize(defaultProcCount());
}

void updateDefaultProcCount() {
  if (!automatic.load() || godebugInteger("updatemaxprocs", 1) == 0) return;
  int32_t count = defaultProcCount();
  if (count == procCount()) return;
  auto apply = [](void* wanted) {
    if (automatic.load()) resize(*static_cast<int32_t*>(wanted));
  };
  newproc(apply, &count, sizeof count, kGSystem);
}

}  // namespace gort
