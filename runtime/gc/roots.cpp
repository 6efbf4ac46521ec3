#include "gc/roots.h"

#include <algorithm>

#include "gc/collector.h"
#include "gc/finalizers.h"
#include "gc/history.h"
#include "gc/specials.h"
#include "gc/stack_scan.h"
#include "gc/work.h"
#include "mem/copy.h"
#include "mem/pointer_masks.h"
#include "sched/current.h"
#include "sched/suspend.h"
#include "sched/upcalls.h"

namespace gort::gc {
namespace {

constexpr size_t kGoroutinesPerJob = 64;
constexpr size_t kChunksPerJob = 16;
constexpr size_t kVariableBytesPerPiece = 32 << 10;
constexpr size_t kMaxSources = 8;

// The client's variables, and how far this cycle has got through them.
class Variables {
 public:
  // A range of words if `table` is null.
  struct Set {
    const void* key;
    const gort_root* table;
    size_t count;  // Of table entries, or of words.
  };

  void add(Set set) {
    LockGuard guard(lock_);
    sets_.push(set);
  }

  bool remove(const void* key) {
    LockGuard guard(lock_);
    Set* set = std::ranges::find(sets_, key, &Set::key);
    if (set == sets_.end()) return false;
    for (size_t index = 0; mem::marking() && index < variableCount(*set); ++index) {
      Variable variable = variableAt(*set, index);
      if (variable.bytes != 0) mem::shadeRangeSlow(variable.type, variable.address, 0, variable.bytes);
    }
    size_t position = set - sets_.begin();
    if (position == set_) index_ = offset_ = 0;
    if (position < set_) --set_;
    std::copy(set + 1, sets_.end(), set);
    sets_.pop();
    return true;
  }

  void rewind() {
    LockGuard guard(lock_);
    set_ = index_ = offset_ = 0;
    done_.store(false, std::memory_order_relaxed);
  }

  bool done() const { return done_.load(std::memory_order_relaxed); }

  // The lock is held throughout, so that nothing is read once it has been removed.
  bool markPiece(Marker& marker) {
    if (done() || !lock_.tryLock()) return false;
    size_t bytes = 0;
    while (bytes < kVariableBytesPerPiece && set_ < sets_.size()) {
      if (index_ == variableCount(sets_[set_])) {
        ++set_;
        index_ = 0;
        continue;
      }
      Variable variable = variableAt(sets_[set_], index_);
      size_t end = std::min(variable.bytes, offset_ + kVariableBytesPerPiece);
      marker.markValues(*variable.type, variable.address, offset_, end);
      bytes += end - offset_;
      offset_ = end == variable.bytes ? 0 : end;
      index_ += offset_ == 0;
    }
    done_.store(set_ == sets_.size(), std::memory_order_relaxed);
    lock_.unlock();
    history.globalBytes.fetch_add(bytes, std::memory_order_relaxed);
    return true;
  }

  void forEachTyped(FunctionRef<void(const gort_root&)> visit) {
    LockGuard guard(lock_);
    for (const Set& set : sets_)
      if (set.table != nullptr) std::for_each_n(set.table, set.count, visit);
  }

  void reset() { sets_.release(); }

 private:
  struct Variable {
    const void* address;
    const gort_type* type;
    size_t bytes;
  };
  static size_t variableCount(const Set& set) { return set.table != nullptr ? set.count : 1; }
  static Variable variableAt(const Set& set, size_t index) {
    if (set.table != nullptr)
      return {set.table[index].address, set.table[index].type, set.table[index].type->pointer_bytes};
    auto start = alignUp(reinterpret_cast<uintptr_t>(set.key), mem::kWordBytes);
    return {reinterpret_cast<const void*>(start), &mem::kPointerType, set.count * mem::kWordBytes};
  }

  Mutex lock_{LockRank::Finalizers};
  Vector<Set> sets_;
  size_t set_ = 0, index_ = 0, offset_ = 0;
  std::atomic<bool> done_{true};
};
Variables variables;

std::atomic<mem::RootSource> sources[kMaxSources];

// Jobs are numbered: the runtime's own structures, then runs of chunks with specials, then runs of goroutines.
struct Jobs {
  size_t chunks, goroutines;
  size_t firstGoroutineJob, count;
  alignas(kCacheLine) std::atomic<size_t> next;
} jobs;

class MarkingVisitor final : public mem::RootVisitor {
 public:
  explicit MarkingVisitor(Marker& marker) : marker_(marker) {}
  void visit(const void* pointer) override { marker_.mark(reinterpret_cast<uintptr_t>(pointer)); }
  void visitRange(const void* start, size_t size) override { marker_.markWords(start, size); }

 private:
  Marker& marker_;
};

void markRuntimeRoots(Marker& marker) {
  markDueCalls(marker);
  MarkingVisitor visitor(marker);
  for (auto& entry : sources)
    if (mem::RootSource source = entry.load(std::memory_order_relaxed)) source(visitor);
}

// Acquire and release, so that a goroutine runs only after its stack has been read.
bool isScanned(const G* gp) { return __atomic_load_n(&gp->gcCycle, __ATOMIC_ACQUIRE) == collector.cycle; }

void runJob(size_t job, Marker& marker) {
  if (job == 0) return markRuntimeRoots(marker);
  if (job < jobs.firstGoroutineJob) {
    size_t first = (job - 1) * kChunksPerJob;
    for (size_t chunk = first; chunk < std::min(first + kChunksPerJob, jobs.chunks); ++chunk)
      markSpecials(chunk, marker);
    return;
  }
  size_t first = (job - jobs.firstGoroutineJob) * kGoroutinesPerJob;
  for (size_t index = first; index < std::min(first + kGoroutinesPerJob, jobs.goroutines); ++index)
    scanGoroutine(allgAt(index), marker);
}

}  // namespace

void beginRoots() {
  variables.rewind();
  jobs.chunks = mem::arena.size.load(std::memory_order_relaxed) / mem::kChunkBytes;
  jobs.goroutines = allgCount();
  jobs.firstGoroutineJob = 1 + (jobs.chunks + kChunksPerJob - 1) / kChunksPerJob;
  jobs.count = jobs.firstGoroutineJob + (jobs.goroutines + kGoroutinesPerJob - 1) / kGoroutinesPerJob;
  jobs.next.store(0, std::memory_order_relaxed);
}

bool markSomeRoots(Marker& marker) {
  if (variables.markPiece(marker)) return true;
  if (jobs.next.load(std::memory_order_relaxed) >= jobs.count) return false;
  size_t job = jobs.next.fetch_add(1, std::memory_order_relaxed);
  if (job >= jobs.count) return false;
  runJob(job, marker);
  return true;
}

bool rootsAreTaken() { return variables.done() && jobs.next.load(std::memory_order_relaxed) >= jobs.count; }

void scanGoroutine(G* gp, Marker& marker) {
  // A goroutine that is not yet scanned cannot run, so whoever holds it is scanning, evicting or reusing it.
  for (Backoff backoff; !isScanned(gp); backoff.wait()) {
    if (!trySuspendG(gp)) continue;
    if (!isScanned(gp)) {
      markFromGoroutine(gp, marker, collector.pastEndPointers.load(std::memory_order_relaxed));
      __atomic_store_n(&gp->gcCycle, collector.cycle, __ATOMIC_RELEASE);
    }
    resumeG(gp);
    return;
  }
}

void addRootRange(const void* start, size_t size) {
  auto first = alignUp(reinterpret_cast<uintptr_t>(start), mem::kWordBytes);
  auto end = reinterpret_cast<uintptr_t>(start) + size;
  variables.add({start, nullptr, end > first ? (end - first) / mem::kWordBytes : 0});
}

void addRootTable(const gort_root* table, size_t count) { variables.add({table, table, count}); }

bool removeRoots(const void* key) { return variables.remove(key); }

void forEachTypedRoot(FunctionRef<void(const gort_root&)> visit) { variables.forEachTyped(visit); }

void resetRoots() {
  variables.reset();
  for (auto& source : sources) source.store(nullptr, std::memory_order_relaxed);
}

}  // namespace gort::gc

namespace gort {

void mem::addRootSource(RootSource source) {
  for (auto& entry : gc::sources) {
    RootSource present = nullptr;
    if (entry.compare_exchange_strong(present, source, std::memory_order_relaxed) || present == source) return;
  }
  bug("too many root sources");
}

void gcBeforeRun(G* gp) {
  if (!mem::marking() || gc::isScanned(gp)) return;
  gc::Marker& marker = *getp()->mcache->marker;
  gc::scanGoroutine(gp, marker);
  if (gc::markQueue.empty()) marker.giveAway(marker.greyCount());
}

}  // namespace gort
