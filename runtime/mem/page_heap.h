// Hands out runs of pages, lowest address first, so that the top of the heap empties and can go back to the system.
#pragma once

#include <atomic>

#include "base/mutex.h"
#include "mem/huge_pages.h"
#include "mem/size_classes.h"

namespace gort::mem {

inline constexpr size_t kChunkPages = 64;
inline constexpr size_t kChunkBytes = kChunkPages * kPageBytes;

// Some of a chunk's pages, one bit for each.
struct PageSet {
  uint64_t free = 0;
  uint64_t dirty = 0;  // Those of them that may be resident and not zero.
};

struct Chunk {
  PageSet pages;                       // Guarded by the page heap's lock.
  std::atomic<uint64_t> withSpecials;  // Pages that begin a span with specials.
};
Chunk& chunkAt(size_t index);

struct PageRun {
  size_t first = 0;
  size_t count = 0;  // 0 if there was no room.
  bool dirty = false;
};

// A P's own free pages, all in one chunk, so that most spans are made without a lock.
struct PageCache {
  static constexpr size_t kLongestRun = 16;

  size_t chunk = 0;
  PageSet pages;

  PageRun take(size_t count);
};

class PageHeap {
 public:
  struct Usage {
    size_t mappedBytes;
    size_t dirtyFreeBytes;
    size_t releasedBytes;

    size_t residentBytes() const { return mappedBytes - releasedBytes; }
    size_t usedBytes() const { return residentBytes() - dirtyFreeBytes; }
  };

  // Takes `count` pages. A short run comes from `cache`, refilled for the purpose. If `onlyDirty`, it fails rather
  // than touch fresh memory; otherwise it fails only if the system refuses to grow the heap.
  PageRun take(size_t count, PageCache& cache, bool onlyDirty);
  void free(size_t first, size_t count);
  void free(size_t chunk, PageSet pages);
  void drain(PageCache& cache);

  // Gives up to about `bytes` of free memory back to the system, and returns how much.
  size_t release(size_t bytes);

  // Any thread; the figures may disagree slightly while others allocate.
  Usage usage() const;
  void reset();

 private:
  bool refill(size_t count, PageCache& cache, bool onlyDirty);
  PageRun takeLongRun(size_t count, bool onlyDirty);
  bool grow(size_t pages);
  void add(size_t chunk, PageSet pages);
  PageSet remove(size_t chunk, uint64_t pages);

  Mutex lock_{LockRank::HeapPages};
  HugePagePolicy hugePages_;
  size_t chunkCount_ = 0;
  // No chunk below firstWithRun_[n] has n free pages in a row.
  size_t firstWithRun_[PageCache::kLongestRun + 1] = {};
  // No chunk from here up has a dirty free page.
  size_t dirtyEnd_ = 0;
  // Written under the lock.
  std::atomic<size_t> dirtyPages_{0}, cleanPages_{0};
};
extern PageHeap pageHeap;

}  // namespace gort::mem
