#include "mem/allocate.h"

#include <algorithm>
#include <cstring>

#include "base/fatal.h"
#include "mem/copy.h"
#include "mem/heap.h"
#include "mem/pointer_masks.h"
#include "mem/region.h"
#include "mem/upcalls.h"
#include "sched/sched.h"

namespace gort::mem {
namespace {

// A P tells the pacer of its allocation in batches, so that Ps seldom share a cache line.
constexpr ptrdiff_t kReportBatch = 32 << 10;

// A layout shares the mixed spans until it has lately been allocated this much on the P.
constexpr uint32_t kHotBytes = 4096;

alignas(16) char zeroSized[16];

// The one safepoint of an allocation. It comes before anything is taken, and may change the P.
MCache& cacheAfterSafepoint() {
  if (currentCache().unreportedBytes >= kReportBatch) gc::paceAllocation();
  preemptPoint();
  return currentCache();
}

int64_t samplingRate() {
  const int64_t* rate = profileRate.load(std::memory_order_relaxed);
  return rate != nullptr ? __atomic_load_n(rate, __ATOMIC_RELAXED) : 0;
}

void sampleRun(MCache& cache, KindId kind, int64_t rate) {
  const MCache::Cursor& cursor = cache.cursors[kind];
  size_t bytes = cursor.limit - cursor.next;
  uint32_t& overstated = cache.overstatedBytes[kind];
  // What was told at another rate is no credit at this one, least of all when every object is to be recorded.
  if (static_cast<int64_t>(overstated) > rate / 32) overstated = 0;
  size_t credit = std::min<size_t>(overstated, bytes);
  overstated -= credit;
  gc::sampleAllocation(cache, rate, reinterpret_cast<void*>(cursor.next), bytes - credit);
}

GORT_NOINLINE void* allocateFromNewRun(KindId kind) {
  MCache& cache = cacheAfterSafepoint();
  MCache::Cursor& cursor = cache.cursors[kind];
  if (cursor.next != cursor.limit) return bump(cursor);
  // The profile sees only the first object of a run, which stands for all of it; so runs stay well below the rate.
  int64_t rate = samplingRate();
  cache.refill(kind, rate > 0 ? rate / 32 : SIZE_MAX);
  if (rate > 0) sampleRun(cache, kind, rate);
  return bump(cursor);
}

GORT_ALWAYS_INLINE void* allocateOfKind(KindId kind) {
  void* object = bump(currentCache().cursors[kind]);
  return object != nullptr ? object : allocateFromNewRun(kind);
}

void* allocateMixed(uint32_t sizeClass, uint64_t layout) {
  void* object = allocateOfKind(mixedKind(sizeClass));
  Slot slot = slotAtOffset(arena.spans, reinterpret_cast<uintptr_t>(object) - arena.start);
  slot.page->layouts[slot.index] = layout;
  return object;
}

// The cursor of `kind`, which may be 0, is used up.
GORT_NOINLINE void* allocateMaskedSlow(KindId kind, uint32_t sizeClass, uint64_t pointers) {
  if (kind != 0) {
    MCache::Cursor& cursor = currentCache().usedCursor(kind);
    if (cursor.heat >= kHotBytes || cursor.span != nullptr) return allocateFromNewRun(kind);
    cursor.heat += cursor.objectSize;
  }
  return allocateMixed(sizeClass, pointers);
}

GORT_ALWAYS_INLINE void* allocateMasked(uint32_t sizeClass, uint64_t pointers) {
  KindId kind = uniformKind(sizeClass, pointers);
  void* object = bump(currentCache().cursors[kind]);
  return object != nullptr ? object : allocateMaskedSlow(kind, sizeClass, pointers);
}

// A collection that runs while the object is being cleared reads stale words in it, which is harmless.
GORT_NOINLINE void* allocateLarge(size_t size, const gort_type* type, size_t clearFrom) {
  if (size > kMaxHeapBytes) outOfMemory(size);
  size = roundedSize(size);
  // Counted first, so that a collection which it makes due can begin, and help to find the room.
  currentCache().unreportedBytes += static_cast<ptrdiff_t>(size);
  bool dirty;
  auto* object = reinterpret_cast<char*>(cacheAfterSafepoint().newLargeSpan(size, type, dirty).start());
  if (int64_t rate = samplingRate(); rate > 0) gc::sampleAllocation(currentCache(), rate, object, size);
  if (dirty) clearBytes(object + clearFrom, size - clearFrom);
  return object;
}

// `size` bytes of values of `type`, which has pointers.
GORT_ALWAYS_INLINE void* allocateTyped(const gort_type* type, size_t size, size_t clearFrom) {
  if (size > kLargestClassSize) return allocateLarge(size, type, clearFrom);
  uint32_t sizeClass = sizeClassOf(size);
  // The mask covers the whole slot, so that arrays of nearby lengths share a kind.
  if (size <= kLargestMaskedSize) return allocateMasked(sizeClass, repeatedMask(*type, kClassSizes[sizeClass]));
  auto* object = static_cast<char*>(allocateMixed(sizeClass, reinterpret_cast<uintptr_t>(type)));
  memset(object + clearFrom, 0, kClassSizes[sizeClass] - clearFrom);
  return object;
}

size_t arraySize(const gort_type* type, size_t count) {
  size_t size;
  if (__builtin_mul_overflow(type->size, count, &size)) outOfMemory(SIZE_MAX);
  return size;
}

}  // namespace

std::atomic<const int64_t*> profileRate;

void misuseWithoutCache() {
  misuse("gort_alloc", collected() ? "only goroutines and timer callbacks may use the collected heap"
                                   : "the runtime must be started with a collected heap");
}

void* allocateAtSiteSlow(gort_site* site) {
  if (site->size - 1 >= GORT_SITE_MAX_SIZE) misuse("gort_alloc_site", "the size must be 1 to GORT_SITE_MAX_SIZE");
  uint32_t sizeClass = sizeClassOf(site->size);
  uint64_t pointers = site->pointers & lowBits(kClassSizes[sizeClass] / kWordBytes);
  KindId kind = __atomic_load_n(&site->cursor, __ATOMIC_ACQUIRE);
  if (kind == 0) {
    kind = pointers == 0 ? pointerFreeKind(sizeClass) : uniformKind(sizeClass, pointers);
    if (kind != 0) __atomic_store_n(&site->cursor, kind, __ATOMIC_RELEASE);
  }
  return pointers == 0 ? allocateFromNewRun(kind) : allocateMaskedSlow(kind, sizeClass, pointers);
}

void* allocateBytes(size_t size, size_t clearFrom) {
  if (GORT_LIKELY(size - 1 < kLargestMaskedSize)) return allocateOfKind(pointerFreeKind(sizeClassOf(size)));
  if (size == 0) return zeroSized;
  if (size > kLargestClassSize) return allocateLarge(size, nullptr, clearFrom);
  uint32_t sizeClass = sizeClassOf(size);
  auto* object = static_cast<char*>(allocateOfKind(pointerFreeKind(sizeClass)));
  memset(object + clearFrom, 0, kClassSizes[sizeClass] - clearFrom);
  return object;
}

void* newBytes(size_t size) { return allocateBytes(size, 0); }

void* newObject(const gort_type* type) {
  return type->pointer_bytes == 0 ? allocateBytes(type->size, 0) : allocateTyped(type, type->size, 0);
}

void* newArray(const gort_type* type, size_t count) {
  size_t size = arraySize(type, count);
  return type->pointer_bytes == 0 || size == 0 ? allocateBytes(size, 0) : allocateTyped(type, size, 0);
}

void* newConservative(size_t size) { return newArray(&kPointerType, size / kWordBytes + (size % kWordBytes != 0)); }

gort_array growArray(const gort_type* type, const void* old, size_t length, size_t filled, size_t capacity) {
  size_t element = type->size;
  size_t size = roundedSize(arraySize(type, capacity));
  size_t copied = length * element;
  void* data =
      type->pointer_bytes == 0 || size == 0 ? allocateBytes(size, filled * element) : allocateTyped(type, size, copied);
  copyBytes(data, old, copied);
  return {data, (element & (element - 1)) == 0 ? size >> __builtin_ctzll(element) : size / element};
}

}  // namespace gort::mem
