// Finds the end of a number, rune or string, and checks its form.
#include <llvm/ADT/StringExtras.h>

#include <cstring>

#include "lex/escape_sequence.h"
#include "lex/lexer.h"

namespace gort {
namespace {

const char* baseName(unsigned base) {
  return base == 2 ? "binary" : base == 8 ? "octal" : base == 10 ? "decimal" : "hexadecimal";
}

unsigned baseOfPrefix(const char* start) {
  if (start[0] != '0') return 10;
  char letter = llvm::toLower(start[1]);
  return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
}

// The parts of a number. Digits that are too large for the base are taken too, for a better message.
struct Number {
  explicit Number(const char* start) : base(baseOfPrefix(start)), end(base == 10 ? start : start + 2) {
    whole = takeDigits(base);
    if (*end == '.') {
      point = end++;
      fraction = takeDigits(base);
    }
    if (char letter = llvm::toLower(*end); letter == 'e' || letter == 'p') {
      exponentMark = end++;
      if (*end == '+' || *end == '-') ++end;
      exponent = takeDigits(10);
    }
    token = point || exponentMark ? Token::Float : Token::Int;
    if (*end == 'i') {
      ++end;
      token = Token::Imag;
    }
  }

  llvm::StringRef takeDigits(unsigned digitBase) {
    const char* first = end;
    while (llvm::isDigit(*end) || *end == '_' || (digitBase == 16 && llvm::isHexDigit(*end))) ++end;
    return {first, static_cast<size_t>(end - first)};
  }

  unsigned base;
  const char* end;
  Token token;
  llvm::StringRef whole, fraction, exponent;
  const char* point = nullptr;
  const char* exponentMark = nullptr;
};

bool hasDigit(llvm::StringRef digits) { return !digits.ltrim('_').empty(); }

const char* misplacedSeparator(llvm::StringRef digits, bool followsPrefix) {
  for (size_t i = digits.find('_'); i != llvm::StringRef::npos; i = digits.find('_', i + 1))
    if ((i == 0 && !followsPrefix) || i + 1 == digits.size() || digits[i + 1] == '_') return digits.data() + i;
  return nullptr;
}

struct Fault {
  const char* at = nullptr;
  std::string message;
};

Fault findFault(const Number& number) {
  unsigned base = number.base;
  if (number.point && base < 10)
    return {number.point, std::string("invalid radix point in ") + baseName(base) + " literal"};
  if (!hasDigit(number.whole) && !hasDigit(number.fraction))
    return {number.whole.end(), std::string(baseName(base)) + " literal has no digits"};

  if (const char* mark = number.exponentMark) {
    unsigned needed = llvm::toLower(*mark) == 'e' ? 10 : 16;
    if (base != needed)
      return {mark, std::string("'") + *mark + "' exponent requires " + baseName(needed) + " mantissa"};
    if (!hasDigit(number.exponent)) return {number.exponent.end(), "exponent has no digits"};
  } else if (number.point && base == 16) {
    return {number.fraction.end(), "hexadecimal mantissa requires a 'p' exponent"};
  }

  if (base == 10 && number.token == Token::Int && number.whole[0] == '0') base = 8;
  for (const char& digit : number.whole)
    if (digit != '_' && llvm::hexDigitValue(digit) >= base)
      return {&digit, std::string("invalid digit '") + digit + "' in " + baseName(base) + " literal"};

  for (const char* separator : {misplacedSeparator(number.whole, number.base != 10),
                                misplacedSeparator(number.fraction, false), misplacedSeparator(number.exponent, false)})
    if (separator) return {separator, "'_' must separate successive digits"};
  return {};
}

}  // namespace

void Lexer::literalError(const char* at, std::string message) {
  if (!std::exchange(current_.malformed, true)) error(at, std::move(message));
}

Token Lexer::scanNumber(const char* start) {
  Number number(start);
  cursor_ = number.end;
  if (Fault fault = findFault(number); fault.at) literalError(fault.at, std::move(fault.message));
  return number.token;
}

Token Lexer::scanQuoted(const char* start, char quote) {
  Token token = quote == '"' ? Token::String : Token::Rune;
  const char* what = quote == '"' ? "string" : "rune literal";
  size_t characters = 0;
  for (; !take(quote); ++characters) {
    if (cursor_ == end_ || *cursor_ == '\n') {
      if (cursor_ == end_)
        literalError(start, std::string(what) + " not terminated");
      else
        literalError(cursor_[-1] == '\r' ? cursor_ - 1 : cursor_, std::string("newline in ") + what);
      return token;
    }
    if (*cursor_ == '\\') {
      EscapeSequence escape = readEscapeSequence(cursor_, quote);
      cursor_ = escape.end;
      if (!escape.error.empty() && cursor_ != end_) literalError(cursor_, std::move(escape.error));
    } else {
      cursor_ = static_cast<signed char>(*cursor_) > 0 ? cursor_ + 1 : checkRune(cursor_);
    }
  }
  if (token == Token::Rune && characters == 0)
    literalError(start + 1, "empty rune literal or unescaped ' in rune literal");
  if (token == Token::Rune && characters > 1) literalError(start, "more than one character in rune literal");
  return token;
}

Token Lexer::scanRawString(const char* start) {
  size_t close = restFrom(start).find('`', 1);
  if (close == llvm::StringRef::npos) {
    literalError(start, "string not terminated");
    cursor_ = end_;
  } else {
    cursor_ = start + close + 1;
    checkEncoding(start, cursor_);
  }
  return Token::String;
}

}  // namespace gort
