#include "mem/mcache.h"

#include <algorithm>
#include <cstring>

#include "base/memory.h"
#include "mem/region.h"
#include "mem/spans.h"
#include "mem/states_amd64.h"
#include "mem/sweep.h"
#include "os/mapping.h"

namespace gort {

using namespace mem;

namespace {

constexpr size_t kMappedSize = alignUp(sizeof(MCache), os::kPageSize);
constexpr uint32_t kHottest = 64 << 10;

// How many chunks an allocation sweeps before it settles for fresh memory. It bounds both the wait and the waste.
constexpr size_t kSweepPatience = 32;

// Finds `count` pages, or else a partly free span of `kind`. Memory that sweeping frees is preferred to fresh memory.
Span* findSpanOrPages(MCache& cache, KindId kind, size_t count, PageRun& run) {
  if (Span* span = popPartialSpan(kind)) return span;
  if (count <= PageCache::kLongestRun && (run = cache.pages.take(count)).count != 0) return nullptr;

  // The first chunk is swept even if pages are at hand, so that sweeping keeps up with allocation.
  for (size_t swept = 0; swept < kSweepPatience + count && sweepNextChunk(cache); ++swept) {
    if (Span* span = popPartialSpan(kind)) return span;
    bool worthLooking = swept % (1 + count / kChunkPages) == 0 && pageHeap.usage().dirtyFreeBytes >= count * kPageBytes;
    if (worthLooking && (run = pageHeap.take(count, cache.pages, true)).count != 0) return nullptr;
  }
  if ((run = pageHeap.take(count, cache.pages, false)).count != 0) return nullptr;

  while (sweepNextChunk(cache)) continue;
  if (Span* span = popPartialSpan(kind)) return span;
  if ((run = pageHeap.take(count, cache.pages, false)).count == 0) outOfMemory(count * kPageBytes);
  return nullptr;
}

Span& acquireSpan(MCache& cache, KindId kind) {
  KindInfo info = describeKind(kind);
  PageRun run;
  if (Span* span = findSpanOrPages(cache, kind, kClassPages[info.sizeClass], run)) return *span;
  return makeSmallSpan(run.first, kind, info, cache.sideTables);
}

}  // namespace

MCache* MCache::create() { return static_cast<MCache*>(orOutOfMemory(os::map(kMappedSize))); }

void MCache::destroy() { os::unmap(this, kMappedSize); }

MCache::Cursor& MCache::usedCursor(KindId kind) {
  Cursor& cursor = cursors[kind];
  if (GORT_UNLIKELY(cursor.objectSize == 0)) {
    cursor.objectSize = kClassSizes[describeKind(kind).sizeClass];
    usedKinds[usedKindCount++] = kind;
  }
  return cursor;
}

void MCache::refill(KindId kind, size_t longest) {
  Cursor& cursor = usedCursor(kind);
  Span* span = cursor.span;
  uint8_t* states;
  uint32_t first;
  for (;; span = cursor.span = &acquireSpan(*this, kind)) {
    if (span == nullptr) continue;
    states = span->states.load(std::memory_order_relaxed);
    first = findState<true>(states, span->searchFrom, span->objectCount);
    if (first != span->objectCount) break;
  }
  bool masked = cursor.objectSize <= kLargestMaskedSize;
  uint32_t end = masked ? findState<false>(states, first, span->objectCount) : first + 1;
  if (GORT_UNLIKELY(size_t{end - first} * cursor.objectSize > longest))
    end = first + std::max<size_t>(1, longest / cursor.objectSize);
  size_t bytes = size_t{end - first} * cursor.objectSize;
  span->searchFrom = end;
  cursor.next = span->start() + size_t{first} * cursor.objectSize;
  cursor.limit = cursor.next + bytes;
  cursor.heat = std::min<size_t>(cursor.heat + bytes, kHottest);
  allocated.objects[span->sizeClass] += end - first;
  unreportedBytes += static_cast<ptrdiff_t>(bytes);

  if (end - first == 1)
    Slot{span, states, first}.setState(arena.black);
  else
    memset(states + first, arena.black, end - first);
  if (masked) memset(reinterpret_cast<void*>(cursor.next), 0, bytes);
}

Span& MCache::newLargeSpan(size_t size, const gort_type* type, bool& dirty) {
  PageRun run;
  findSpanOrPages(*this, 0, size / kPageBytes, run);
  dirty = run.dirty;
  allocated.objects[0]++;
  allocated.largeBytes += size;
  return makeLargeSpan(run.first, size, type);
}

void MCache::rewindRuns() {
  for (size_t index = 0; index < usedKindCount; ++index) {
    Cursor& cursor = cursors[usedKinds[index]];
    uint32_t bytes = cursor.limit - cursor.next;
    cursor.next = cursor.limit = 0;
    if (bytes == 0) continue;
    Span& span = *cursor.span;
    uint32_t unused = bytes / cursor.objectSize;
    span.searchFrom -= unused;
    memset(span.states.load(std::memory_order_relaxed) + span.searchFrom, kFree, unused);
    allocated.objects[span.sizeClass] -= unused;
    unreportedBytes -= bytes;
    if (sampledRate != 0) overstatedBytes[usedKinds[index]] += bytes;
    cursor.heat -= std::min(cursor.heat, bytes);
  }
}

void MCache::releaseAll() {
  rewindRuns();
  size_t kept = 0;
  for (size_t index = 0; index < usedKindCount; ++index) {
    Cursor& cursor = cursors[usedKinds[index]];
    cursor.span = nullptr;
    cursor.heat /= 2;
    if (cursor.heat == 0)
      cursor.objectSize = 0;
    else
      usedKinds[kept++] = usedKinds[index];
  }
  usedKindCount = kept;
  pageHeap.drain(pages);
}

}  // namespace gort
