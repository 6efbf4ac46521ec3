#pragma once

#include <compare>
#include <cstdint>

namespace gort {

// A byte of some file in a FileSet. Positions in one file are ordered as their bytes are; zero is "nowhere".
struct Pos {
  uint32_t raw = 0;

  explicit operator bool() const { return raw != 0; }
  Pos operator+(uint32_t bytes) const { return {raw + bytes}; }
  auto operator<=>(const Pos&) const = default;
};

}  // namespace gort
