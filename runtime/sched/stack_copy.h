// The buffers that hold evicted stacks.
#pragma once

#include "base/pool.h"
#include "sched/g.h"

namespace gort {

inline constexpr size_t kStackCopyClasses = 28;

struct StackCopyCache {
  FixedPool::Cache bySize[kStackCopyClasses];
};

// Copies the frames of `gp` between its saved context and `top` to gp->saved.
void saveStack(StackCopyCache& cache, G* gp, uintptr_t top);
// Copies them back. A small buffer is kept for the next eviction.
void restoreStack(StackCopyCache& cache, G* gp, uintptr_t top);
// gp->saved is not null.
void freeStackCopy(StackCopyCache& cache, G* gp);

void drainStackCopyCache(StackCopyCache& cache);
void releaseStackCopies();

}  // namespace gort
