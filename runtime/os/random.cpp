#include "os/random.h"

#include <sys/auxv.h>

#include <atomic>
#include <cstring>

namespace gort::os {
namespace {

std::atomic<uint64_t> seedsIssued{0};
bool fixed = false;
uint64_t fixedSeed = 0;

uint64_t processSeed() {
  // glibc makes its stack and pointer guards from these 16 bytes, so neither half may be recoverable.
  uint64_t halves[2];
  memcpy(halves, reinterpret_cast<const void*>(getauxval(AT_RANDOM)), sizeof halves);
  return halves[0] ^ halves[1];
}

}  // namespace

uint64_t randomSeed() {
  uint64_t base = Random(fixed ? fixedSeed : processSeed()).next();
  return Random(base + seedsIssued.fetch_add(1, std::memory_order_relaxed)).next();
}

void fixRandomSeeds(uint64_t seed) {
  fixed = true;
  fixedSeed = seed;
  seedsIssued.store(0, std::memory_order_relaxed);
}

void unfixRandomSeeds() { fixed = false; }

}  // namespace gort::os
