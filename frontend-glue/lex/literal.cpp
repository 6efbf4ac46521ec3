#include "lex/literal.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Unicode.h>

#include "lex/escape_sequence.h"
#include "source/unicode.h"

namespace gort {
namespace {

// The escapes of one letter, and what each stands for.
constexpr llvm::StringRef kEscapeLetters = "abfnrtv\\";
constexpr llvm::StringRef kEscapedBytes = "\a\b\f\n\r\t\v\\";

void readEscapeDigits(EscapeSequence& escape, int count, unsigned base) {
  for (; count > 0; --count, ++escape.end) {
    unsigned digit = llvm::hexDigitValue(*escape.end);
    if (digit >= base) {
      escape.error = "invalid character " + quote(llvm::StringRef(escape.end, 1)) + " in " +
                     (base == 8 ? "octal" : "hexadecimal") + " escape";
      return;
    }
    escape.value = escape.value * base + digit;
  }
  if (escape.isByte && escape.value > 0xFF)
    escape.error = "octal escape value " + std::to_string(escape.value) + " > 255";
  else if (escape.value > 0x10FFFF || (escape.value >= 0xD800 && escape.value < 0xE000))
    escape.error = "escape is invalid Unicode code point " + describeRune(escape.value);
}

}  // namespace

EscapeSequence readEscapeSequence(const char* start, char quote) {
  char letter = start[1];
  EscapeSequence escape{.end = start + 2};
  if (letter == quote) {
    escape.value = quote;
  } else if (size_t index = kEscapeLetters.find(letter); index != llvm::StringRef::npos) {
    escape.value = kEscapedBytes[index];
  } else if (letter == 'u' || letter == 'U') {
    readEscapeDigits(escape, letter == 'u' ? 4 : 8, 16);
  } else if (letter == 'x') {
    escape.isByte = true;
    readEscapeDigits(escape, 2, 16);
  } else if (letter >= '0' && letter <= '7') {
    escape.isByte = true;
    --escape.end;
    readEscapeDigits(escape, 3, 8);
  } else {
    --escape.end;
    escape.error = "unknown escape sequence";
  }
  return escape;
}

std::string describeRune(uint32_t rune) {
  std::string digits = llvm::utohexstr(rune);
  std::string text = "U+" + std::string(digits.size() < 4 ? 4 - digits.size() : 0, '0') + digits;
  if (rune > 0x10FFFF || !llvm::sys::unicode::isPrintable(rune)) return text;
  appendRune(text += " '", rune);
  return text + "'";
}

std::string stringLiteralValue(llvm::StringRef text) {
  llvm::StringRef rest = text.drop_front().drop_back();
  std::string value;
  if (text[0] == '`') {
    value = rest.str();
    std::erase(value, '\r');
    return value;
  }
  value.reserve(rest.size());
  for (size_t backslash; (backslash = rest.find('\\')) != llvm::StringRef::npos;) {
    value += rest.take_front(backslash);
    EscapeSequence escape = readEscapeSequence(rest.data() + backslash, '"');
    if (escape.isByte)
      value += static_cast<char>(escape.value);
    else
      appendRune(value, escape.value);
    rest = rest.substr(escape.end - rest.data());
  }
  value += rest;
  return value;
}

uint32_t runeLiteralValue(llvm::StringRef text) {
  text = text.drop_front();
  return text[0] == '\\' ? readEscapeSequence(text.data(), '\'').value : decodeRune(text).rune;
}

std::string quote(llvm::StringRef bytes) {
  std::string text = "\"";
  while (!bytes.empty()) {
    DecodedRune decoded = decodeRune(bytes);
    if (bytes[0] == '"')
      text += "\\\"";
    else if (size_t index = kEscapedBytes.find(bytes[0]); index != llvm::StringRef::npos)
      text += {'\\', kEscapeLetters[index]};
    else if (decoded.size == 1 && !llvm::isPrint(bytes[0]))
      text += "\\x" + llvm::toHex(bytes.take_front(), /*LowerCase=*/true);
    else if (decoded.size == 1 || (llvm::sys::unicode::isPrintable(decoded.rune) && decoded.rune != 0xA0))
      text += bytes.take_front(decoded.size);
    else if (decoded.rune <= 0xFFFF)
      text += "\\u" + llvm::utohexstr(decoded.rune, /*LowerCase=*/true, 4);
    else
      text += "\\U" + llvm::utohexstr(decoded.rune, /*LowerCase=*/true, 8);
    bytes = bytes.drop_front(decoded.size);
  }
  return text + '"';
}

}  // namespace gort
