// The heap and its tables each grow in place from a fixed address. They lie far from where the kernel puts mappings, so
// nothing has to be reserved, and a limit on address space counts only what is in use.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gort::mem {

class Region {
 public:
  void place(uintptr_t start, size_t capacity) {
    start_ = start;
    capacity_ = capacity;
  }
  // Makes the first `size` bytes usable; new ones are zero. False if the system refuses.
  bool growTo(size_t size) { return size <= size_ || extend(size); }
  void unmap();

  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(start_);
  }
  uintptr_t start() const { return start_; }
  size_t size() const { return size_; }

 private:
  bool extend(size_t size);

  uintptr_t start_ = 0;
  size_t capacity_ = 0;
  size_t size_ = 0;
};

inline constexpr size_t kMaxHeapBytes = size_t{1} << 40;

// Each is grown under the lock of its one user.
struct Regions {
  Region objects, spans, chunks, sideTables, markQueue;

  void place();
  void unmap();
};
extern Regions regions;

// Ends the process as Go does when a block of `size` bytes cannot be had.
[[noreturn]] void outOfMemory(size_t size);

}  // namespace gort::mem
