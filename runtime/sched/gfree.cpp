#include "sched/gfree.h"

#include <algorithm>
#include <cstring>

#include "base/mutex.h"
#include "base/vector.h"
#include "os/mapping.h"
#include "sched/suspend.h"

namespace gort {
namespace {

constexpr size_t kSlabBytes = size_t{2} << 20;
constexpr size_t kGsPerSlab = kSlabBytes / sizeof(G);
constexpr size_t kMostSlabs = size_t{1} << 15;

G* slabs[kMostSlabs];
// Release and acquire publish `slabs`.
std::atomic<size_t> made{0};

SpinLock freeLock{LockRank::Pool};
Vector<G*> freeGs GORT_GUARDED_BY(freeLock);

// Under freeLock. New descriptors are zero, and so Dead.
G* makeG() {
  size_t index = made.load(std::memory_order_relaxed);
  size_t slab = index / kGsPerSlab;
  if (index % kGsPerSlab == 0) {
    if (slab == kMostSlabs) fatal("runtime: more than 268 million goroutines");
    slabs[slab] = static_cast<G*>(orOutOfMemory(os::map(kSlabBytes, kSlabBytes)));
    // A huge page saves 511 faults, and is a small part of what a program with this many goroutines holds.
    constexpr size_t kSmallPageSlabs = 2;
    os::adviseHugePages(slabs[slab], kSlabBytes, slab >= kSmallPageSlabs);
  }
  made.store(index + 1, std::memory_order_release);
  return allgAt(index);
}

}  // namespace

size_t allgCount() { return made.load(std::memory_order_acquire); }

G* allgAt(size_t index) { return slabs[index / kGsPerSlab] + index % kGsPerSlab; }

GExtra* extraOf(G* gp) {
  if (gp->extra == nullptr) gp->extra = create<GExtra>();
  return gp->extra;
}

void GFreeCache::refill() {
  LockGuard guard(freeLock);
  count_ = std::min<size_t>(kBatch, freeGs.size());
  if (count_ != 0) {
    memcpy(items_, freeGs.end() - count_, count_ * sizeof(G*));
    freeGs.truncate(freeGs.size() - count_);
    return;
  }
  count_ = kBatch;
  for (uint32_t i = kBatch; i-- > 0;) items_[i] = makeG();
}

void GFreeCache::spill(uint32_t count) {
  {
    LockGuard guard(freeLock);
    for (uint32_t i = 0; i < count; i++) freeGs.push(items_[i]);
  }
  count_ -= count;
  memmove(items_, items_ + count, count_ * sizeof(G*));
}

G* gfgetShared() {
  LockGuard guard(freeLock);
  return freeGs.empty() ? makeG() : freeGs.pop();
}

void releaseAllGs() {
  for (size_t slab = 0; slab * kGsPerSlab < allgCount(); slab++) os::unmap(slabs[slab], kSlabBytes);
  made.store(0, std::memory_order_relaxed);
  freeGs.release();
}

}  // namespace gort
