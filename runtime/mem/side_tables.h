// Memory for the arrays that spans keep of their objects' states and layouts. The arrays lie together, away from the
// objects, so that marking a large heap touches few cache lines. Their memory stays mapped until shutdown.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gort::mem {

// A P's free arrays. They go to and from the other Ps in batches.
class SideTableCache {
 public:
  // Aligned to 16, with unspecified contents. `size` is 1 to 8192.
  void* take(size_t size);
  void free(void* table, size_t size);

  struct FreeTable;
  static constexpr size_t kSizes = 10;

 private:
  struct List {
    FreeTable* first = nullptr;
    size_t count = 0;
  };
  static void refill(List& list, size_t sizeIndex);

  List lists_[kSizes];
};

void resetSideTables();

}  // namespace gort::mem
