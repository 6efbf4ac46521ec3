#include <gort/heap_profile.h>

#include "gc/collector.h"
#include "gc/profile.h"

using namespace gort;

void gort_heap_profile_start(const int64_t* rate) {
  gc::requireHeap("gort_heap_profile_start");
  gc::startProfile(rate);
}

size_t gort_heap_profile_read(gort_heap_sample* samples, size_t capacity) {
  gc::requireCollectingGoroutine("gort_heap_profile_read");
  return gc::readProfile(samples, capacity);
}
