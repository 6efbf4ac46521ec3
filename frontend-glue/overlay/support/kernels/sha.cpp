// The compression functions of SHA-1 and SHA-2 (FIPS 180-4). Sizes are whole blocks.
#include "kernel.h"

#define SHA_FEATURES "sha,sse4.1"

namespace {

// Twenty rounds with one mixing function. `earlier` is the state four rounds ago, from which E derives.
template <int kPhase>
GORT_KERNEL_PART(SHA_FEATURES)
void sha1Phase(__m128i& state, __m128i& earlier, __m128i firstE, __m128i (&words)[4]) {
  GORT_UNROLL for (int step = 5 * kPhase; step < 5 * kPhase + 5; ++step) {
    __m128i& current = words[step % 4];
    if (step >= 4)
      current = _mm_sha1msg2_epu32(_mm_sha1msg1_epu32(current, words[(step + 1) % 4]) ^ words[(step + 2) % 4],
                                   words[(step + 3) % 4]);
    const __m128i input = step == 0 ? _mm_add_epi32(firstE, current) : _mm_sha1nexte_epu32(earlier, current);
    earlier = state;
    state = _mm_sha1rnds4_epu32(state, input, kPhase);
  }
}

struct Sha256 {
  using Word = uint32_t;
  static constexpr int kRounds = 64;
  static constexpr int kSumA[] = {2, 13, 22}, kSumE[] = {6, 11, 25}, kNear[] = {17, 19, 10}, kFar[] = {7, 18, 3};
};

struct Sha512 {
  using Word = uint64_t;
  static constexpr int kRounds = 80;
  static constexpr int kSumA[] = {28, 34, 39}, kSumE[] = {14, 18, 41}, kNear[] = {19, 61, 6}, kFar[] = {1, 8, 7};
};

template <typename Word>
GORT_KERNEL_PART("bmi,bmi2")
Word rotate(Word word, int count) {
  return word >> count | word << (8 * sizeof word - count);
}

template <typename Word>
GORT_KERNEL_PART("bmi,bmi2")
Word sum(Word word, const int (&by)[3]) {
  return rotate(word, by[0]) ^ rotate(word, by[1]) ^ rotate(word, by[2]);
}

template <typename Word>
GORT_KERNEL_PART("bmi,bmi2")
Word spread(Word word, const int (&by)[3]) {
  return rotate(word, by[0]) ^ rotate(word, by[1]) ^ word >> by[2];
}

// Unrolled, so that the eight variables change roles without moving.
template <typename Hash, typename Word = typename Hash::Word>
GORT_KERNEL_PART("bmi,bmi2")
void compressBlock(Word* state, const Word* constants, const uint8_t* block) {
  Word words[16];
  Word v[8];
  memcpy(v, state, sizeof v);
  GORT_UNROLL for (int round = 0; round < Hash::kRounds; ++round) {
    Word& word = words[round % 16];
    if (round < 16) {
      memcpy(&word, block + round * sizeof word, sizeof word);
      word = sizeof word == 4 ? __builtin_bswap32(word) : __builtin_bswap64(word);
    } else {
      word += spread(words[(round - 2) % 16], Hash::kNear) + words[(round - 7) % 16] +
              spread(words[(round - 15) % 16], Hash::kFar);
    }
    const int at = Hash::kRounds - round;
    const Word a = v[at % 8], b = v[(at + 1) % 8], c = v[(at + 2) % 8];
    const Word e = v[(at + 4) % 8], f = v[(at + 5) % 8], g = v[(at + 6) % 8];
    const Word mixed = v[(at + 7) % 8] + constants[round] + word + ((e & f) ^ (~e & g)) + sum(e, Hash::kSumE);
    v[(at + 3) % 8] += mixed;
    v[(at + 7) % 8] = mixed + sum(a, Hash::kSumA) + (b ^ ((a ^ b) & (b ^ c)));
  }
  GORT_UNROLL for (int i = 0; i < 8; ++i) state[i] += v[i];
}

}  // namespace

GORT_KERNEL(SHA_FEATURES) void gort_go_sha1(uint32_t* digest, const uint8_t* data, size_t size) {
  __m128i state = _mm_shuffle_epi32(load128(digest), 0x1b);
  __m128i e = _mm_set_epi32(static_cast<int>(digest[4]), 0, 0, 0);
  for (const uint8_t* end = data + size; data != end; data += 64) {
    __m128i words[4];
    GORT_UNROLL for (int i = 0; i < 4; ++i) words[i] = reverseBytes(load128(data + 16 * i));
    const __m128i before = state;
    __m128i earlier = state;
    sha1Phase<0>(state, earlier, e, words);
    sha1Phase<1>(state, earlier, e, words);
    sha1Phase<2>(state, earlier, e, words);
    sha1Phase<3>(state, earlier, e, words);
    e = _mm_sha1nexte_epu32(earlier, e);
    state = _mm_add_epi32(state, before);
  }
  store128(digest, _mm_shuffle_epi32(state, 0x1b));
  digest[4] = _mm_extract_epi32(e, 3);
}

GORT_KERNEL(SHA_FEATURES)
void gort_go_sha256(uint32_t* digest, const uint32_t* constants, const uint8_t* data, size_t size) {
  const __m128i swapWords = _mm_set_epi8(12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3);
  const __m128i abcd = _mm_shuffle_epi32(load128(digest), 0x1b);
  const __m128i efgh = _mm_shuffle_epi32(load128(digest + 4), 0x1b);
  __m128i abef = _mm_unpackhi_epi64(efgh, abcd);
  __m128i cdgh = _mm_unpacklo_epi64(efgh, abcd);
  for (const uint8_t* end = data + size; data != end; data += 64) {
    const __m128i abefBefore = abef;
    const __m128i cdghBefore = cdgh;
    __m128i words[4];
    GORT_UNROLL for (int step = 0; step < 16; ++step) {
      __m128i& current = words[step % 4];
      if (step < 4) {
        current = _mm_shuffle_epi8(load128(data + 16 * step), swapWords);
      } else {
        const __m128i latest = words[(step + 3) % 4];
        const __m128i partial = _mm_add_epi32(_mm_sha256msg1_epu32(current, words[(step + 1) % 4]),
                                              _mm_alignr_epi8(latest, words[(step + 2) % 4], 4));
        current = _mm_sha256msg2_epu32(partial, latest);
      }
      const __m128i input = _mm_add_epi32(current, load128(constants + 4 * step));
      cdgh = _mm_sha256rnds2_epu32(cdgh, abef, input);
      abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_shuffle_epi32(input, 0x0e));
    }
    abef = _mm_add_epi32(abef, abefBefore);
    cdgh = _mm_add_epi32(cdgh, cdghBefore);
  }
  store128(digest, _mm_shuffle_epi32(_mm_unpackhi_epi64(cdgh, abef), 0x1b));
  store128(digest + 4, _mm_shuffle_epi32(_mm_unpacklo_epi64(cdgh, abef), 0x1b));
}

GORT_KERNEL("bmi,bmi2")
void gort_go_sha256_bmi(uint32_t* digest, const uint32_t* constants, const uint8_t* data, size_t size) {
  for (size_t at = 0; at < size; at += 64) compressBlock<Sha256>(digest, constants, data + at);
}

GORT_KERNEL("bmi,bmi2")
void gort_go_sha512_bmi(uint64_t* digest, const uint64_t* constants, const uint8_t* data, size_t size) {
  for (size_t at = 0; at < size; at += 128) compressBlock<Sha512>(digest, constants, data + at);
}
