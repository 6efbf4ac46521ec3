#pragma once

#include "kernel.h"

// The layout of crypto/internal/fips140/aes.Block, with the round keys in the byte order of the instructions.
struct AesKey {
  int64_t rounds;
  uint8_t encrypt[15][16];
  uint8_t decrypt[15][16];
};

// Several blocks at once hide the latency of a round.
template <size_t kCount>
GORT_KERNEL_PART("aes")
void encryptBlocks(const AesKey& key, __m128i (&blocks)[kCount]) {
  GORT_UNROLL for (__m128i& block : blocks) block ^= load128(key.encrypt[0]);
  for (int64_t round = 1; round < key.rounds; ++round) {
    const __m128i roundKey = load128(key.encrypt[round]);
    GORT_UNROLL for (__m128i& block : blocks) block = _mm_aesenc_si128(block, roundKey);
  }
  GORT_UNROLL for (__m128i& block : blocks) block = _mm_aesenclast_si128(block, load128(key.encrypt[key.rounds]));
}

GORT_KERNEL_PART("aes") __m128i encryptBlock(const AesKey& key, __m128i block) {
  __m128i blocks[] = {block};
  encryptBlocks(key, blocks);
  return blocks[0];
}
