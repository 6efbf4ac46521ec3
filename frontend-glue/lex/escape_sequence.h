#pragma once

#include <cstdint>
#include <string>

namespace gort {

struct EscapeSequence {
  uint32_t value = 0;
  // The value is one byte of a string, not a rune.
  bool isByte = false;
  // Past the sequence, or at the character that does not belong to it.
  const char* end;
  std::string error;
};

// Reads the sequence whose backslash is at `start`, in a literal that `quote` closes. Stops at a NUL or a quote.
EscapeSequence readEscapeSequence(const char* start, char quote);

// "U+00E9 'é'", without the character if it cannot be printed.
std::string describeRune(uint32_t rune);

}  // namespace gort
