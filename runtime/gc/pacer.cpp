#include "gc/pacer.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <new>
#include <string_view>

#include "base/env.h"
#include "base/fatal.h"
#include "mem/page_heap.h"
#include "mem/region.h"

namespace gort::gc {
namespace {

// At GOGC=100. Twice Go's, because allocation is fast enough for the fixed cost of a cycle to matter.
constexpr double kSmallestGoal = 8 << 20;
// The runway is this fraction of the growth between cycles.
constexpr size_t kRunwayShare = 8;
// Work for each allocated byte: the least for a goroutine that assists at all, and the most.
constexpr double kGentlestRatio = 2, kSteepestRatio = 64;
// However tight the limit, the heap may grow this much between cycles, so that the program gets to run.
constexpr size_t kLeastGrowth = 256 << 10;
constexpr size_t kLeastGrowthShare = 16;

int32_t percentFromEnvironment() {
  const char* text = getenv("GOGC");
  if (text != nullptr && std::string_view(text) == "off") return -1;
  int64_t percent = envInteger("GOGC", 100);
  return percent == static_cast<int32_t>(percent) ? static_cast<int32_t>(percent) : 100;
}

int64_t limitFromEnvironment() {
  const char* variable = getenv("GOMEMLIMIT");
  std::string_view text = variable != nullptr ? variable : "";
  if (text.empty() || text == "off") return Pacer::kNoLimit;
  int64_t count = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  std::string_view unit(end, text.end());
  int shift = 0;
  for (std::string_view known : {"B", "KiB", "MiB", "GiB", "TiB"}) {
    if ((unit == known || unit.empty()) && error == std::errc() && count >= 0 && count <= INT64_MAX >> shift)
      return count << shift;
    shift += 10;
  }
  print("GOMEMLIMIT=", text, "\n");
  fatal("malformed GOMEMLIMIT; see `go doc runtime/debug.SetMemoryLimit`");
}

size_t saturated(double bytes) { return static_cast<size_t>(std::min(bytes, static_cast<double>(INT64_MAX))); }

}  // namespace

Pacer pacer;

size_t metadataBytes() {
  return mem::regions.spans.size() + mem::regions.chunks.size() + mem::regions.sideTables.size();
}

void Pacer::init(bool constantly) {
  new (this) Pacer;
  constantly_ = constantly;
  limit_ = limitFromEnvironment();
  setPercent(percentFromEnvironment());
}

void Pacer::setPercent(int32_t percent) {
  percent_.store(std::max(percent, -1), std::memory_order_relaxed);
  setGoal();
}

void Pacer::setLimit(int64_t limit) {
  limit_ = limit;
  setGoal();
}

void Pacer::setGoal() {
  size_t goal = INT64_MAX;
  if (percent() >= 0) {
    double ratio = percent() / 100.0;
    goal = saturated(std::max(kSmallestGoal * ratio, liveBytes_ + (liveBytes_ + rootBytes_) * ratio));
    if (constantly_) goal = 0;
  }
  if (limit_ != kNoLimit) {
    size_t overhead = metadataBytes() + rootBytes_ + unusableBytes_ + limit_ / 32;
    goal = std::min(goal, limit_ - std::min<size_t>(limit_, overhead));
  }
  goal = std::max(goal, liveBytes_ + std::max(kLeastGrowth, (liveBytes_ + rootBytes_) / kLeastGrowthShare));
  goal_.store(goal, std::memory_order_relaxed);
  // In the checking mode a cycle follows at once on the last, and is drawn out, so that the barrier is nearly always
  // on.
  trigger_ = constantly_ && percent() >= 0 ? 0 : goal - (goal - liveBytes_) / kRunwayShare;
}

void Pacer::beginCycle() {
  runwayStart_ = heapBytes();
  size_t runway = constantly_ ? goal() - liveBytes_ : goal() - trigger_;
  runwayEnd_ = std::clamp(goal(), runwayStart_ + runway / 2, runwayStart_ + runway);
  size_t used = mem::pageHeap.usage().usedBytes();
  unusableBytes_ = std::min(used - std::min(used, runwayStart_), runwayStart_ / 4);
  markedBytes_.store(0, std::memory_order_relaxed);
  workDone_.store(0, std::memory_order_relaxed);
}

void Pacer::endCycle(size_t rootBytes) {
  liveBytes_ = markedBytes_.load(std::memory_order_relaxed);
  lastWork_ = workDone_.load(std::memory_order_relaxed);
  rootBytes_ = rootBytes;
  heapBytes_.store(liveBytes_ + std::max(heapBytes(), runwayStart_) - runwayStart_, std::memory_order_relaxed);
  setGoal();
}

size_t Pacer::workOwed(size_t bytes) const {
  if (isOverrun()) return saturated(bytes * kSteepestRatio);
  size_t heap = std::clamp(heapBytes(), runwayStart_, runwayEnd_), done = workDone_.load(std::memory_order_relaxed);
  // A heap that has outgrown the last cycle's work is taken to be all live.
  size_t expected = done < lastWork_ ? lastWork_ : std::max(2 * runwayStart_, done + done / 4);
  double used = static_cast<double>(heap - runwayStart_) / (runwayEnd_ - runwayStart_ + 1);
  if (done > expected * used) return 0;
  double ratio = static_cast<double>(expected - done) / (runwayEnd_ - heap + 1);
  return saturated(bytes * std::clamp(ratio, kGentlestRatio, kSteepestRatio));
}

void Pacer::enforceLimit() const {
  if (limit_ == kNoLimit) return;
  size_t total = mem::pageHeap.usage().residentBytes() + metadataBytes() + rootBytes_;
  if (total > static_cast<size_t>(limit_))
    mem::pageHeap.release(std::min<size_t>(total - limit_, 4 * mem::kChunkBytes));
}

}  // namespace gort::gc
