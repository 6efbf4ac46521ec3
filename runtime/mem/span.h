// A span is a run of pages that holds objects of one size, or one large object.
//
// Each object has a state byte: free, or one of two colours. Allocation gives it the current colour, black. A
// collection begins by swapping the colours' meanings, which turns every object white at no cost; marking blackens what
// it reaches, and sweeping frees what is still white. So the marker makes one test, "is it white?", and that also
// rejects free slots and new objects. Any word may therefore be offered to it, and bytes need no atomic
// read-modify-write.
#pragma once

#include <gort/base.h>

#include <atomic>

#include "base/compiler.h"
#include "mem/size_classes.h"

namespace gort::mem {

struct Special;

inline constexpr uint8_t kFree = 0;

// Where a span's objects have pointers.
enum class Layout : uint8_t {
  None,
  Uniform,  // Span::pointers is the mask of every object.
  Masks,    // Span::layouts has a mask for each object.
  Types,    // Span::layouts has a gort_type for each object, which repeats to its end.
};

// There is one for each page. The first group of fields is the same in all pages of a span; the second is kept only in
// its first page.
struct alignas(kCacheLine) Span {
  // Null in a free page. Stored last, with release, since a marker may meet a stray pointer into a span being made.
  std::atomic<uint8_t*> states;
  union {
    uint64_t pointers;
    uint64_t* layouts;
  };
  size_t objectSize;
  uint32_t reciprocal;  // offset * reciprocal >> 32 == offset / objectSize; 0 for a large object.
  uint32_t firstPage;
  Layout layout;

  uint8_t sizeClass;
  uint8_t largeState;
  uint16_t kind;
  uint16_t objectCount;
  uint16_t searchFrom;  // No slot before this one is free.
  // Arena::sweepEpoch when it was made or last swept; 0 in any page that does not begin a span.
  std::atomic<uint32_t> sweepEpoch;
  union {
    Span* next;  // Among its kind's partly free spans.
    uint64_t largeLayout;
  };
  Special* specials;

  size_t pageCount() const { return sizeClass == 0 ? objectSize / kPageBytes : kClassPages[sizeClass]; }
  inline uintptr_t start() const;
  inline Span& head() const;
};
static_assert(sizeof(Span) == kCacheLine);

// What every lookup reads. All but `size` change only while the world is stopped.
struct alignas(kCacheLine) Arena {
  uintptr_t start = 0;
  std::atomic<size_t> size{0};  // Stored with release once the tables cover it.
  Span* spans = nullptr;
  uint32_t sweepEpoch = 1;
  uint8_t black = 1;

  uint8_t white() const { return black ^ 3; }
  bool contains(uintptr_t address) const { return address - start < size.load(std::memory_order_acquire); }
};
extern GORT_HIDDEN Arena arena;

uintptr_t Span::start() const { return arena.start + (uintptr_t{firstPage} << kPageShift); }
Span& Span::head() const { return arena.spans[firstPage]; }

// A place for an object, which may be free.
struct Slot {
  const Span* page = nullptr;
  uint8_t* states = nullptr;
  uint32_t index = 0;

  explicit operator bool() const { return states != nullptr; }
  uintptr_t start() const { return page->start() + index * page->objectSize; }
  // Relaxed: markers that race both store black, and all else is ordered by stopping the world.
  uint8_t state() const { return __atomic_load_n(&states[index], __ATOMIC_RELAXED); }
  void setState(uint8_t state) const { __atomic_store_n(&states[index], state, __ATOMIC_RELAXED); }
  // For Layout::Uniform and Layout::Masks.
  uint64_t mask() const { return page->layout == Layout::Uniform ? page->pointers : page->layouts[index]; }
  // For Layout::Types.
  const gort_type* type() const { return reinterpret_cast<const gort_type*>(page->layouts[index]); }
};

// `offset` is below the arena's size.
GORT_ALWAYS_INLINE Slot slotAtOffset(const Span* spans, uintptr_t offset) {
  const Span& page = spans[offset >> kPageShift];
  uint8_t* states = page.states.load(std::memory_order_acquire);
  if (states == nullptr) return {};
  uint64_t within = offset - (uint64_t{page.firstPage} << kPageShift);
  return {&page, states, static_cast<uint32_t>(within * page.reciprocal >> 32)};
}

inline Slot slotAt(uintptr_t address) {
  return arena.contains(address) ? slotAtOffset(arena.spans, address - arena.start) : Slot{};
}

// The slot of the allocated object that holds `address`, if there is one.
inline Slot objectAt(const void* address) {
  Slot slot = slotAt(reinterpret_cast<uintptr_t>(address));
  return slot && slot.state() != kFree ? slot : Slot{};
}

}  // namespace gort::mem
