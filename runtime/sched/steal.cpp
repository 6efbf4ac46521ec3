#include "sched/steal.h"

#include <numeric>

#include "os/clock.h"
#include "sched/state.h"
#include "sched/timeline.h"

namespace gort {
namespace {

constexpr Nanos kPatience = 3 * kMicrosecond;
// A ring this long will not be drained in that time.
constexpr uint32_t kPlenty = 32;
constexpr int kMostSuspects = 8;

// What a P had queued at one moment.
struct Sighting {
  Processor* victim;
  G* next;
  uint64_t switches;
  uint32_t added;
  uint32_t size;

  static Sighting of(Processor* pp) {
    return {pp, pp->runq.peekNext(), pp->switches.read(), pp->runq.added(), pp->runq.ringSize()};
  }
  bool empty() const { return size == 0 && next == nullptr; }
  bool needsNoPatience() const {
    return size >= kPlenty || victim->status.load(std::memory_order_relaxed) == PStatus::Idle;
  }
  bool ringStillWaits() const { return static_cast<int32_t>(added - victim->runq.taken()) > 0; }
  bool nextStillWaits() const {
    return next != nullptr && victim->runq.peekNext() == next && victim->switches.read() == switches;
  }
};

// Calls `take` on Ps whose goroutines are worth taking, until it returns true. Returns whether any P had work.
template <class Take>
bool surveyVictims(const Processor* self, Take take) {
  auto count = static_cast<uint32_t>(procCount());
  uint32_t stride = cheaprandn(count) + 1;
  while (std::gcd(stride, count) != 1) stride++;
  Sighting suspects[kMostSuspects];
  int suspectCount = 0;
  for (uint32_t i = 0, at = cheaprandn(count); i < count && suspectCount < kMostSuspects; i++) {
    at = (at + stride) % count;
    Processor* victim = processorAt(static_cast<int32_t>(at));
    if (victim == self || victim->runq.empty()) continue;
    Sighting sighting = Sighting::of(victim);
    if (sighting.needsNoPatience() && take(sighting)) return true;
    suspects[suspectCount++] = sighting;
  }
  if (suspectCount == 0) return false;
  for (Nanos until = os::realNanotime() + kPatience; os::realNanotime() < until;) cpuRelax();
  for (int i = 0; i < suspectCount && !take(suspects[i]); i++) {
  }
  return true;
}

G* runqsteal(Processor* pp, const Sighting& sighting) {
  if (sighting.ringStillWaits()) {
    G* batch[Processor::Runq::kHalf];
    if (uint32_t count = sighting.victim->runq.grabHalf(batch)) {
      pp->runq.pushAll(batch + 1, count - 1);
      return batch[0];
    }
  }
  return sighting.nextStillWaits() && sighting.victim->runq.stealNext(sighting.next) ? sighting.next : nullptr;
}

}  // namespace

StealResult stealWork(Processor* pp) {
  G* gp = nullptr;
  bool sawWork = surveyVictims(pp, [&](const Sighting& sighting) {
    gp = runqsteal(pp, sighting);
    if (gp == nullptr) return false;
    pp->counts.steals.add();
    traceInstant(pp, "steal", "from", sighting.victim->id);
    return true;
  });
  return {gp, sawWork};
}

bool anyGoroutineLeftWaiting() {
  bool found = false;
  surveyVictims(nullptr, [&](const Sighting& sighting) {
    return found = sighting.ringStillWaits() || sighting.nextStillWaits();
  });
  return found;
}

}  // namespace gort
