// Kernels stand in for the library's assembly. They take no lock and keep no state, so a signal may preempt them
// anywhere: package runtime registers their section. The Go side checks the processor before it calls one.
#pragma once

#include <immintrin.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define GORT_KERNEL(features) extern "C" __attribute__((section("gort_kernels"), target(features)))
#define GORT_KERNEL_PART(features) static inline __attribute__((always_inline, target(features)))
#define GORT_UNROLL _Pragma("GCC unroll 80")

GORT_KERNEL_PART("sse2") __m128i load128(const void* from) {
  return _mm_loadu_si128(static_cast<const __m128i*>(from));
}

GORT_KERNEL_PART("sse2") void store128(void* to, __m128i value) { _mm_storeu_si128(static_cast<__m128i*>(to), value); }

GORT_KERNEL_PART("avx2") __m256i load256(const void* from) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(from));
}

GORT_KERNEL_PART("ssse3") __m128i reverseBytes(__m128i value) {
  return _mm_shuffle_epi8(value, _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
}
