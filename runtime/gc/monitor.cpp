#include "gc/monitor.h"

#include <algorithm>

#include "gc/collector.h"
#include "gc/history.h"
#include "gc/pacer.h"
#include "os/clock.h"
#include "sched/sched.h"
#include "sched/upcalls.h"

namespace gort::gc {
namespace {

constexpr Nanos kLongestQuiet = 120 * kSecond;

// Memory stays while any goal of the last period or two needs it, so that a heap which swings is not faulted in anew.
constexpr Nanos kRetentionPeriod = kSecond;
constexpr Nanos kWatchInterval = 100 * kMillisecond;
// Small steps, because each one interrupts the other processors and holds up the monitor.
constexpr size_t kReleaseStep = 2 << 20;
constexpr Nanos kReleaseInterval = 2 * kMillisecond;

// Only sysmon uses it.
struct Monitor {
  Nanos periodEnd = 0;
  size_t peakGoal = 0, previousPeakGoal = 0;
  Nanos lastForced = 0;
} monitor;

// Returns when to look again.
Nanos releaseUnusedMemory(Nanos now) {
  if (now >= monitor.periodEnd) {
    monitor.previousPeakGoal = monitor.peakGoal;
    monitor.peakGoal = 0;
    monitor.periodEnd = now + kRetentionPeriod;
  }
  monitor.peakGoal = std::max(monitor.peakGoal, pacer.goal());
  mem::PageHeap::Usage usage = mem::pageHeap.usage();
  auto exceeds = [&](size_t goal) { return usage.residentBytes() > goal + goal / 8 + kReleaseStep; };
  if (!exceeds(pacer.goal())) return kNever;
  if (usage.dirtyFreeBytes == 0) {
    // The sweep may yet free some.
    return now < history.lastEnded.load(std::memory_order_relaxed) + kRetentionPeriod ? now + kWatchInterval : kNever;
  }
  if (!exceeds(std::max(monitor.peakGoal, monitor.previousPeakGoal))) return now + kWatchInterval;
  mem::pageHeap.release(kReleaseStep);
  return now + kReleaseInterval;
}

Nanos collectIfQuiet(Nanos now) {
  Nanos lastEnded = history.lastEnded.load(std::memory_order_relaxed);
  if (lastEnded == 0 || pacer.percent() < 0 || os::clockIsVirtual()) return kNever;
  if (now >= std::max(lastEnded, monitor.lastForced) + kLongestQuiet) {
    monitor.lastForced = now;
    newproc([](void*) { collect(Cause::Time); }, nullptr, 0, kGSystem);
  }
  Nanos due = std::max(lastEnded, monitor.lastForced) + kLongestQuiet;
  return now < monitor.lastForced + kRetentionPeriod ? now + kWatchInterval : due;
}

}  // namespace

void resetMonitor() { monitor = {}; }

}  // namespace gort::gc

namespace gort {

Nanos gcSysmon(Nanos now) {
  if (!gc::collector.enabled) return kNever;
  return std::min(gc::releaseUnusedMemory(now), gc::collectIfQuiet(now));
}

}  // namespace gort
