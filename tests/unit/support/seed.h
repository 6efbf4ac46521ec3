// The seed of a randomised test: $GORT_TEST_SEED, or else a new one. It is printed, so that a failure can be replayed.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>

inline uint64_t testSeed() {
  const char* given = getenv("GORT_TEST_SEED");
  unsigned long long seed = given != nullptr ? strtoull(given, nullptr, 10) : std::random_device()();
  printf("GORT_TEST_SEED=%llu\n", seed);
  return seed;
}
