// Copying and clearing. A long one is done in pieces with a safepoint after each, since no signal preempts the runtime.
#pragma once

#include <gort/base.h>

#include <cstring>

#include "base/compiler.h"
#include "mem/heap.h"

namespace gort::mem {

inline constexpr size_t kCopyPiece = 64 << 10;

void shadeRangeSlow(const gort_type* type, const void* array, size_t from, size_t to);

// `type` is that of the elements, for the barrier; null for none. `from` is null to clear.
void writeInPieces(const gort_type* type, void* to, const void* from, size_t size);

inline void copyBytes(void* to, const void* from, size_t size) {
  if (GORT_UNLIKELY(size > kCopyPiece)) return writeInPieces(nullptr, to, from, size);
  if (size != 0) memmove(to, from, size);
}

inline void clearBytes(void* to, size_t size) {
  if (GORT_UNLIKELY(size > kCopyPiece)) return writeInPieces(nullptr, to, nullptr, size);
  if (size != 0) memset(to, 0, size);
}

inline void copyValues(const gort_type* type, void* to, const void* from, size_t size) {
  if (marking() || GORT_UNLIKELY(size > kCopyPiece)) return writeInPieces(type, to, from, size);
  if (size != 0) memmove(to, from, size);
}

inline void clearValues(const gort_type* type, void* to, size_t size) {
  if (marking() || GORT_UNLIKELY(size > kCopyPiece)) return writeInPieces(type, to, nullptr, size);
  if (size != 0) memset(to, 0, size);
}

}  // namespace gort::mem
