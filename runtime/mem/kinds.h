// A kind is a size class and a layout. Every span holds objects of one kind, and every P has a cursor for each.
//
// A small layout that is allocated often gets a kind of its own, so that allocating it writes no metadata. All others
// share their size class's mixed kind, whose spans record a layout for each object.
#pragma once

#include <atomic>

#include "base/mutex.h"
#include "mem/span.h"

namespace gort::mem {

// Ids last for the life of the process, since sites remember them. 0 is no kind.
using KindId = uint32_t;
inline constexpr KindId kMaxKinds = 2048;

constexpr KindId pointerFreeKind(uint32_t sizeClass) { return sizeClass; }
constexpr KindId mixedKind(uint32_t sizeClass) { return kSizeClasses + sizeClass; }
inline constexpr KindId kFirstUniformKind = 2 * kSizeClasses;

struct KindInfo {
  uint64_t pointers;
  uint32_t sizeClass;
  Layout layout;
};
KindInfo describeKind(KindId kind);

// The kind of objects with the nonzero mask `pointers`, or 0 if there are too many kinds already.
KindId uniformKind(uint32_t sizeClass, uint64_t pointers);

// The swept spans that have free slots and that no P is using.
void pushPartialSpan(Span& span);
Span* popPartialSpan(KindId kind);
// The world is stopped.
void forgetPartialSpans();

}  // namespace gort::mem
