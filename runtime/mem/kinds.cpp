#include "mem/kinds.h"

namespace gort::mem {
namespace {

// An open-addressed table that is never more than half full. Lookups take no lock.
constexpr unsigned kBucketBits = 12;
static_assert(1 << kBucketBits >= 2 * kMaxKinds);

KindInfo uniformKinds[kMaxKinds];
std::atomic<uint16_t> buckets[1 << kBucketBits];  // Stored with release once the entry is written.
std::atomic<KindId> kindCount{kFirstUniformKind};
SpinLock addLock{LockRank::Leaf};

struct PartialSpans {
  SpinLock lock{LockRank::HeapCentral};
  std::atomic<Span*> first{nullptr};  // Written under the lock; a stale null only costs a fresh span.
};
PartialSpans partialSpans[kMaxKinds];

// The bucket that holds the kind, or the empty one where it belongs.
GORT_ALWAYS_INLINE std::atomic<uint16_t>& findBucket(uint32_t sizeClass, uint64_t pointers, KindId& kind) {
  size_t bucket = (pointers * 67 + sizeClass) * 0x9e3779b97f4a7c15 >> (64 - kBucketBits);
  for (;; bucket = (bucket + 1) % (1 << kBucketBits)) {
    kind = buckets[bucket].load(std::memory_order_acquire);
    if (kind == 0 || (uniformKinds[kind].pointers == pointers && uniformKinds[kind].sizeClass == sizeClass))
      return buckets[bucket];
  }
}

GORT_NOINLINE KindId addKind(uint32_t sizeClass, uint64_t pointers) {
  if (kindCount.load(std::memory_order_relaxed) == kMaxKinds) return 0;
  LockGuard guard(addLock);
  KindId kind;
  std::atomic<uint16_t>& bucket = findBucket(sizeClass, pointers, kind);
  if (kind != 0 || kindCount.load(std::memory_order_relaxed) == kMaxKinds) return kind;
  kind = kindCount.fetch_add(1, std::memory_order_relaxed);
  uniformKinds[kind] = {pointers, sizeClass, Layout::Uniform};
  bucket.store(kind, std::memory_order_release);
  return kind;
}

}  // namespace

KindInfo describeKind(KindId kind) {
  if (kind >= kFirstUniformKind) return uniformKinds[kind];
  if (kind < kSizeClasses) return {0, kind, Layout::None};
  uint32_t sizeClass = kind - kSizeClasses;
  return {0, sizeClass, kClassSizes[sizeClass] <= kLargestMaskedSize ? Layout::Masks : Layout::Types};
}

KindId uniformKind(uint32_t sizeClass, uint64_t pointers) {
  KindId kind;
  findBucket(sizeClass, pointers, kind);
  return GORT_LIKELY(kind != 0) ? kind : addKind(sizeClass, pointers);
}

void pushPartialSpan(Span& span) {
  PartialSpans& spans = partialSpans[span.kind];
  LockGuard guard(spans.lock);
  span.next = spans.first.load(std::memory_order_relaxed);
  spans.first.store(&span, std::memory_order_relaxed);
}

Span* popPartialSpan(KindId kind) {
  PartialSpans& spans = partialSpans[kind];
  if (spans.first.load(std::memory_order_relaxed) == nullptr) return nullptr;
  LockGuard guard(spans.lock);
  Span* span = spans.first.load(std::memory_order_relaxed);
  if (span != nullptr) spans.first.store(span->next, std::memory_order_relaxed);
  return span;
}

void forgetPartialSpans() {
  for (KindId kind = kindCount.load(std::memory_order_relaxed); kind-- != 0;)
    partialSpans[kind].first.store(nullptr, std::memory_order_relaxed);
}

}  // namespace gort::mem
