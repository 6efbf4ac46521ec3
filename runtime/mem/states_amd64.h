// Searches and sweeps a span's state bytes, sixteen at a time. The array is aligned, and padded with free states.
#pragma once

#include <emmintrin.h>

#include <cstdint>

namespace gort::mem {

inline constexpr uint32_t kStateGroup = 16;

// The first index in [from, count) whose state is free, or not free, as asked; `count` if there is none.
template <bool Free>
uint32_t findState(const uint8_t* states, uint32_t from, uint32_t count) {
  uint32_t skipped = from % kStateGroup;
  for (uint32_t group = from - skipped; group < count; group += kStateGroup, skipped = 0) {
    __m128i bytes = _mm_load_si128(reinterpret_cast<const __m128i*>(states + group));
    uint32_t hits = _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_setzero_si128())) ^ (Free ? 0 : 0xffff);
    hits = hits >> skipped << skipped;
    if (hits == 0) continue;
    uint32_t found = group + __builtin_ctz(hits);
    return found < count ? found : count;
  }
  return count;
}

struct SweepCounts {
  uint32_t live;
  uint32_t freed;
};

// Frees every white state.
inline SweepCounts sweepStates(uint8_t* states, uint32_t count, uint8_t black, uint8_t white) {
  // A lane counts at most 1024 / 16 states, so it cannot overflow.
  __m128i live = _mm_setzero_si128(), freed = live;
  for (uint32_t group = 0; group < count; group += kStateGroup) {
    auto* at = reinterpret_cast<__m128i*>(states + group);
    __m128i dead = _mm_cmpeq_epi8(*at, _mm_set1_epi8(static_cast<char>(white)));
    live = _mm_sub_epi8(live, _mm_cmpeq_epi8(*at, _mm_set1_epi8(static_cast<char>(black))));
    freed = _mm_sub_epi8(freed, dead);
    *at = _mm_andnot_si128(dead, *at);
  }
  auto total = [](__m128i lanes) {
    __m128i halves = _mm_sad_epu8(lanes, _mm_setzero_si128());
    return static_cast<uint32_t>(_mm_cvtsi128_si32(halves) + _mm_extract_epi16(halves, 4));
  };
  return {total(live), total(freed)};
}

}  // namespace gort::mem
