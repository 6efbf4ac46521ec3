#include "gc/barrier.h"

#include "base/vector.h"
#include "mem/copy.h"
#include "mem/pointer_masks.h"
#include "sched/current.h"

uint8_t gort_gc_marking;

namespace gort::gc {
namespace {

SpinLock elsewhereLock{LockRank::Leaf};
Vector<uintptr_t> shadedElsewhere GORT_GUARDED_BY(elsewhereLock);

GORT_COLD void shadeWithoutP(uintptr_t word) {
  LockGuard guard(elsewhereLock);
  shadedElsewhere.push(word);
}

GORT_NOINLINE void flush(MCache& cache) {
  Marker& marker = *cache.marker;
  markShaded(cache, marker);
  if (markQueue.empty()) marker.giveAway(marker.greyCount());
}

GORT_ALWAYS_INLINE void shadeWord(P* pp, uintptr_t word) {
  if (!mem::arena.contains(word)) return;
  if (GORT_UNLIKELY(pp == nullptr)) return shadeWithoutP(word);
  MCache& cache = *pp->mcache;
  if (cache.shadedCount == MCache::kShadedCapacity) flush(cache);
  cache.shaded[cache.shadedCount++] = word;
}

}  // namespace

void markShaded(MCache& cache, Marker& marker) {
  if (cache.shadedCount != 0) marker.markWords(cache.shaded, cache.shadedCount * sizeof(uintptr_t));
  cache.shadedCount = 0;
}

void markShadedElsewhere(Marker& marker) {
  for (;;) {
    uintptr_t word;
    {
      LockGuard guard(elsewhereLock);
      if (shadedElsewhere.empty()) return;
      word = shadedElsewhere.pop();
    }
    marker.mark(word);
  }
}

void shutDownBarrier() {
  gort_gc_marking = 0;
  LockGuard guard(elsewhereLock);
  shadedElsewhere.release();
}

}  // namespace gort::gc

namespace gort::mem {

void shadeSlow(const void* pointer) { gc::shadeWord(getp(), reinterpret_cast<uintptr_t>(pointer)); }

void shadeRangeSlow(const gort_type* type, const void* array, size_t from, size_t to) {
  P* pp = getp();
  forEachPointer(*type, reinterpret_cast<uintptr_t>(array), from, to, [&](uintptr_t word) { gc::shadeWord(pp, word); });
}

void shadeValuesSlow(const gort_type* type, const void* values, size_t count) {
  shadeRangeSlow(type, values, 0, type->size * count);
}

}  // namespace gort::mem
