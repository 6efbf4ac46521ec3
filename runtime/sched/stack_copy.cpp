#include "sched/stack_copy.h"

#include <array>
#include <cstring>
#include <utility>

#include "base/memory.h"

namespace gort {
namespace {

// Steps of 64 bytes up to 1 KB, then of 256 up to 4 KB. Anything larger comes from malloc.
constexpr size_t kFineStep = 64;
constexpr size_t kFineClasses = 16;
constexpr size_t kCoarseStep = 256;
constexpr size_t kFineLimit = kFineStep * kFineClasses;
constexpr uint8_t kFromMalloc = kStackCopyClasses;

constexpr size_t sizeOfClass(size_t index) {
  return index < kFineClasses ? (index + 1) * kFineStep : kFineLimit + (index + 1 - kFineClasses) * kCoarseStep;
}

uint8_t classOfSize(size_t size) {
  if (size <= kFineLimit) return (size - 1) / kFineStep;
  if (size > sizeOfClass(kStackCopyClasses - 1)) return kFromMalloc;
  return kFineClasses + (size - kFineLimit - 1) / kCoarseStep;
}

template <size_t... Index>
constexpr std::array<FixedPool, sizeof...(Index)> makePools(std::index_sequence<Index...>) {
  return {FixedPool(sizeOfClass(Index))...};
}

constinit std::array pools = makePools(std::make_index_sequence<kStackCopyClasses>());

size_t usedBytes(const G* gp, uintptr_t top) { return top - reinterpret_cast<uintptr_t>(gp->context); }

}  // namespace

void saveStack(StackCopyCache& cache, G* gp, uintptr_t top) {
  size_t size = usedBytes(gp, top);
  uint8_t sizeClass = classOfSize(size);
  if (gp->saved != nullptr && gp->savedClass < sizeClass) freeStackCopy(cache, gp);
  if (gp->saved == nullptr) {
    gp->savedClass = sizeClass;
    gp->saved = static_cast<char*>(sizeClass == kFromMalloc ? orOutOfMemory(malloc(size))
                                                            : pools[sizeClass].allocate(cache.bySize[sizeClass]));
  }
  Fiber::forgetFrames(gp->context, top);
  memcpy(gp->saved, gp->context, size);
}

void restoreStack(StackCopyCache& cache, G* gp, uintptr_t top) {
  memcpy(gp->context, gp->saved, usedBytes(gp, top));
  if (gp->savedClass == kFromMalloc) freeStackCopy(cache, gp);
}

void freeStackCopy(StackCopyCache& cache, G* gp) {
  char* buffer = std::exchange(gp->saved, nullptr);
  if (gp->savedClass == kFromMalloc) return free(buffer);
  pools[gp->savedClass].free(cache.bySize[gp->savedClass], buffer);
}

void drainStackCopyCache(StackCopyCache& cache) {
  for (size_t i = 0; i < kStackCopyClasses; i++) pools[i].drain(cache.bySize[i]);
}

void releaseStackCopies() {
  for (FixedPool& pool : pools) pool.releaseAll();
}

}  // namespace gort
