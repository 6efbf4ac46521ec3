#include "source/unicode.h"

#include <llvm/Support/ConvertUTF.h>

#include <algorithm>

namespace gort {
namespace {

enum class RuneClass { Other, Digit, Upper, Lower, OtherLetter };

// Runs of runes of one class, each as its first rune << 4 | class.
constexpr uint32_t kRuns[] = {
#include "source/unicode_classes.inc"
};

RuneClass classOf(uint32_t rune) {
  const uint32_t* next = std::ranges::upper_bound(kRuns, rune, {}, [](uint32_t run) { return run >> 4; });
  return static_cast<RuneClass>(next[-1] & 0xF);
}

}  // namespace

DecodedRune decodeRune(llvm::StringRef text) {
  const llvm::UTF8* cursor = text.bytes_begin();
  llvm::UTF32 rune;
  if (llvm::convertUTF8Sequence(&cursor, text.bytes_end(), &rune, llvm::strictConversion) != llvm::conversionOK)
    return {kReplacementRune, 1};
  return {rune, static_cast<uint32_t>(cursor - text.bytes_begin())};
}

void appendRune(std::string& text, uint32_t rune) {
  char bytes[UNI_MAX_UTF8_BYTES_PER_CODE_POINT];
  char* end = bytes;
  if (!llvm::ConvertCodePointToUTF8(rune, end)) return appendRune(text, kReplacementRune);
  text.append(bytes, end);
}

bool isUnicodeLetter(uint32_t rune) { return classOf(rune) >= RuneClass::Upper; }
bool isUnicodeDigit(uint32_t rune) { return classOf(rune) == RuneClass::Digit; }
bool isUnicodeUpper(uint32_t rune) { return classOf(rune) == RuneClass::Upper; }
bool isUnicodeLower(uint32_t rune) { return classOf(rune) == RuneClass::Lower; }

}  // namespace gort
