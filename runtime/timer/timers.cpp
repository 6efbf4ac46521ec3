#include "timer/timers.h"

#include "base/memory.h"
#include "sched/sched.h"
#include "sched/timeline.h"
#include "sched/upcalls.h"

namespace gort {
namespace {

GORT_COLD TimerCaller callerWithoutP() {
  requireStarted("gort_addtimer");
  return {*TimerHeap::withId(0), false};
}

TimerCaller processorCaller() {
  P* pp = getp();
  return GORT_LIKELY(pp != nullptr) ? TimerCaller{*pp->timers, true} : callerWithoutP();
}

bool isBubbled(const Timer* timer) { return GORT_UNLIKELY(timer->word.load(std::memory_order_relaxed).bubbled); }

void addtimerIn(Bubble* bubble, Timer* timer, Nanos when, Nanos period) {
  if (bubble != nullptr)
    bubble->timers.addtimer(timer, when, period);
  else if (processorCaller().heap.addtimer(timer, when, period))
    wakeNetPoller(when);
}

// The heaps of the Ps have the ids from 0 up, and last until shutdown.
void forEachProcessorHeap(FunctionRef<void(TimerHeap*)> visit) {
  for (uint16_t id = 0; id < kMaxProcs && TimerHeap::withId(id) != nullptr; ++id) visit(TimerHeap::withId(id));
}

void scanTimers(mem::RootVisitor& visitor) {
  forEachProcessorHeap([&](TimerHeap* heap) { heap->scan(visitor); });
  Bubble::scanAll(visitor);
}

void traceFirings(std::span<TimerHeap::Call> batch) {
  for (const TimerHeap::Call& call : batch) traceInstant(getp(), "timer", "late_ns", call.lateness);
}

void wakeSleeper(void* gp, Nanos /*lateness*/) { goready(static_cast<G*>(gp)); }

// The timer starts only once the goroutine can be woken.
bool startSleepTimer(G* gp, void* arg) {
  auto* timer = static_cast<Timer*>(arg);
  addtimerIn(gp->bubble, timer, timer->nextwhen, 0);
  return true;
}

}  // namespace

void addtimer(Timer* timer, Nanos when, Nanos period) {
  addtimerIn(isBubbled(timer) ? currentBubble() : nullptr, timer, when, period);
}

bool deltimer(Timer* timer) {
  P* pp = getp();
  return TimerHeap::deltimer(timer, pp != nullptr ? pp->timers : nullptr);
}

bool modtimer(Timer* timer, Nanos when, Nanos period) {
  if (isBubbled(timer)) return TimerHeap::modtimer(timer, when, period, {currentBubble()->timers, false}).wasPending;
  auto [wasPending, earlier] = TimerHeap::modtimer(timer, when, period, processorCaller());
  if (earlier) wakeNetPoller(when);
  return wasPending;
}

void timeSleep(Nanos duration) {
  if (duration <= 0) return;
  G* gp = requireGoroutine("gort_sleep");
  auto* timer = new (gp->waitSpaceAs<Timer>()) Timer(wakeSleeper, gp);
  timer->nextwhen = deadlineAfter(timerNow(), duration);
  gopark(startSleepTimer, timer, GORT_WAIT_SLEEP);
}

void timersInitP(P* pp) {
  if (pp->id == 0) mem::addRootSource(scanTimers);
  auto id = static_cast<uint16_t>(pp->id);
  // Less than the millisecond to which Go rounds every idle sleep. Virtual time costs nothing to wait for.
  Nanos slack = (options().flags & GORT_SIMULATE) != 0 ? 0 : 750 * kMicrosecond;
  pp->timers = TimerHeap::withId(id) != nullptr ? TimerHeap::withId(id) : create<TimerHeap>(id, pp->timerWhen, slack);
}

void timersRetireP(P* pp, P* heir) {
  if (heir != nullptr) return pp->timers->moveTo(*heir->timers);
  forEachProcessorHeap([](TimerHeap* heap) { destroy(heap); });
  Bubble::destroyAll();
  pp->timers = nullptr;
}

void checkTimers(P* pp, Nanos now) { pp->timers->run(now, traced(getp()) ? traceFirings : nullptr); }

bool timersPending() {
  bool pending = false;
  forEachProcessorHeap([&](TimerHeap* heap) { pending |= heap->anyPending(); });
  return pending;
}

}  // namespace gort
