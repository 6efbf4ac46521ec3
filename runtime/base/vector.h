// A growable array of plain values that needs nothing from libstdc++.
#pragma once

#include <type_traits>

#include "base/memory.h"

namespace gort {

// It has no destructor, so that a global one outlives exit(); its owner calls release().
template <class T>
class Vector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  constexpr Vector() = default;
  Vector(const Vector&) = delete;
  Vector& operator=(const Vector&) = delete;

  bool empty() const { return size_ == 0; }
  size_t size() const { return size_; }
  size_t capacity() const { return capacity_; }
  T* begin() const { return items_; }
  T* end() const { return items_ + size_; }
  T& back() const { return items_[size_ - 1]; }
  T& operator[](size_t index) const {
    GORT_ASSERT(index < size_, index, " of ", size_);
    return items_[index];
  }

  void push(T item) {
    if (GORT_UNLIKELY(size_ == capacity_)) setCapacity(capacity_ == 0 ? 8 : 2 * capacity_);
    items_[size_++] = item;
  }
  T pop() { return items_[--size_]; }
  void truncate(size_t size) { size_ = size; }
  void clear() { size_ = 0; }

  // `capacity` is positive and at least size().
  GORT_NOINLINE void setCapacity(size_t capacity) {
    items_ = static_cast<T*>(orOutOfMemory(realloc(static_cast<void*>(items_), capacity * sizeof(T))));
    capacity_ = capacity;
  }
  void release() {
    free(static_cast<void*>(items_));
    items_ = nullptr;
    size_ = capacity_ = 0;
  }

 private:
  T* items_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace gort
