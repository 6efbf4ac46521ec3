#include "base/pool.h"

#include <utility>

#include "base/memory.h"

namespace gort {

FixedPool::Block* FixedPool::newBatch() {
  auto* chunk = static_cast<Block*>(orOutOfMemory(calloc(1, sizeof(Block) + kCacheLine + kBatch * blockSize_)));
  uintptr_t first = alignUp(reinterpret_cast<uintptr_t>(chunk + 1), kCacheLine);
  Block* batch = nullptr;
  for (size_t i = kBatch; i-- > 0;) {
    auto* block = reinterpret_cast<Block*>(first + i * blockSize_);
    block->next = std::exchange(batch, block);
  }
  LockGuard guard(lock_);
  chunk->next = std::exchange(chunks_, chunk);
  return batch;
}

void FixedPool::pushBatch(Block* batch) {
  if (batch == nullptr) return;
  LockGuard guard(lock_);
  batch->nextBatch = std::exchange(batches_, batch);
}

void FixedPool::refill(Cache& cache) {
  cache.freed_ = kBatch;
  cache.current_ = std::exchange(cache.full_, nullptr);
  if (cache.current_ != nullptr) return;
  {
    LockGuard guard(lock_);
    cache.current_ =
        batches_ != nullptr ? std::exchange(batches_, batches_->nextBatch) : std::exchange(loose_, nullptr);
  }
  if (cache.current_ == nullptr) cache.current_ = newBatch();
}

void FixedPool::spill(Cache& cache) {
  pushBatch(std::exchange(cache.full_, std::exchange(cache.current_, nullptr)));
  cache.freed_ = 0;
}

void* FixedPool::allocate() {
  {
    LockGuard guard(lock_);
    if (loose_ != nullptr) return std::exchange(loose_, loose_->next);
  }
  Cache cache;
  void* block = allocate(cache);
  drain(cache);
  return block;
}

void FixedPool::free(void* memory) {
  auto* block = static_cast<Block*>(memory);
  LockGuard guard(lock_);
  block->next = std::exchange(loose_, block);
}

void FixedPool::drain(Cache& cache) {
  pushBatch(cache.current_);
  pushBatch(cache.full_);
  cache = {};
}

void FixedPool::releaseAll() {
  LockGuard guard(lock_);
  while (chunks_ != nullptr) ::free(std::exchange(chunks_, chunks_->next));
  batches_ = loose_ = nullptr;
}

}  // namespace gort
