// Builds text in a fixed buffer, without allocating, so that a crash can use it.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string_view>

namespace gort::go {

struct Hex {
  uint64_t value;
};

class Text {
 public:
  using Sink = void (*)(const char* data, size_t size);

  // Without a sink, what does not fit is dropped.
  constexpr Text(char* buffer, size_t capacity, Sink sink = nullptr)
      : buffer_(buffer), capacity_(capacity), sink_(sink) {}

  size_t size() const { return size_; }
  bool full() const { return sink_ == nullptr && size_ == capacity_; }

  void flush() {
    sink_(buffer_, size_);
    size_ = 0;
  }

  Text& operator<<(std::string_view text) {
    while (!text.empty() && !full()) {
      if (size_ == capacity_) flush();
      const size_t count = std::min(text.size(), capacity_ - size_);
      std::copy_n(text.data(), count, buffer_ + size_);
      size_ += count;
      text.remove_prefix(count);
    }
    return *this;
  }
  Text& operator<<(uint64_t value) { return number(value, 10); }
  Text& operator<<(Hex hex) { return (*this << "0x").number(hex.value, 16); }

 private:
  Text& number(uint64_t value, int base) {
    char digits[20];
    return *this << std::string_view(digits, std::to_chars(digits, digits + sizeof digits, value, base).ptr);
  }

  char* buffer_;
  size_t capacity_;
  size_t size_ = 0;
  Sink sink_;
};

}  // namespace gort::go
