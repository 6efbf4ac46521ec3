// The compression functions of SHA-1 and SHA-2 (FIPS 180-4). Sizes are whole blocks.
#include "kernel.h"

#define SHA_FEATURES "sha,sse4.1"
#define ROTATE_FEATURES "avx2,bmi,bmi2"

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
  using Lanes = Word __attribute__((vector_size(32)));
  static constexpr int kRounds = 64;
  static constexpr int kSumA[] = {2, 13, 22}, kSumE[] = {6, 11, 25}, kNear[] = {17, 19, 10}, kFar[] = {7, 18, 3};
};

struct Sha512 {
  using Word = uint64_t;
  using Lanes = Word __attribute__((vector_size(32)));
  static constexpr int kRounds = 80;
  static constexpr int kSumA[] = {28, 34, 39}, kSumE[] = {14, 18, 41}, kNear[] = {19, 61, 6}, kFar[] = {1, 8, 7};
};

// `Words` is one word of the hash, or a vector of them.
template <typename Hash, typename Words>
GORT_KERNEL_PART(ROTATE_FEATURES)
Words rotate(Words words, int count) {
  return words >> count | words << (8 * static_cast<int>(sizeof(typename Hash::Word)) - count);
}

template <typename Hash, typename Word>
GORT_KERNEL_PART(ROTATE_FEATURES)
Word sum(Word word, const int (&by)[3]) {
  return rotate<Hash>(word, by[0]) ^ rotate<Hash>(word, by[1]) ^ rotate<Hash>(word, by[2]);
}

template <typename Hash, typename Lanes>
GORT_KERNEL_PART(ROTATE_FEATURES)
Lanes spread(Lanes words, const int (&by)[3]) {
  return rotate<Hash>(words, by[0]) ^ rotate<Hash>(words, by[1]) ^ words >> by[2];
}

// The message schedule does not depend on the state, so each lane of a vector expands a block of its own.
template <typename Hash, typename Lanes, typename Word>
GORT_KERNEL_PART(ROTATE_FEATURES)
void expandBlocks(Lanes* inputs, const Word* constants, const uint8_t* data, size_t blocks) {
  Lanes words[Hash::kRounds];
  GORT_UNROLL for (int round = 0; round < 16; ++round) {
    Lanes loaded;
    GORT_UNROLL for (size_t lane = 0; lane < sizeof(Lanes) / sizeof(Word); ++lane) {
      Word word;
      memcpy(&word, data + (16 * (lane < blocks ? lane : 0) + round) * sizeof word, sizeof word);
      loaded[lane] = sizeof word == 4 ? __builtin_bswap32(word) : __builtin_bswap64(word);
    }
    words[round] = loaded;
    inputs[round] = loaded + constants[round];
  }
  for (int round = 16; round < Hash::kRounds; ++round) {
    words[round] = words[round - 16] + spread<Hash>(words[round - 15], Hash::kFar) + words[round - 7] +
                   spread<Hash>(words[round - 2], Hash::kNear);
    inputs[round] = words[round] + constants[round];
  }
}

// Eight rounds a turn, so that the eight variables change roles without moving.
template <typename Hash, typename Lanes, typename Word>
GORT_KERNEL_PART(ROTATE_FEATURES)
void compressBlock(Word* state, const Lanes* inputs, size_t lane) {
  Word v[8];
  memcpy(v, state, sizeof v);
  for (const Lanes* end = inputs + Hash::kRounds; inputs != end;) {
    GORT_UNROLL for (int at = 8; at > 0; --at) {
      const Word a = v[at % 8], b = v[(at + 1) % 8], c = v[(at + 2) % 8];
      const Word e = v[(at + 4) % 8], f = v[(at + 5) % 8], g = v[(at + 6) % 8];
      const Word mixed = v[(at + 7) % 8] + (*inputs++)[lane] + ((e & f) ^ (~e & g)) + sum<Hash>(e, Hash::kSumE);
      v[(at + 3) % 8] += mixed;
      v[(at + 7) % 8] = mixed + sum<Hash>(a, Hash::kSumA) + (b ^ ((a ^ b) & (b ^ c)));
    }
  }
  GORT_UNROLL for (int i = 0; i < 8; ++i) state[i] += v[i];
}

template <typename Hash, typename Word>
GORT_KERNEL_PART(ROTATE_FEATURES)
void compressBlocks(Word* state, const Word* constants, const uint8_t* data, size_t size) {
  using Lanes = typename Hash::Lanes;
  constexpr size_t kBlock = 16 * sizeof(Word), kLanes = sizeof(Lanes) / sizeof(Word);
  Lanes inputs[Hash::kRounds];
  for (size_t block = 0, blocks = size / kBlock; block < blocks; ++block) {
    if (block % kLanes == 0) expandBlocks<Hash>(inputs, constants, data + block * kBlock, blocks - block);
    compressBlock<Hash>(state, inputs, block % kLanes);
  }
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

GORT_KERNEL(ROTATE_FEATURES)
void gort_go_sha256_avx2(uint32_t* digest, const uint32_t* constants, const uint8_t* data, size_t size) {
  compressBlocks<Sha256>(digest, constants, data, size);
}

GORT_KERNEL(ROTATE_FEATURES)
void gort_go_sha512_avx2(uint64_t* digest, const uint64_t* constants, const uint8_t* data, size_t size) {
  compressBlocks<Sha512>(digest, constants, data, size);
}
