// One P's part in marking: a stack of grey objects, and the loop that empties it.
#pragma once

#include "gc/mark_queue.h"
#include "mem/span.h"
#include "trace/frame_map.h"

namespace gort::gc {

class alignas(kCacheLine) Marker {
 public:
  // Each of these greys the white objects that some words point into. A word may hold any value.
  void mark(uintptr_t word);
  void markWords(const void* start, size_t size);
  // With `pastEnd`, a pointer just past an object counts too.
  void markStack(const void* start, size_t size, bool pastEnd);
  void markValues(const gort_type& type, const void* array, size_t from, size_t to);
  // Has the pointers of an object followed, leaving its own colour alone.
  void markReferents(mem::Slot object);

  // Follows pointers until it has done about `work`, or its stack is empty.
  void drain(size_t work);

  size_t greyCount() const { return count_; }
  // Moves objects between its stack and the shared queue. The oldest go first, since they lead to the most work.
  void giveAway(size_t count);
  bool takeShared();

  struct Tally {
    size_t markedBytes = 0;
    size_t stackBytes = 0;
    size_t work = 0;  // Roughly, bytes read.
  };
  Tally tally;
  // When it last worked in the background.
  int64_t restingSince = 0;
  CallSiteCache callSites;

 private:
  class Session;
  static constexpr size_t kCapacity = 512;

  size_t count_ = 0;
  Grey stack_[kCapacity];
};

}  // namespace gort::gc
