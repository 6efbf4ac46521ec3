// Reads the pointer masks of gort_types.
#pragma once

#include <gort/base.h>

#include <algorithm>

#include "base/compiler.h"
#include "mem/size_classes.h"

namespace gort::mem {

// The layout of memory in which any word may be a pointer.
inline constexpr uint8_t kOnePointerMask[] = {1};
inline constexpr gort_type kPointerType = {kWordBytes, kWordBytes, {}, kOnePointerMask};

// `count` is 1 to 64.
constexpr uint64_t lowBits(size_t count) { return ~uint64_t{0} >> (64 - count); }

// The bits of up to 64 words from `word`, a multiple of 64 within the type's pointer prefix.
GORT_ALWAYS_INLINE uint64_t maskFrom(const gort_type& type, size_t word) {
  size_t words = std::min<size_t>(type.pointer_bytes / kWordBytes - word, 64);
  const uint8_t* bytes = type.mask + word / 8;
  uint64_t bits = bytes[0];
  for (size_t bit = 8; bit < words; bit += 8) bits |= uint64_t{bytes[bit / 8]} << bit;
  return bits & lowBits(words);
}

// The mask of `bytes` bytes, at most kLargestMaskedSize, filled with values of `type`.
GORT_ALWAYS_INLINE uint64_t repeatedMask(const gort_type& type, size_t bytes) {
  uint64_t bits = maskFrom(type, 0);
  size_t words = bytes / kWordBytes;
  for (size_t filled = type.size / kWordBytes; filled < words; filled *= 2) bits |= bits << filled;
  return bits & lowBits(words);
}

// Calls visit(word) for the value of each word that `mask` selects from those at `address`. Others may be writing them.
template <class Visit>
GORT_ALWAYS_INLINE void forEachMaskedWord(uintptr_t address, uint64_t mask, Visit&& visit) {
  for (; mask != 0; mask &= mask - 1)
    visit(__atomic_load_n(reinterpret_cast<const uintptr_t*>(address) + __builtin_ctzll(mask), __ATOMIC_RELAXED));
}

// The same for the pointers at offsets [from, to) of an array of `type`, which has some.
template <class Visit>
GORT_ALWAYS_INLINE void forEachPointer(const gort_type& type, uintptr_t array, size_t from, size_t to, Visit&& visit) {
  if (from >= to) return;
  // Small elements are taken several at a time.
  bool small = type.size <= kLargestMaskedSize;
  size_t stride =
      small && to > type.size ? kLargestMaskedSize - uint32_t{kLargestMaskedSize} % uint32_t(type.size) : type.size;
  uint64_t smallMask = small ? repeatedMask(type, stride) : 0;
  size_t prefix = small ? stride : type.pointer_bytes;
  for (size_t element = from == 0 ? 0 : from - from % stride; element < to; element += stride) {
    size_t skipped = from > element ? alignDown(from - element, kLargestMaskedSize) : 0;
    for (size_t at = element + skipped; at < std::min(element + prefix, to); at += kLargestMaskedSize) {
      uint64_t mask = small ? smallMask : maskFrom(type, (at - element) / kWordBytes);
      if (at < from) mask &= ~lowBits((from - at) / kWordBytes);
      if (to - at < kLargestMaskedSize) mask &= lowBits((to - at) / kWordBytes);
      forEachMaskedWord(array + at, mask, visit);
    }
  }
}

}  // namespace gort::mem
