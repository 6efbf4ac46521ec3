#include "mem/sweep.h"

#include <cstring>

#include "mem/pointer_masks.h"
#include "mem/spans.h"
#include "mem/states_amd64.h"
#include "mem/upcalls.h"

namespace gort::mem {
namespace {

// Written while the world is stopped.
size_t chunkCount;
bool poisoning;

alignas(kCacheLine) std::atomic<size_t> chunksTaken;
std::atomic<size_t> chunksDone;  // Release, so that whoever sees the sweep complete sees its results.

void poisonWhiteObjects(const Span& span, const uint8_t* states) {
  for (size_t index = 0; index < span.objectCount; ++index) {
    if (states[index] == arena.white())
      memset(reinterpret_cast<void*>(span.start() + index * span.objectSize), kPoison, span.objectSize);
  }
}

// Returns whether the span is now empty.
bool sweepSpan(Span& span, MCache& cache) {
  uint8_t* states = span.states.load(std::memory_order_relaxed);
  span.sweepEpoch.store(arena.sweepEpoch, std::memory_order_relaxed);
  // A special that is being added belongs to a black object, so it does not matter whether this sees it.
  if (__atomic_load_n(&span.specials, __ATOMIC_RELAXED) != nullptr) gc::sweepSpecials(span);
  if (GORT_UNLIKELY(poisoning)) poisonWhiteObjects(span, states);

  if (span.sizeClass == 0) {
    if (span.largeState == arena.black) return false;
    cache.freed.objects[0]++;
    cache.freed.largeBytes += span.objectSize;
    return true;
  }
  auto [live, freed] = sweepStates(states, span.objectCount, arena.black, arena.white());
  cache.freed.objects[span.sizeClass] += freed;
  if (live == 0) return true;
  // A few scattered slots are not worth the visit.
  if (span.objectCount - live > span.objectCount / 32u) {
    span.searchFrom = 0;
    pushPartialSpan(span);
  }
  return false;
}

void sweepChunk(size_t chunk, MCache& cache) {
  Span* spans = arena.spans + chunk * kChunkPages;
  uint32_t unswept = arena.sweepEpoch - 1;
  uint64_t freedPages = 0;
  for (size_t page = 0; page < kChunkPages; ++page) {
    constexpr size_t kAhead = 4;
    if (page + kAhead < kChunkPages) __builtin_prefetch(spans[page + kAhead].states.load(std::memory_order_relaxed), 1);
    Span& span = spans[page];
    if (span.sweepEpoch.load(std::memory_order_relaxed) != unswept || !sweepSpan(span, cache)) continue;
    size_t count = span.pageCount();
    unmakeSpan(span, cache.sideTables);
    if (page + count <= kChunkPages)
      freedPages |= lowBits(count) << page;
    else
      pageHeap.free(chunk * kChunkPages + page, count);
  }
  pageHeap.free(chunk, {freedPages, freedPages});
}

}  // namespace

void beginSweep(bool poison) {
  forgetPartialSpans();
  arena.sweepEpoch++;
  resetSweep();
  chunkCount = arena.size.load(std::memory_order_relaxed) / kChunkBytes;
  poisoning = poison;
}

bool sweepNextChunk(MCache& cache) {
  if (chunksTaken.load(std::memory_order_relaxed) >= chunkCount) return false;
  size_t chunk = chunksTaken.fetch_add(1, std::memory_order_relaxed);
  if (chunk >= chunkCount) return false;
  sweepChunk(chunk, cache);
  chunksDone.fetch_add(1, std::memory_order_release);
  return true;
}

bool sweepIsComplete() { return chunksDone.load(std::memory_order_acquire) == chunkCount; }

void resetSweep() {
  chunkCount = 0;
  chunksTaken.store(0, std::memory_order_relaxed);
  chunksDone.store(0, std::memory_order_relaxed);
}

}  // namespace gort::mem
