#include "mem/side_tables.h"

#include <algorithm>
#include <bit>

#include "base/mutex.h"
#include "mem/region.h"

namespace gort::mem {

struct SideTableCache::FreeTable {
  FreeTable* next;
  FreeTable* nextBatch;
};

namespace {

constexpr size_t kSmallestTable = 16;

size_t sizeIndexOf(size_t size) { return std::bit_width((size - 1) / kSmallestTable); }
size_t batchCount(size_t sizeIndex) { return std::clamp<size_t>(16384 / (kSmallestTable << sizeIndex), 4, 64); }

Mutex lock{LockRank::HeapPages};
SideTableCache::FreeTable* batches[SideTableCache::kSizes] GORT_GUARDED_BY(lock);
size_t usedBytes GORT_GUARDED_BY(lock);

}  // namespace

void SideTableCache::refill(List& list, size_t sizeIndex) {
  size_t size = kSmallestTable << sizeIndex;
  list.count = batchCount(sizeIndex);
  char* fresh;
  {
    LockGuard guard(lock);
    if (FreeTable* batch = batches[sizeIndex]) {
      batches[sizeIndex] = batch->nextBatch;
      list.first = batch;
      return;
    }
    fresh = regions.sideTables.as<char>() + usedBytes;
    usedBytes += list.count * size;
    if (!regions.sideTables.growTo(usedBytes)) outOfMemory(size);
  }
  for (size_t index = list.count; index-- != 0;) {
    auto* table = reinterpret_cast<FreeTable*>(fresh + index * size);
    table->next = list.first;
    list.first = table;
  }
}

void* SideTableCache::take(size_t size) {
  size_t sizeIndex = sizeIndexOf(size);
  List& list = lists_[sizeIndex];
  if (list.count == 0) refill(list, sizeIndex);
  FreeTable* table = list.first;
  list.first = table->next;
  list.count--;
  return table;
}

void SideTableCache::free(void* memory, size_t size) {
  size_t sizeIndex = sizeIndexOf(size);
  List& list = lists_[sizeIndex];
  if (list.count == batchCount(sizeIndex)) {
    LockGuard guard(lock);
    list.first->nextBatch = batches[sizeIndex];
    batches[sizeIndex] = list.first;
    list = {};
  }
  auto* table = static_cast<FreeTable*>(memory);
  table->next = list.first;
  list.first = table;
  list.count++;
}

void resetSideTables() {
  LockGuard guard(lock);
  std::ranges::fill(batches, nullptr);
  usedBytes = 0;
}

}  // namespace gort::mem
