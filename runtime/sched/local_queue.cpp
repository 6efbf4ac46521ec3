#include "sched/local_queue.h"

#include "sched/idle.h"

namespace gort {
namespace {

constexpr uint32_t kHalf = Processor::Runq::kHalf;
constexpr uint32_t kGlobalCheckPeriod = 61;

// The ring is empty. Returns the first of a batch and queues the rest.
G* takeGlobalBatch(Processor* pp) {
  G* batch[kHalf];
  size_t count = sched.runq.take(batch, kHalf, sched.procs.load(std::memory_order_relaxed));
  if (count == 0) return nullptr;
  pp->runq.pushAll(batch + 1, count - 1);
  return batch[0];
}

void spillRing(Processor* pp) {
  G* batch[kHalf];
  while (uint32_t count = pp->runq.grabOldest(batch)) sched.runq.put(batch, count);
}

// In Go each yield goes through the global queue, which also spreads yielders over the Ps. Here a P sometimes compares
// its queue with another's instead.
void evenOutYielders(Processor* pp) {
  constexpr uint32_t kPeriod = 128;
  if (++pp->yields % kPeriod != 0) return;
  Processor* other = processorAt(static_cast<int32_t>(cheaprandn(procCount())));
  if (other->runq.ringSize() <= 2 * pp->runq.ringSize() + 1) return;
  G* batch[kHalf];
  uint32_t count = other->runq.grabHalf(batch);
  for (uint32_t i = 0; i < count; i++) runqput(pp, batch[i]);
}

// The stack of the next goroutine, whose descriptor was fetched on an earlier turn, and the descriptor of a later one.
void prefetchUpcoming(Processor* pp) {
  constexpr uint32_t kDescriptorsAhead = 3;
  pp->runq.withUpcoming(0, prefetchStack);
  pp->runq.withUpcoming(kDescriptorsAhead, GFreeCache::prefetchG);
}

}  // namespace

void runqputSlow(Processor* pp, G* gp) {
  G* batch[kHalf + 1];
  uint32_t count = pp->runq.grabOldest(batch);
  batch[count] = gp;
  sched.runq.put(batch, count + 1);
  pp->counts.spills.add();
  wakep();
}

void runqputYielded(Processor* pp, G* gp) {
  if (sched.runq.empty()) {
    evenOutYielders(pp);
  } else if (!pp->hasYieldMark) {
    pp->hasYieldMark = true;
    pp->yieldMark = pp->runq.added();
  }
  runqput(pp, gp);
}

void enqueueAll(Processor* pp, GList& list) {
  while (pp != nullptr && !list.empty() && pp->runq.ringSize() < Processor::Runq::kCapacity) runqput(pp, list.pop());
  if (pp != nullptr && list.empty()) return announceWork();
  while (!list.empty()) {
    G* batch[kHalf];
    size_t count = 0;
    while (count < kHalf && !list.empty()) batch[count++] = list.pop();
    sched.runq.put(batch, count);
    wakep();
  }
}

void demoteRunnext(Processor* pp) {
  if (G* gp = pp->runq.popNext()) runqput(pp, gp);
}

G* runqgetNewSlice(Processor* pp) {
  pp->runnextStreak = 0;
  pp->schedtick.add();
  if (GORT_UNLIKELY(pp->untilGlobalCheck-- == 0)) {
    pp->untilGlobalCheck = kGlobalCheckPeriod - 1;
    if (G* gp = nullptr; sched.runq.take(&gp, 1, 1) != 0) return gp;
  }
  if (GORT_UNLIKELY(pp->hasYieldMark) && static_cast<int32_t>(pp->runq.taken() - pp->yieldMark) >= 0) {
    // The yielders have come round again, so they change places with the global queue, all at once.
    pp->hasYieldMark = false;
    if (!sched.runq.empty()) spillRing(pp);
  }
  G* gp = pp->runq.pop();
  if (gp == nullptr) return takeGlobalBatch(pp);
  prefetchUpcoming(pp);
  return gp;
}

}  // namespace gort
