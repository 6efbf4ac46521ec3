// The heap profile: sampled objects, counted by where they were allocated.
#pragma once

#include <gort/heap_profile.h>

namespace gort::gc {

void startProfile(const int64_t* rate);
// `bucket` is the argument of a sampled object's special.
void countSampleFreed(void* bucket);
size_t readProfile(gort_heap_sample* samples, size_t capacity);
void resetProfile();

}  // namespace gort::gc
