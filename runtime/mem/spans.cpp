#include "mem/spans.h"

#include <cstring>

#include "mem/states_amd64.h"

namespace gort::mem {
namespace {

// A stray pointer into the waste at a span's end finds one more state, which is always free.
size_t statesSize(const Span& span) {
  bool hasWaste = span.objectCount * span.objectSize != span.pageCount() * kPageBytes;
  return alignUp(span.objectCount + hasWaste, kStateGroup);
}

bool hasLayoutTable(const Span& span) { return span.layout == Layout::Masks || span.layout == Layout::Types; }

void publish(Span& head, uint8_t* states) {
  head.searchFrom = 0;
  head.specials = nullptr;
  for (Span *page = &head + 1, *end = &head + head.pageCount(); page != end; ++page) {
    page->pointers = head.pointers;
    page->objectSize = head.objectSize;
    page->reciprocal = head.reciprocal;
    page->firstPage = head.firstPage;
    page->layout = head.layout;
    page->states.store(states, std::memory_order_release);
  }
  head.states.store(states, std::memory_order_release);
  // Relaxed: a sweeper that passes by skips this value as it would 0.
  head.sweepEpoch.store(arena.sweepEpoch, std::memory_order_relaxed);
}

}  // namespace

Span& makeSmallSpan(size_t firstPage, KindId kind, const KindInfo& info, SideTableCache& tables) {
  Span& span = arena.spans[firstPage];
  uint32_t size = kClassSizes[info.sizeClass];
  span.objectSize = size;
  span.reciprocal = UINT32_MAX / size + 1;
  span.firstPage = firstPage;
  span.layout = info.layout;
  span.sizeClass = info.sizeClass;
  span.kind = kind;
  span.objectCount = span.pageCount() * kPageBytes * span.reciprocal >> 32;
  if (hasLayoutTable(span))
    span.layouts = static_cast<uint64_t*>(tables.take(span.objectCount * sizeof(uint64_t)));
  else
    span.pointers = info.pointers;
  size_t tableSize = statesSize(span);
  publish(span, static_cast<uint8_t*>(memset(tables.take(tableSize), kFree, tableSize)));
  return span;
}

Span& makeLargeSpan(size_t firstPage, size_t size, const gort_type* type) {
  Span& span = arena.spans[firstPage];
  span.layouts = &span.largeLayout;
  span.objectSize = size;
  span.reciprocal = 0;
  span.firstPage = firstPage;
  span.layout = type != nullptr ? Layout::Types : Layout::None;
  span.sizeClass = 0;
  span.largeState = arena.black;
  span.kind = 0;
  span.objectCount = 1;
  span.largeLayout = reinterpret_cast<uintptr_t>(type);
  publish(span, &span.largeState);
  return span;
}

void unmakeSpan(Span& span, SideTableCache& tables) {
  if (span.sizeClass != 0) {
    tables.free(span.states.load(std::memory_order_relaxed), statesSize(span));
    if (hasLayoutTable(span)) tables.free(span.layouts, span.objectCount * sizeof(uint64_t));
  }
  span.sweepEpoch.store(0, std::memory_order_relaxed);
  for (Span *page = &span, *end = &span + span.pageCount(); page != end; ++page)
    page->states.store(nullptr, std::memory_order_relaxed);
}

}  // namespace gort::mem
