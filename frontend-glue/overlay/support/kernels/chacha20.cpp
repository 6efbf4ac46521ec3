// The ChaCha20 key stream (RFC 8439), eight blocks at a time: lane i of every vector belongs to block i.
#include "kernel.h"

namespace {

using Lanes = uint32_t __attribute__((vector_size(32)));
constexpr size_t kBlock = 64;
constexpr size_t kBatch = 8 * kBlock;

GORT_KERNEL_PART("avx2") void mix(Lanes& sum, Lanes addend, Lanes& mixed, int rotation) {
  sum += addend;
  mixed ^= sum;
  mixed = mixed << rotation | mixed >> (32 - rotation);
}

GORT_KERNEL_PART("avx2") void quarterRound(Lanes& a, Lanes& b, Lanes& c, Lanes& d) {
  mix(a, b, d, 16);
  mix(c, d, b, 12);
  mix(a, b, d, 8);
  mix(c, d, b, 7);
}

// Turns four words of each block into 16 consecutive bytes of it.
GORT_KERNEL_PART("avx2") void storeQuarter(uint8_t* stream, const Lanes* words) {
  __m256i pairs[4];
  GORT_UNROLL for (int i = 0; i < 2; ++i) {
    const auto even = reinterpret_cast<__m256i>(words[2 * i]);
    const auto odd = reinterpret_cast<__m256i>(words[2 * i + 1]);
    pairs[i] = _mm256_unpacklo_epi32(even, odd);
    pairs[i + 2] = _mm256_unpackhi_epi32(even, odd);
  }
  GORT_UNROLL for (int block = 0; block < 4; ++block) {
    const __m256i* halves = pairs + block / 2 * 2;
    const __m256i both =
        block % 2 == 0 ? _mm256_unpacklo_epi64(halves[0], halves[1]) : _mm256_unpackhi_epi64(halves[0], halves[1]);
    store128(stream + kBlock * block, _mm256_castsi256_si128(both));
    store128(stream + kBlock * (block + 4), _mm256_extracti128_si256(both, 1));
  }
}

}  // namespace

// `size` is whole blocks.
GORT_KERNEL("avx2")
void gort_go_chacha20(const uint32_t* key, const uint32_t* nonce, uint32_t counter, uint8_t* to, const uint8_t* from,
                      size_t size) {
  uint32_t input[16];
  memcpy(input, "expand 32-byte k", 16);
  memcpy(input + 4, key, 32);
  input[12] = 0;
  memcpy(input + 13, nonce, 12);
  for (size_t done = 0; done < size; done += kBatch) {
    const Lanes counters = Lanes{0, 1, 2, 3, 4, 5, 6, 7} + static_cast<uint32_t>(counter + done / kBlock);
    Lanes x[16];
    GORT_UNROLL for (int i = 0; i < 16; ++i) x[i] = i == 12 ? counters : Lanes{} + input[i];
    for (int round = 0; round < 10; ++round) {
      GORT_UNROLL for (int i = 0; i < 4; ++i) quarterRound(x[i], x[4 + i], x[8 + i], x[12 + i]);
      GORT_UNROLL for (int i = 0; i < 4; ++i)
          quarterRound(x[i], x[4 + (i + 1) % 4], x[8 + (i + 2) % 4], x[12 + (i + 3) % 4]);
    }
    GORT_UNROLL for (int i = 0; i < 16; ++i) x[i] += i == 12 ? counters : Lanes{} + input[i];
    uint8_t stream[kBatch];
    GORT_UNROLL for (int i = 0; i < 4; ++i) storeQuarter(stream + 16 * i, x + 4 * i);
    for (size_t at = 0; at < kBatch && done + at < size; at += 16)
      store128(to + done + at, load128(from + done + at) ^ load128(stream + at));
  }
}
