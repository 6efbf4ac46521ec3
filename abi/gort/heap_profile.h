/// Sampling allocations, to learn where a program's memory comes from. Since: ABI 1.
#ifndef GORT_HEAP_PROFILE_H
#define GORT_HEAP_PROFILE_H

#include "base.h"

GORT_BEGIN_DECLS

/// From now until shutdown, samples about one allocation in every `*rate` bytes: all of them at 1, none at 0. A program
/// that is linked statically with --gc-sections and never calls gort_heap_profile_read takes no samples.
///
/// Context:   any thread.
/// Ownership: `rate` is read as allocation goes on, so it may be changed at any time.
GORT_API void gort_heap_profile_start(const int64_t* rate);

/// The samples that share a call stack and an object size.
typedef struct gort_heap_sample {
  uint64_t object_size;
  uint64_t allocated, freed;  ///< Counts of sampled objects.
  const uintptr_t* stack;     ///< As gort_callers gives it. Valid until shutdown.
  size_t depth;
} gort_heap_sample;

/// Stores up to `capacity` samples. They describe the heap as the last collection found it, so that garbage does not
/// count as in use; or as it is, if there has been none.
///
/// Context: a goroutine. May park.
/// Returns: how many there are, which may be more than `capacity`.
GORT_API size_t gort_heap_profile_read(gort_heap_sample* samples, size_t capacity);

GORT_END_DECLS

#endif
