// CRC-32 by carry-less multiplication: a long text is folded into 16 bytes that have the same remainder.
#include "kernel.h"

#define CRC_FEATURES "pclmul,sse4.2"

namespace {

constexpr uint32_t kIeee = 0xedb88320;
constexpr uint32_t kCastagnoli = 0x82f63b78;
constexpr size_t kLanes = 8;
constexpr size_t kStride = 16 * kLanes;

// x to the power `exponent`, with bits reflected as a CRC holds them, in the upper half of a word.
constexpr int64_t powerOfX(uint32_t polynomial, size_t exponent) {
  uint32_t power = 1u << 31;
  for (size_t i = 0; i < exponent; ++i) power = power >> 1 ^ (power & 1) * polynomial;
  return static_cast<int64_t>(uint64_t{power} << 32);
}

// Moves a block `kBytes` later in the text. A product of reflected words gains one factor of x.
template <uint32_t kPolynomial, size_t kBytes>
GORT_KERNEL_PART(CRC_FEATURES)
__m128i advance(__m128i block) {
  constexpr int64_t kForHigh = powerOfX(kPolynomial, 8 * kBytes - 1);
  constexpr int64_t kForLow = powerOfX(kPolynomial, 8 * kBytes + 63);
  const __m128i factors = _mm_set_epi64x(kForHigh, kForLow);
  return _mm_clmulepi64_si128(block, factors, 0x00) ^ _mm_clmulepi64_si128(block, factors, 0x11);
}

// `size` is a positive multiple of 16.
template <uint32_t kPolynomial>
GORT_KERNEL_PART(CRC_FEATURES)
__m128i fold(uint32_t state, const uint8_t* data, size_t size) {
  __m128i folded = load128(data) ^ _mm_cvtsi32_si128(static_cast<int>(state));
  size_t at = 16;
  if (size >= 2 * kStride) {
    __m128i lanes[kLanes] = {folded};
    GORT_UNROLL for (size_t i = 1; i < kLanes; ++i) lanes[i] = load128(data + 16 * i);
    for (at = kStride; at + kStride <= size; at += kStride) {
      GORT_UNROLL for (size_t i = 0; i < kLanes; ++i) lanes[i] =
          advance<kPolynomial, kStride>(lanes[i]) ^ load128(data + at + 16 * i);
    }
    folded = lanes[0];
    GORT_UNROLL for (size_t i = 1; i < kLanes; ++i) folded = advance<kPolynomial, 16>(folded) ^ lanes[i];
  }
  for (; at < size; at += 16) folded = advance<kPolynomial, 16>(folded) ^ load128(data + at);
  return folded;
}

GORT_KERNEL_PART(CRC_FEATURES) uint64_t addCastagnoliWords(uint64_t state, const uint8_t* data, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    uint64_t word;
    memcpy(&word, data + 8 * i, sizeof word);
    state = _mm_crc32_u64(state, word);
  }
  return state;
}

}  // namespace

GORT_KERNEL(CRC_FEATURES) void gort_go_crc32_fold(uint8_t* folded, uint32_t state, const uint8_t* data, size_t size) {
  store128(folded, fold<kIeee>(state, data, size));
}

// The processor has an instruction for this polynomial, which is the faster way for a short text.
GORT_KERNEL(CRC_FEATURES) uint32_t gort_go_crc32_castagnoli(uint32_t state, const uint8_t* data, size_t size) {
  if (size >= 4 * kStride) {
    const __m128i folded = fold<kCastagnoli>(state, data, size - size % 16);
    state = _mm_crc32_u64(_mm_crc32_u64(0, folded[0]), folded[1]);
    data += size - size % 16;
    size %= 16;
  }
  state = addCastagnoliWords(state, data, size / 8);
  for (size_t at = size - size % 8; at < size; ++at) state = _mm_crc32_u8(state, data[at]);
  return state;
}
