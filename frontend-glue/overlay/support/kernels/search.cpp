// Finding, counting and comparing bytes.
#include "kernel.h"

namespace {

constexpr uintptr_t kPageSize = 4096;

GORT_KERNEL_PART("sse2") uint32_t match16(const uint8_t* at, __m128i wanted) {
  return _mm_movemask_epi8(_mm_cmpeq_epi8(load128(at), wanted));
}

GORT_KERNEL_PART("avx2") uint64_t match64(const uint8_t* at, __m256i wanted) {
  const uint32_t low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(load256(at), wanted));
  const uint32_t high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(load256(at + 32), wanted));
  return uint64_t{high} << 32 | low;
}

// For 1 to 15 bytes. It reads past them, on whichever side stays within their pages.
GORT_KERNEL_PART("sse2") uint32_t matchShort(const uint8_t* text, size_t size, __m128i wanted) {
  if (reinterpret_cast<uintptr_t>(text) % kPageSize <= kPageSize - 16)
    return match16(text, wanted) & ((1u << size) - 1);
  return match16(text + size - 16, wanted) >> (16 - size);
}

GORT_KERNEL_PART("sse2") intptr_t firstMatch(size_t base, uint64_t matches) {
  return matches != 0 ? static_cast<intptr_t>(base + __builtin_ctzll(matches)) : -1;
}

// Compares both ends, which cover `size` bytes if that is from one to two Words.
template <class Word>
GORT_KERNEL_PART("sse2")
bool endsDiffer(const uint8_t* a, const uint8_t* b, size_t size) {
  Word words[4];
  memcpy(&words[0], a, sizeof(Word));
  memcpy(&words[1], b, sizeof(Word));
  memcpy(&words[2], a + size - sizeof(Word), sizeof(Word));
  memcpy(&words[3], b + size - sizeof(Word), sizeof(Word));
  return ((words[0] ^ words[1]) | (words[2] ^ words[3])) != 0;
}

GORT_KERNEL_PART("sse2") int differs(const uint8_t* a, const uint8_t* b, size_t size) {
  if (size < 4) return size != 0 && (endsDiffer<uint8_t>(a, b, size) || a[size / 2] != b[size / 2]);
  if (size <= 8) return endsDiffer<uint32_t>(a, b, size);
  if (size <= 16) return endsDiffer<uint64_t>(a, b, size);
  if (size <= 32) return (match16(a, load128(b)) & match16(a + size - 16, load128(b + size - 16))) ^ 0xffff;
  return a == b ? 0 : memcmp(a, b, size);
}

}  // namespace

// In place of bcmp, whose masked loads take 300 ns on the null pointer of an empty string.
GORT_KERNEL("sse2") int gort_go_differs(const uint8_t* a, const uint8_t* b, size_t size) { return differs(a, b, size); }

GORT_KERNEL("sse2") intptr_t gort_go_index_byte(const uint8_t* text, size_t size, uint8_t byte) {
  const __m128i wanted = _mm_set1_epi8(static_cast<char>(byte));
  if (size < 16) return size == 0 ? -1 : firstMatch(0, matchShort(text, size, wanted));
  for (size_t at = 0; at < size - 16; at += 16) {
    if (const uint32_t matches = match16(text + at, wanted)) return firstMatch(at, matches);
  }
  return firstMatch(size - 16, match16(text + size - 16, wanted));
}

// For 64 bytes or more.
GORT_KERNEL("avx2") intptr_t gort_go_index_byte_avx2(const uint8_t* text, size_t size, uint8_t byte) {
  const __m256i wanted = _mm256_set1_epi8(static_cast<char>(byte));
  for (size_t at = 0; at < size - 64; at += 64) {
    if (const uint64_t matches = match64(text + at, wanted)) return firstMatch(at, matches);
  }
  return firstMatch(size - 64, match64(text + size - 64, wanted));
}

GORT_KERNEL("sse2") size_t gort_go_count_byte(const uint8_t* text, size_t size, uint8_t byte) {
  const __m128i wanted = _mm_set1_epi8(static_cast<char>(byte));
  __m128i sums = _mm_setzero_si128();
  for (; size >= 16; text += 16, size -= 16) {
    const __m128i ones = _mm_and_si128(_mm_cmpeq_epi8(load128(text), wanted), _mm_set1_epi8(1));
    sums = _mm_add_epi64(sums, _mm_sad_epu8(ones, _mm_setzero_si128()));
  }
  size_t count = sums[0] + sums[1];
  for (uint32_t rest = size == 0 ? 0 : matchShort(text, size, wanted); rest != 0; rest &= rest - 1) ++count;
  return count;
}

// For 64 bytes or more.
GORT_KERNEL("avx2,popcnt") size_t gort_go_count_byte_avx2(const uint8_t* text, size_t size, uint8_t byte) {
  const __m256i wanted = _mm256_set1_epi8(static_cast<char>(byte));
  size_t count = 0;
  size_t at = 0;
  for (; at + 64 <= size; at += 64) count += __builtin_popcountll(match64(text + at, wanted));
  if (at < size) count += __builtin_popcountll(match64(text + size - 64, wanted) >> (at + 64 - size));
  return count;
}

// For a word of 2 bytes or more. Tries 16 places at once by the word's first and last bytes.
GORT_KERNEL("sse2") intptr_t gort_go_index(const uint8_t* text, size_t size, const uint8_t* word, size_t length) {
  if (length > size) return -1;
  const __m128i first = _mm_set1_epi8(static_cast<char>(word[0]));
  const __m128i last = _mm_set1_epi8(static_cast<char>(word[length - 1]));
  const size_t places = size - length + 1;
  for (size_t at = 0; at < places; at += 16) {
    const uint8_t* start = text + at;
    const size_t left = places - at;
    uint32_t candidates = left >= 16 ? match16(start, first) & match16(start + length - 1, last)
                                     : matchShort(start, left, first) & matchShort(start + length - 1, left, last);
    for (; candidates != 0; candidates &= candidates - 1) {
      const size_t offset = __builtin_ctz(candidates);
      if (differs(start + offset + 1, word + 1, length - 2) == 0) return static_cast<intptr_t>(at + offset);
    }
  }
  return -1;
}

// Returns -1, 0 or 1. Short keys, which most are, never leave this function.
GORT_KERNEL("sse2") intptr_t gort_go_compare(const uint8_t* a, size_t sizeA, const uint8_t* b, size_t sizeB) {
  const size_t size = sizeA < sizeB ? sizeA : sizeB;
  constexpr size_t kLong = 128;
  size_t at = 0;
  if (size >= kLong) {
    if (const int order = a == b ? 0 : memcmp(a, b, size)) return order < 0 ? -1 : 1;
    at = size;
  }
  for (; at + 16 <= size; at += 16) {
    const uint32_t differences = match16(a + at, load128(b + at)) ^ 0xffff;
    if (differences == 0) continue;
    at += __builtin_ctz(differences);
    return a[at] < b[at] ? -1 : 1;
  }
  const uintptr_t pageOffsets = reinterpret_cast<uintptr_t>(a + at) | reinterpret_cast<uintptr_t>(b + at);
  if (at < size && pageOffsets % kPageSize <= kPageSize - 16) {
    at += __builtin_ctz(~match16(a + at, load128(b + at)));
  } else {
    while (at < size && a[at] == b[at]) ++at;
  }
  if (at < size) return a[at] < b[at] ? -1 : 1;
  return (sizeA > sizeB) - (sizeA < sizeB);
}
