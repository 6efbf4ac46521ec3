// A P's share of the heap. Only the P's holder touches it, or whoever has stopped the world.
#pragma once

#include "mem/kinds.h"
#include "mem/page_heap.h"
#include "mem/side_tables.h"

namespace gort::gc {
class Marker;
}

namespace gort {

struct MCache {
  // Allocation bumps `next` through a run of free slots, which are already black, counted as allocated and, if they are
  // no larger than kLargestMaskedSize, zero.
  struct Cursor {
    uintptr_t next;
    uintptr_t limit;
    mem::Span* span;
    uint32_t objectSize;  // 0 until the cursor is listed in `usedKinds`.
    uint32_t heat;        // Recently allocated bytes. A uniform kind gets spans only once it is hot.
  };

  // Pointers that barriers have shaded, and that the marker has yet to see.
  static constexpr size_t kShadedCapacity = 256;
  size_t shadedCount;
  uintptr_t shaded[kShadedCapacity];
  gc::Marker* marker;

  ptrdiff_t unreportedBytes;  // Allocated since the pacer last heard.
  ptrdiff_t bytesToSample;
  int64_t sampledRate;
  mem::PageCache pages;
  mem::SideTableCache sideTables;

  struct Counts {
    uint64_t objects[mem::kSizeClasses];
    uint64_t largeBytes;
  } allocated, freed;

  size_t usedKindCount;
  uint16_t usedKinds[mem::kMaxKinds];
  Cursor cursors[mem::kMaxKinds];
  // What the heap profile was told of each kind's runs, and was then rewound.
  uint32_t overstatedBytes[mem::kMaxKinds];

  // Its memory starts as zero, which is a valid empty cache, and is touched only as kinds are used.
  static MCache* create();
  void destroy();

  Cursor& usedCursor(mem::KindId kind);
  // Gives the exhausted cursor of `kind` a new run: one object, or at most `longest` bytes. No safepoint.
  void refill(mem::KindId kind, size_t longest);
  // Makes the span of one black object, which is not cleared; `dirty` tells whether it needs to be. No safepoint.
  mem::Span& newLargeSpan(size_t size, const gort_type* type, bool& dirty);

  // Frees the unused part of each run, which makes the counts exact.
  void rewindRuns();
  // Also lets go of every span and page.
  void releaseAll();
};

}  // namespace gort
