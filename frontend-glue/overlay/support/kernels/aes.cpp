// AES (FIPS 197) and its counter and chaining modes, without tables.
#include "aes_rounds.h"

namespace {

// With four equal columns, ShiftRows changes nothing, so a last round with a zero key is SubWord.
GORT_KERNEL_PART("aes") uint32_t substituteWord(uint32_t word) {
  return _mm_cvtsi128_si32(_mm_aesenclast_si128(_mm_set1_epi32(static_cast<int>(word)), _mm_setzero_si128()));
}

template <size_t kCount>
GORT_KERNEL_PART("aes")
void decryptBlocks(const AesKey& key, __m128i (&blocks)[kCount]) {
  GORT_UNROLL for (__m128i& block : blocks) block ^= load128(key.decrypt[0]);
  for (int64_t round = 1; round < key.rounds; ++round) {
    const __m128i roundKey = load128(key.decrypt[round]);
    GORT_UNROLL for (__m128i& block : blocks) block = _mm_aesdec_si128(block, roundKey);
  }
  GORT_UNROLL for (__m128i& block : blocks) block = _mm_aesdeclast_si128(block, load128(key.decrypt[key.rounds]));
}

template <size_t kCount>
GORT_KERNEL_PART("aes,ssse3")
void xorCounterBlocks(const AesKey& key, uint8_t* to, const uint8_t* from, __uint128_t counter) {
  __m128i blocks[kCount];
  GORT_UNROLL for (__m128i& block : blocks) {
    block = reverseBytes(_mm_set_epi64x(static_cast<int64_t>(counter >> 64), static_cast<int64_t>(counter)));
    ++counter;
  }
  encryptBlocks(key, blocks);
  GORT_UNROLL for (size_t i = 0; i < kCount; ++i) store128(to + 16 * i, blocks[i] ^ load128(from + 16 * i));
}

// `to` may be `from`. Returns the last block of ciphertext.
template <size_t kCount>
GORT_KERNEL_PART("aes")
__m128i unchainBlocks(const AesKey& key, uint8_t* to, const uint8_t* from, __m128i previous) {
  __m128i blocks[kCount];
  GORT_UNROLL for (size_t i = 0; i < kCount; ++i) blocks[i] = load128(from + 16 * i);
  decryptBlocks(key, blocks);
  GORT_UNROLL for (size_t i = 0; i < kCount; ++i) {
    const __m128i plain = blocks[i] ^ previous;
    previous = load128(from + 16 * i);
    store128(to + 16 * i, plain);
  }
  return previous;
}

}  // namespace

GORT_KERNEL("aes") void gort_go_aes_expand(AesKey* key, const uint8_t* bytes, size_t size) {
  const size_t keyWords = size / 4;
  key->rounds = static_cast<int64_t>(keyWords) + 6;
  uint32_t words[60] = {};
  memcpy(words, bytes, size);
  uint32_t roundConstant = 1;
  for (size_t i = keyWords, column = 0; i < 4 * (keyWords + 7); ++i, column = column + 1 == keyWords ? 0 : column + 1) {
    uint32_t word = words[i - 1];
    if (column == 0) {
      word = substituteWord(word >> 8 | word << 24) ^ roundConstant;
      roundConstant = roundConstant << 1 ^ (roundConstant >> 7) * 0x11b;
    } else if (keyWords == 8 && column == 4) {
      word = substituteWord(word);
    }
    words[i] = words[i - keyWords] ^ word;
  }
  memcpy(key->encrypt, words, sizeof words);
  for (int64_t round = 0; round <= key->rounds; ++round) {
    const __m128i roundKey = load128(key->encrypt[key->rounds - round]);
    store128(key->decrypt[round], round == 0 || round == key->rounds ? roundKey : _mm_aesimc_si128(roundKey));
  }
}

GORT_KERNEL("aes") void gort_go_aes_encrypt(const AesKey* key, uint8_t* to, const uint8_t* from) {
  store128(to, encryptBlock(*key, load128(from)));
}

GORT_KERNEL("aes") void gort_go_aes_decrypt(const AesKey* key, uint8_t* to, const uint8_t* from) {
  unchainBlocks<1>(*key, to, from, _mm_setzero_si128());
}

GORT_KERNEL("aes,ssse3")
void gort_go_aes_counter(const AesKey* key, uint8_t* to, const uint8_t* from, size_t blocks, uint64_t low,
                         uint64_t high) {
  const __uint128_t counter = __uint128_t{high} << 64 | low;
  if (blocks == 8) return xorCounterBlocks<8>(*key, to, from, counter);
  for (size_t i = 0; i < blocks; ++i) xorCounterBlocks<1>(*key, to + 16 * i, from + 16 * i, counter + i);
}

GORT_KERNEL("aes")
void gort_go_aes_chain(const AesKey* key, uint8_t* iv, uint8_t* to, const uint8_t* from, size_t size) {
  __m128i previous = load128(iv);
  for (size_t at = 0; at < size; at += 16)
    store128(to + at, previous = encryptBlock(*key, previous ^ load128(from + at)));
  store128(iv, previous);
}

GORT_KERNEL("aes")
void gort_go_aes_unchain(const AesKey* key, uint8_t* iv, uint8_t* to, const uint8_t* from, size_t size) {
  __m128i previous = load128(iv);
  size_t at = 0;
  for (; at + 128 <= size; at += 128) previous = unchainBlocks<8>(*key, to + at, from + at, previous);
  for (; at < size; at += 16) previous = unchainBlocks<1>(*key, to + at, from + at, previous);
  store128(iv, previous);
}
