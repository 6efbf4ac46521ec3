#include "chan/wait_cache.h"

#include <bit>

#include "base/memory.h"
#include "base/pool.h"
#include "chan/timer_chan.h"
#include "sched/upcalls.h"
#include "timer/timers.h"

namespace gort {
namespace {

constexpr size_t kSmallestBlock = 64;
constexpr size_t kSizeClasses = 6;
constexpr size_t kLargestBlock = kSmallestBlock << (kSizeClasses - 1);
constexpr size_t kIdleAlarms = 64;

FixedPool pools[kSizeClasses] = {FixedPool(kSmallestBlock),      FixedPool(kSmallestBlock << 1),
                                 FixedPool(kSmallestBlock << 2), FixedPool(kSmallestBlock << 3),
                                 FixedPool(kSmallestBlock << 4), FixedPool(kSmallestBlock << 5)};

size_t sizeClassOf(size_t size) { return std::bit_width((size - 1) / kSmallestBlock); }

}  // namespace

struct WaitCache {
  FixedPool::Cache blocks[kSizeClasses];
  size_t alarmCount = 0;
  Timer* alarms[kIdleAlarms];
};

namespace {

WaitCache* currentCache() {
  P* pp = getp();
  if (pp == nullptr) return nullptr;
  if (GORT_UNLIKELY(pp->waitCache == nullptr)) pp->waitCache = create<WaitCache>();
  return pp->waitCache;
}

}  // namespace

void* allocateWaitMemory(size_t size) {
  if (size > kLargestBlock) return orOutOfMemory(malloc(size));
  size_t sizeClass = sizeClassOf(size);
  WaitCache* cache = currentCache();
  return cache != nullptr ? pools[sizeClass].allocate(cache->blocks[sizeClass]) : pools[sizeClass].allocate();
}

void freeWaitMemory(void* memory, size_t size) {
  if (size > kLargestBlock) return free(memory);
  size_t sizeClass = sizeClassOf(size);
  WaitCache* cache = currentCache();
  return cache != nullptr ? pools[sizeClass].free(cache->blocks[sizeClass], memory) : pools[sizeClass].free(memory);
}

Timer* takeAlarm(gort_timer_fn fn, void* arg, bool bubbled) {
  WaitCache* cache = currentCache();
  if (!bubbled && cache != nullptr && cache->alarmCount != 0) {
    Timer* alarm = cache->alarms[--cache->alarmCount];
    alarm->fn = fn;
    alarm->arg = arg;
    return alarm;
  }
  auto* alarm = new (allocateWaitMemory(sizeof(Timer))) Timer(fn, arg);
  TimerWord word{};
  word.bubbled = bubbled;
  alarm->word.store(word, std::memory_order_relaxed);
  return alarm;
}

void returnAlarm(Timer* alarm) {
  deltimer(alarm);
  WaitCache* cache = currentCache();
  if (cache != nullptr && cache->alarmCount < kIdleAlarms && !alarm->word.load(std::memory_order_relaxed).bubbled) {
    cache->alarms[cache->alarmCount++] = alarm;
    return;
  }
  TimerHeap::detach(alarm);
  freeWaitMemory(alarm, sizeof(Timer));
}

void waitersRetireP(P* pp) {
  WaitCache* cache = pp->waitCache;
  if (cache == nullptr) return;
  while (cache->alarmCount != 0) {
    Timer* alarm = cache->alarms[--cache->alarmCount];
    TimerHeap::detach(alarm);
    pools[sizeClassOf(sizeof(Timer))].free(alarm);
  }
  for (size_t sizeClass = 0; sizeClass < kSizeClasses; ++sizeClass) pools[sizeClass].drain(cache->blocks[sizeClass]);
  destroy(cache);
  pp->waitCache = nullptr;
}

void waitersShutdown() {
  for (FixedPool& pool : pools) pool.releaseAll();
  ChannelTimer::freeReleased();
}

}  // namespace gort
