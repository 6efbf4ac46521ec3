#include "gc/profile.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "base/memory.h"
#include "gc/collector.h"
#include "gc/specials.h"
#include "mem/upcalls.h"
#include "sched/current.h"
#include "sched/suspend.h"
#include "trace/stack_walk.h"

// Not empty if the linker has kept readProfile.
extern "C" GORT_HIDDEN __attribute__((weak)) const char __start_gort_profile_reader[], __stop_gort_profile_reader[];

namespace gort::gc {
namespace {

constexpr size_t kDeepestStack = 128;
constexpr size_t kChainCount = 1 << 14;

__attribute__((section("gort_profile_reader"))) const char readerMark = 1;

struct Bucket {
  Bucket* nextInChain;
  Bucket* nextOfAll;
  size_t objectSize;
  uint64_t allocated;
  std::atomic<uint64_t> freed;
  // Those of `allocated` that came during this sweep epoch; no collection has judged them while it lasts.
  uint64_t recent;
  uint32_t recentEpoch;
  uint32_t depth;

  std::span<uintptr_t> stack() { return {reinterpret_cast<uintptr_t*>(this + 1), depth}; }
};

Mutex lock{LockRank::Leaf};
Bucket** chains GORT_GUARDED_BY(lock);
Bucket* allBuckets GORT_GUARDED_BY(lock);

Bucket& bucketFor(std::span<const uintptr_t> stack, size_t objectSize) {
  uint64_t hash = objectSize;
  for (uintptr_t location : stack) hash = (hash ^ location) * 0x9e3779b97f4a7c15;
  if (chains == nullptr) chains = static_cast<Bucket**>(orOutOfMemory(calloc(kChainCount, sizeof(Bucket*))));
  Bucket*& chain = chains[hash >> (64 - std::countr_zero(kChainCount))];
  for (Bucket* bucket = chain; bucket != nullptr; bucket = bucket->nextInChain)
    if (bucket->objectSize == objectSize && std::ranges::equal(bucket->stack(), stack)) return *bucket;
  chain = allBuckets = new (orOutOfMemory(malloc(sizeof(Bucket) + stack.size_bytes())))
      Bucket{chain, allBuckets, objectSize, 0, 0, 0, 0, static_cast<uint32_t>(stack.size())};
  std::ranges::copy(stack, chain->stack().begin());
  return *chain;
}

// Exponentially distributed, so that every byte is as likely to be sampled whatever the pattern of allocation.
ptrdiff_t bytesToNextSample(int64_t rate) {
  if (rate == 1) return 0;
  auto uniform = static_cast<double>((cheaprand() >> 11) + 1);
  // libgort does not link libm, so: the exponent, plus a parabola through the mantissa's logarithm.
  auto bits = std::bit_cast<uint64_t>(uniform);
  double fraction = static_cast<double>(bits << 12) / 0x1p64;
  double log2 = static_cast<double>(bits >> 52) - 1023 + fraction * (1.3466 - 0.3466 * fraction);
  return static_cast<ptrdiff_t>((53 - log2) * 0.6931 * static_cast<double>(std::min<int64_t>(rate, int64_t{1} << 40)));
}

}  // namespace

void startProfile(const int64_t* rate) {
  if (+__start_gort_profile_reader != +__stop_gort_profile_reader)
    mem::profileRate.store(rate, std::memory_order_relaxed);
}

void sampleAllocation(MCache& cache, int64_t rate, void* object, size_t bytes) {
  if (rate != cache.sampledRate) {
    cache.sampledRate = rate;
    cache.bytesToSample = bytesToNextSample(rate);
  }
  cache.bytesToSample -= static_cast<ptrdiff_t>(bytes);
  if (cache.bytesToSample >= 0) return;
  cache.bytesToSample = bytesToNextSample(rate);

  uintptr_t stack[kDeepestStack];
  gort_stack_view view = callerView(__builtin_frame_address(0));
  view.top = stackBounds(getg()).high;
  size_t depth = collectCallers(view, 0, stack, kDeepestStack);
  Bucket* bucket;
  {
    LockGuard guard(lock);
    bucket = &bucketFor({stack, depth}, mem::objectAt(object).page->objectSize);
    if (bucket->recentEpoch != mem::arena.sweepEpoch) bucket->recent = 0;
    bucket->recentEpoch = mem::arena.sweepEpoch;
    bucket->recent++;
    bucket->allocated++;
  }
  addSample(object, bucket);
}

void countSampleFreed(void* bucket) { static_cast<Bucket*>(bucket)->freed.fetch_add(1, std::memory_order_relaxed); }

size_t readProfile(gort_heap_sample* samples, size_t capacity) {
  asm volatile("" : : "r"(&readerMark));
  finishSweeping();
  bool anyCollection = mem::arena.sweepEpoch != mem::Arena{}.sweepEpoch;
  LockGuard guard(lock);
  size_t count = 0;
  for (Bucket* bucket = allBuckets; bucket != nullptr; bucket = bucket->nextOfAll) {
    uint64_t allocated = bucket->allocated;
    if (anyCollection && bucket->recentEpoch == mem::arena.sweepEpoch) allocated -= bucket->recent;
    if (allocated == 0) continue;
    if (count < capacity) {
      samples[count] = {bucket->objectSize, allocated, bucket->freed.load(std::memory_order_relaxed),
                        bucket->stack().data(), bucket->depth};
    }
    count++;
  }
  return count;
}

void resetProfile() {
  mem::profileRate.store(nullptr, std::memory_order_relaxed);
  LockGuard guard(lock);
  while (allBuckets != nullptr) free(std::exchange(allBuckets, allBuckets->nextOfAll));
  free(static_cast<void*>(std::exchange(chains, nullptr)));
}

}  // namespace gort::gc
