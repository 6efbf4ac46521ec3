#include "gc/stack_scan.h"

#include <algorithm>
#include <bitset>
#include <utility>

#include "base/words.h"
#include "sched/suspend.h"

namespace gort::gc {
namespace {

// Works from the innermost frame outwards. A variable is only ever pointed to from its own frame, from an inner one or
// from the goroutine's descriptor, so by the time its frame is reached all such pointers are known.
class StackScan {
 public:
  StackScan(const StackView& view, Marker& marker, bool pastEnd)
      : view_(view), marker_(marker), pastEnd_(pastEnd), done_(view.low) {}
  ~StackScan() { flush(); }

  // Sanitizers would object to reading whole stacks.
  __attribute__((no_sanitize("address", "thread"))) void visitBytes(const void* start, size_t size) {
    using AnyWord __attribute__((may_alias)) = uintptr_t;
    const auto* words = static_cast<const volatile AnyWord*>(start);
    for (size_t index = 0; index < size / kWordSize; ++index) visit(words[index]);
    marker_.tally.stackBytes += size;
  }

  void visitFrames() {
    // An interrupted function is not in a call, whatever its address.
    uintptr_t pc = view_.interrupted ? 0 : view_.pc;
    for (uintptr_t fp = view_.fp, lowest = done_; fp >= lowest && fp % kWordSize == 0 && fp < view_.high - kWordSize;) {
      if (const CallSite& site = marker_.callSites.at(pc); !site.known() || !visitMappedFrame(site, fp))
        visitAllSaved();
      lowest = fp + 2 * kWordSize;
      pc = view_.wordAt(fp + kWordSize);
      fp = view_.wordAt(fp);
    }
    visitAllSaved();
    visitUpTo(view_.high);
  }

 private:
  static constexpr size_t kBatch = 64;
  static constexpr size_t kMostTargets = 64;

  GORT_ALWAYS_INLINE void visit(uintptr_t word) {
    if (word - heapStart_ <= heapSize_) {
      batch_[batchSize_++] = word;
      if (batchSize_ == kBatch) flush();
    } else if (word - done_ < view_.high - done_) {
      addTarget(word);
    }
  }

  void flush() { marker_.markStack(batch_, std::exchange(batchSize_, 0) * kWordSize, pastEnd_); }

  void addTarget(uintptr_t address) {
    if (std::find(targets_, targets_ + targetCount_, address) != targets_ + targetCount_) return;
    tooManyTargets_ |= targetCount_ == kMostTargets;
    if (!tooManyTargets_) targets_[targetCount_++] = address;
  }

  void visitWords(uintptr_t address, size_t size) { visitBytes(view_.bytes + (address - view_.low), size); }

  void visitUpTo(uintptr_t end) {
    uintptr_t start = std::exchange(done_, end);
    visitWords(start, end - start);
  }

  // A frame without a map may use any register.
  void visitAllSaved() {
    for (uintptr_t& value : saved_) {
      if (value != 0) visit(std::exchange(value, 0));
    }
  }

  bool visitMappedFrame(const CallSite& site, uintptr_t fp) {
    const gort_frame_map map = site.map();
    if (map.depth * kWordSize > fp - done_) return false;
    visitUpTo(fp - map.depth * kWordSize);
    for (size_t index = 0; index < GORT_SAVED_REGISTERS; ++index) {
      if (site.registerIsLive(index)) visit(saved_[index]);
      if (map.saved[index] != 0) saved_[index] = view_.wordAt(fp - map.saved[index] * kWordSize);
    }
    for (size_t index = 0; index < map.slot_count; ++index) {
      if (site.slotIsLive(index)) visitSlot(site.slot(index), fp);
    }
    if (tooManyTargets_ || targetCount_ != 0) visitTargetsIn(site, fp);
    done_ = fp + 2 * kWordSize;
    return true;
  }

  void visitSlot(gort_frame_slot slot, uintptr_t fp) {
    visitWords(fp - slot.depth * kWordSize, slot.words * kWordSize);
  }

  // Variables that the function itself has done with, but that something live points into.
  void visitTargetsIn(const CallSite& site, uintptr_t fp) {
    std::bitset<GORT_MOST_FRAME_SLOTS> visited;
    auto visitVariablesIf = [&](auto wanted) {
      for (size_t index = 0, count = site.map().slot_count; index < count; ++index) {
        if (!site.slotLivesIfPointedTo(index) || visited[index] || !wanted(site.slot(index))) continue;
        visited[index] = true;
        visitSlot(site.slot(index), fp);
      }
    };
    for (size_t at = 0; at < targetCount_;) {
      const uintptr_t target = targets_[at];
      if (target > fp) {
        ++at;
        continue;
      }
      targets_[at] = targets_[--targetCount_];
      if (target < done_) continue;
      visitVariablesIf(
          [&](gort_frame_slot slot) { return target - (fp - slot.depth * kWordSize) < slot.words * kWordSize; });
    }
    if (tooManyTargets_) visitVariablesIf([](gort_frame_slot) { return true; });
  }

  const StackView& view_;
  Marker& marker_;
  const bool pastEnd_;
  const uintptr_t heapStart_ = mem::arena.start;
  const size_t heapSize_ = mem::arena.size.load(std::memory_order_acquire);

  uintptr_t done_;  // The stack below this has been dealt with.
  // The callee-saved registers of the current frame, if a mapped frame saved them; other frames are read whole.
  uintptr_t saved_[GORT_SAVED_REGISTERS] = {};
  // Live pointers into the rest of the stack.
  uintptr_t targets_[kMostTargets];
  size_t targetCount_ = 0;
  bool tooManyTargets_ = false;
  uintptr_t batch_[kBatch];
  size_t batchSize_ = 0;
};

}  // namespace

void markFromGoroutine(const G* gp, Marker& marker, bool pastEnd) {
  if (gp->status.load(std::memory_order_acquire) == GStatus::Dead) return;
  const size_t before = marker.tally.stackBytes;
  const StackView view = viewStack(gp);
  StackScan scan(view, marker, pastEnd);
  forEachRootOffStack(gp, [&](const void* start, size_t size) { scan.visitBytes(start, size); });
  if (view.bytes != nullptr) scan.visitFrames();
  marker.tally.work += marker.tally.stackBytes - before;
}

}  // namespace gort::gc
