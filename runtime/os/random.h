// Fast randomness, not for secrets. A simulation fixes the seed.
#pragma once

#include <cstdint>

namespace gort::os {

// SplitMix64.
class Random {
 public:
  constexpr explicit Random(uint64_t seed = 0) : state_(seed) {}

  uint64_t next() {
    uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }
  // In [0, bound).
  uint32_t below(uint32_t bound) { return (next() >> 32) * bound >> 32; }

 private:
  uint64_t state_;
};

// From the kernel, or the next of the fixed sequence.
uint64_t randomSeed();
void fixRandomSeeds(uint64_t seed);
void unfixRandomSeeds();

}  // namespace gort::os
