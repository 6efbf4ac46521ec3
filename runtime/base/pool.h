// Blocks of one size, drawn through per-P caches so that the shared lock is taken once a batch.
#pragma once

#include "base/mutex.h"

namespace gort {

// Memory is type-stable until releaseAll(): a free block keeps all but its first 16 bytes. New blocks are zero.
class FixedPool {
  struct Block {
    Block* next;
    Block* nextBatch;
  };

 public:
  // Belongs to one P or thread. Valid when zero.
  class Cache {
    friend FixedPool;
    Block* current_ = nullptr;
    Block* full_ = nullptr;  // Null, or a batch.
    uint32_t freed_ = 0;     // At least the length of current_, once that exceeds a batch.
  };

  // Blocks are aligned to the largest power of two, up to 64, that divides the size, which is at least 16.
  constexpr explicit FixedPool(size_t blockSize) : blockSize_(blockSize) {}

  void* allocate(Cache& cache) {
    if (GORT_UNLIKELY(cache.current_ == nullptr)) refill(cache);
    Block* block = cache.current_;
    cache.current_ = block->next;
    cache.freed_ -= cache.freed_ != 0;
    return block;
  }
  void free(Cache& cache, void* memory) {
    if (GORT_UNLIKELY(cache.freed_ == kBatch)) spill(cache);
    auto* block = static_cast<Block*>(memory);
    block->next = cache.current_;
    cache.current_ = block;
    cache.freed_++;
  }

  // For callers without a cache; these take a lock.
  void* allocate();
  void free(void* memory);

  // Returns the cache's blocks to the pool.
  void drain(Cache& cache);
  // Frees every block. Caches must be zeroed too.
  void releaseAll();

 private:
  static constexpr uint32_t kBatch = 32;

  void refill(Cache& cache);
  void spill(Cache& cache);
  void pushBatch(Block* batch);
  Block* newBatch();

  const size_t blockSize_;
  SpinLock lock_{LockRank::Pool};
  Block* batches_ GORT_GUARDED_BY(lock_) = nullptr;
  Block* chunks_ GORT_GUARDED_BY(lock_) = nullptr;
  Block* loose_ GORT_GUARDED_BY(lock_) = nullptr;  // Serves callers without a cache.
};

}  // namespace gort
