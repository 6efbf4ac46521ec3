// UTF-8, and the character classes of Go's Unicode version.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <string>

namespace gort {

constexpr uint32_t kReplacementRune = 0xFFFD;
constexpr llvm::StringRef kByteOrderMark = "\xEF\xBB\xBF";

struct DecodedRune {
  uint32_t rune;
  uint32_t size;

  bool valid() const { return rune != kReplacementRune || size != 1; }
};

// The first rune of `text`, which is not empty. An invalid encoding is U+FFFD of size 1.
DecodedRune decodeRune(llvm::StringRef text);
// Appends U+FFFD for a surrogate or a value above U+10FFFF.
void appendRune(std::string& text, uint32_t rune);

bool isUnicodeLetter(uint32_t rune);
bool isUnicodeDigit(uint32_t rune);
bool isUnicodeUpper(uint32_t rune);
bool isUnicodeLower(uint32_t rune);

}  // namespace gort
