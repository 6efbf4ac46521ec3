#include "mem/page_heap.h"

#include <algorithm>
#include <bit>
#include <new>

#include "mem/pointer_masks.h"
#include "mem/region.h"
#include "mem/span.h"
#include "os/mapping.h"

namespace gort::mem {
namespace {

constexpr uint64_t kAllPages = ~uint64_t{0};
constexpr size_t kLargestSpareGrowth = 64 << 20;

// The bits at which `count` set bits in a row begin. `count` is 1 to 64.
uint64_t runStarts(uint64_t bits, size_t count) {
  for (size_t covered = 1; covered < count;) {
    size_t step = std::min(covered, count - covered);
    bits &= bits >> step;
    covered += step;
  }
  return bits;
}

// Calls visit(chunk, bits) for each chunk that the run touches.
template <class Visit>
void forEachChunkOf(size_t first, size_t count, Visit visit) {
  while (count != 0) {
    size_t here = std::min(count, kChunkPages - first % kChunkPages);
    visit(first / kChunkPages, lowBits(here) << first % kChunkPages);
    first += here;
    count -= here;
  }
}

void adjust(std::atomic<size_t>& counter, ptrdiff_t change) {
  counter.store(counter.load(std::memory_order_relaxed) + change, std::memory_order_relaxed);
}

}  // namespace

Arena arena;
PageHeap pageHeap;

Chunk& chunkAt(size_t index) { return regions.chunks.as<Chunk>()[index]; }

PageRun PageCache::take(size_t count) {
  uint64_t starts = runStarts(pages.free, count);
  if (starts == 0) return {};
  int first = std::countr_zero(starts);
  uint64_t taken = lowBits(count) << first;
  bool dirty = (pages.dirty & taken) != 0;
  pages.free &= ~taken;
  pages.dirty &= ~taken;
  return {chunk * kChunkPages + first, count, dirty};
}

void PageHeap::add(size_t chunk, PageSet pages) {
  if (pages.free == 0) return;
  PageSet& set = chunkAt(chunk).pages;
  set.free |= pages.free;
  set.dirty |= pages.dirty;
  adjust(dirtyPages_, std::popcount(pages.dirty));
  adjust(cleanPages_, std::popcount(pages.free & ~pages.dirty));
  if (pages.dirty != 0) dirtyEnd_ = std::max(dirtyEnd_, chunk + 1);
  uint64_t starts = set.free;
  for (size_t run = 1; run <= PageCache::kLongestRun && starts != 0; ++run, starts &= starts >> 1)
    firstWithRun_[run] = std::min(firstWithRun_[run], chunk);
}

PageSet PageHeap::remove(size_t chunk, uint64_t pages) {
  PageSet& set = chunkAt(chunk).pages;
  PageSet removed{set.free & pages, set.dirty & pages};
  set.free &= ~pages;
  set.dirty &= ~pages;
  adjust(dirtyPages_, -std::popcount(removed.dirty));
  adjust(cleanPages_, -std::popcount(removed.free & ~removed.dirty));
  return removed;
}

bool PageHeap::grow(size_t pages) {
  size_t size = chunkCount_ * kChunkBytes;
  size_t needed = alignUp(size + pages * kPageBytes, kHugePageBytes);
  size_t ample = alignUp(size + std::min(size / 4, kLargestSpareGrowth), kHugePageBytes);
  for (size_t wanted : {std::max(needed, ample), needed}) {
    if (!regions.objects.growTo(wanted) || !regions.spans.growTo(wanted / kPageBytes * sizeof(Span)) ||
        !regions.chunks.growTo(wanted / kChunkBytes * sizeof(Chunk))) {
      continue;
    }
    while (chunkCount_ < wanted / kChunkBytes) add(chunkCount_++, {kAllPages, 0});
    arena.size.store(wanted, std::memory_order_release);
    return true;
  }
  return false;
}

bool PageHeap::refill(size_t count, PageCache& cache, bool onlyDirty) {
  LockGuard guard(lock_);
  add(cache.chunk, cache.pages);
  cache.pages = {};
  size_t& chunk = firstWithRun_[count];
  while (chunk < chunkCount_ && runStarts(chunkAt(chunk).pages.free, count) == 0) ++chunk;
  if (chunk == chunkCount_ && (onlyDirty || !grow(count))) return false;
  if (onlyDirty && chunkAt(chunk).pages.dirty == 0) return false;
  cache.chunk = chunk;
  cache.pages = remove(chunk, kAllPages);
  return true;
}

PageRun PageHeap::takeLongRun(size_t count, bool onlyDirty) {
  LockGuard guard(lock_);
  // A run this long has half of kLongestRun pages in its first or second chunk.
  size_t& hint = firstWithRun_[PageCache::kLongestRun / 2];
  while (hint < chunkCount_ && runStarts(chunkAt(hint).pages.free, PageCache::kLongestRun / 2) == 0) ++hint;

  size_t first;
  size_t carried = 0;  // Free pages that end where `chunk` begins.
  for (size_t chunk = hint == 0 ? 0 : hint - 1;; ++chunk) {
    if (chunk == chunkCount_ && (onlyDirty || !grow(count - carried))) return {};
    uint64_t free = chunkAt(chunk).pages.free;
    if (carried + std::countr_one(free) >= count) {
      first = chunk * kChunkPages - carried;
      break;
    }
    if (uint64_t starts = count < kChunkPages ? runStarts(free, count) : 0) {
      first = chunk * kChunkPages + std::countr_zero(starts);
      break;
    }
    carried = free == kAllPages ? carried + kChunkPages : std::countl_one(free);
  }
  size_t last = first + count - 1;
  if (onlyDirty && (chunkAt(last / kChunkPages).pages.dirty >> last % kChunkPages & 1) == 0) return {};

  PageRun run{first, count, false};
  forEachChunkOf(first, count, [&](size_t chunk, uint64_t pages) { run.dirty |= remove(chunk, pages).dirty != 0; });
  return run;
}

PageRun PageHeap::take(size_t count, PageCache& cache, bool onlyDirty) {
  if (count > PageCache::kLongestRun) {
    PageRun run = takeLongRun(count, onlyDirty);
    if (run.count != 0) hugePages_.prepare(run.first * kPageBytes, (run.first + count) * kPageBytes, false);
    return run;
  }
  if (!refill(count, cache, onlyDirty)) return {};
  if (cache.pages.dirty == 0) {
    size_t end = (cache.chunk + 1) * kChunkBytes;
    hugePages_.prepare(end - kChunkBytes, end, cache.pages.free == kAllPages);
  }
  return cache.take(count);
}

void PageHeap::free(size_t first, size_t count) {
  LockGuard guard(lock_);
  forEachChunkOf(first, count, [&](size_t chunk, uint64_t pages) { add(chunk, {pages, pages}); });
}

void PageHeap::free(size_t chunk, PageSet pages) {
  if (pages.free == 0) return;
  LockGuard guard(lock_);
  add(chunk, pages);
}

void PageHeap::drain(PageCache& cache) {
  free(cache.chunk, cache.pages);
  cache.pages = {};
}

size_t PageHeap::release(size_t bytes) {
  size_t released = 0;
  while (released < bytes) {
    size_t chunk;
    PageSet pages;
    {
      LockGuard guard(lock_);
      while (dirtyEnd_ != 0 && chunkAt(dirtyEnd_ - 1).pages.dirty == 0) --dirtyEnd_;
      if (dirtyEnd_ == 0) break;
      chunk = dirtyEnd_ - 1;
      pages = remove(chunk, chunkAt(chunk).pages.dirty);
    }
    // The pages are nobody's meanwhile, so that the system calls hold up no allocation.
    for (uint64_t left = pages.dirty; left != 0;) {
      int first = std::countr_zero(left), count = std::countr_one(left >> first);
      os::releasePages(regions.objects.as<char>() + chunk * kChunkBytes + first * kPageBytes, count * kPageBytes);
      left &= ~(lowBits(count) << first);
      released += count * kPageBytes;
    }
    free(chunk, {pages.free, 0});
  }
  return released;
}

PageHeap::Usage PageHeap::usage() const {
  size_t dirty = dirtyPages_.load(std::memory_order_relaxed) * kPageBytes;
  size_t clean = cleanPages_.load(std::memory_order_relaxed) * kPageBytes;
  return {std::max(arena.size.load(std::memory_order_relaxed), dirty + clean), dirty, clean};
}

void PageHeap::reset() { new (this) PageHeap; }

}  // namespace gort::mem
