#include "gc/history.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>

#include "gc/collector.h"
#include "gc/finalizers.h"
#include "gc/pacer.h"
#include "os/clock.h"
#include "sched/world.h"

namespace gort::gc {

History history;

void History::beginCycle(bool forced, Nanos now) {
  current = {forced, now, 0, 0, pacer.heapBytes(), pacer.goal()};
  for (auto& time : work) time.store(0, std::memory_order_relaxed);
  stackBytes.store(0, std::memory_order_relaxed);
  globalBytes.store(0, std::memory_order_relaxed);
}

double History::cpuFraction(Nanos now) const {
  return std::min(1.0, static_cast<double>(totalCost) / std::max<Nanos>(1, now - runtimeStarted) / procCount());
}

void History::endCycle(size_t heapAtEnd, Nanos now, Report* report) {
  auto spent = [&](Worker worker) { return work[static_cast<int>(worker)].load(std::memory_order_relaxed); };
  Nanos pause = current.firstPause + current.laterPauses;
  Nanos busyWork = spent(Worker::Assist) + spent(Worker::Background);
  pauses[cycles % GORT_GC_PAUSE_HISTORY] = pause;
  pauseEnds[cycles % GORT_GC_PAUSE_HISTORY] = os::walltime();
  cycles++;
  forcedCycles += current.forced;
  totalPause += pause;
  totalWork += busyWork + spent(Worker::Idle);
  totalCost += busyWork + pause * procCount();
  lastEnded.store(now, std::memory_order_relaxed);
  if (report == nullptr) return;

  auto ms = [](Nanos time) { return static_cast<double>(time) / kMillisecond; };
  snprintf(report->text, sizeof(report->text),
           "gc %" PRIu64
           " @%.3fs %d%%: %.3f+%.3f+%.3f ms clock, %.3f+%.3f/%.3f/%.3f+%.3f ms cpu, "
           "%zu->%zu->%zu MB, %zu MB goal, %zu MB stacks, %zu MB globals, %d P%s\n",
           cycles, ms(current.started - runtimeStarted) / 1000, static_cast<int>(100 * cpuFraction(now)),
           ms(current.firstPause), ms(now - current.started - pause), ms(current.laterPauses),
           ms(current.firstPause * procCount()), ms(spent(Worker::Assist)), ms(spent(Worker::Background)),
           ms(spent(Worker::Idle)), ms(current.laterPauses * procCount()), current.heapAtStart >> 20, heapAtEnd >> 20,
           pacer.liveBytes() >> 20, current.goal >> 20, stackBytes.load(std::memory_order_relaxed) >> 20,
           globalBytes.load(std::memory_order_relaxed) >> 20, procCount(), current.forced ? " (forced)" : "");
}

void readStats(gort_gc_stats& stats) {
  static_assert(GORT_GC_SIZE_CLASSES == mem::kSizeClasses);
  stopTheWorld("read memory statistics");
  for (MCache* cache : collector.caches) {
    cache->rewindRuns();
    mem::pageHeap.drain(cache->pages);
    stats.allocated_bytes += cache->allocated.largeBytes;
    stats.freed_bytes += cache->freed.largeBytes;
    for (size_t sizeClass = 0; sizeClass < mem::kSizeClasses; ++sizeClass) {
      stats.classes[sizeClass].allocated += cache->allocated.objects[sizeClass];
      stats.classes[sizeClass].freed += cache->freed.objects[sizeClass];
    }
  }
  for (size_t sizeClass = 0; sizeClass < mem::kSizeClasses; ++sizeClass) {
    auto& counts = stats.classes[sizeClass];
    counts.size = mem::kClassSizes[sizeClass];
    stats.allocated_objects += counts.allocated;
    stats.allocated_bytes += counts.allocated * counts.size;
    stats.freed_objects += counts.freed;
    stats.freed_bytes += counts.freed * counts.size;
  }
  stats.live_bytes = pacer.liveBytes();
  stats.goal_bytes = pacer.goal();

  mem::PageHeap::Usage usage = mem::pageHeap.usage();
  stats.mapped_bytes = usage.mappedBytes;
  stats.in_use_bytes = usage.usedBytes();
  stats.released_bytes = usage.releasedBytes;
  stats.metadata_bytes = metadataBytes();

  stats.cycles = history.cycles;
  stats.forced_cycles = history.forcedCycles;
  stats.last_end = history.cycles == 0 ? 0 : history.pauseEnds[(history.cycles - 1) % GORT_GC_PAUSE_HISTORY];
  stats.total_pause = history.totalPause;
  stats.total_work = history.totalWork;
  stats.cpu_fraction = history.cpuFraction(os::nanotime());
  std::ranges::copy(history.pauses, stats.pauses);
  std::ranges::copy(history.pauseEnds, stats.pause_ends);
  readCallCounts(stats);
  startTheWorld();
}

}  // namespace gort::gc
