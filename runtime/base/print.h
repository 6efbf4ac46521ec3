// Writing to standard error without allocating or locking, so that signal handlers and crashes can print.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace gort {

// Prints as 0x1f.
struct Hex {
  uint64_t value;
};

// Collects text and writes it when the buffer fills or the printer dies.
class Printer {
 public:
  static constexpr int kStandardError = 2;

  explicit Printer(int fd = kStandardError) : fd_(fd) {}
  Printer(const Printer&) = delete;
  ~Printer() { flush(); }

  template <class... Parts>
  void operator()(const Parts&... parts) {
    (put(parts), ...);
  }
  void flush();

  // Sends a copy of all later output for standard error to `fd`; -1 stops that. Returns the previous descriptor.
  static int mirrorTo(int fd);

 private:
  template <class T>
  void put(const T& part) {
    if constexpr (std::is_same_v<T, Hex>) {
      putHex(part.value);
    } else if constexpr (std::is_same_v<T, bool>) {
      putText(part ? "true" : "false");
    } else if constexpr (std::is_same_v<T, char>) {
      putText({&part, 1});
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      putText(part);
    } else if constexpr (std::is_pointer_v<T>) {
      putHex(reinterpret_cast<uintptr_t>(part));
    } else if constexpr (std::is_unsigned_v<T>) {
      putUnsigned(part);
    } else {
      putSigned(static_cast<int64_t>(part));
    }
  }
  void putText(std::string_view text);
  void putSigned(int64_t value);
  void putUnsigned(uint64_t value);
  void putHex(uint64_t value);

  int fd_;
  size_t used_ = 0;
  char buffer_[512];
};

// Takes strings, characters, integers, enumerations, pointers and Hex.
template <class... Parts>
void print(const Parts&... parts) {
  Printer()(parts...);
}

}  // namespace gort
