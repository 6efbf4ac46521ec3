#include "lex/lexer.h"

#include <llvm/ADT/StringExtras.h>

#include <array>
#include <cstring>
#include <string_view>

#include "lex/escape_sequence.h"
#include "source/unicode.h"

namespace gort {
namespace {

constexpr uint32_t kMaxDirectiveLine = 1 << 30;

constexpr auto kIsWordByte = [] {
  std::array<bool, 256> table{};
  for (int c = 0; c < 128; ++c) table[c] = c == '_' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
  return table;
}();

bool isWordByte(char byte) { return kIsWordByte[static_cast<uint8_t>(byte)]; }

struct Keyword {
  std::string_view text;
  Token token = Token::None;
};

// No two keywords share a slot; the assertions below prove it.
constexpr size_t keywordSlot(std::string_view word) { return (word[0] + word[1] * 4 + word.size() * 6) % 64; }

constexpr auto kKeywords = [] {
  std::array<Keyword, 64> table{};
#define TOKEN(name, spelling)
#define KEYWORD(name, spelling) table[keywordSlot(spelling)] = {spelling, Token::name};
#include "lex/token.def"
  return table;
}();

#define TOKEN(name, spelling)
#define KEYWORD(name, spelling) static_assert(kKeywords[keywordSlot(spelling)].token == Token::name);
#include "lex/token.def"

constexpr auto kMayEndStatement = [] {
  using enum Token;
  std::array<bool, 256> table{};
  for (Token token : {Ident, Int, Float, Imag, Rune, String, Break, Continue, Fallthrough, Return, Inc, Dec, RParen,
                      RBracket, RBrace})
    table[static_cast<int>(token)] = true;
  return table;
}();

}  // namespace

Lexer::Lexer(SourceFile& file, uint32_t offset, LexerClient& client)
    : file_(file),
      client_(client),
      base_(file.pos(0)),
      begin_(file.text().begin()),
      end_(file.text().end()),
      cursor_(begin_ + offset) {
  if (offset == 0 && file.text().starts_with(kByteOrderMark)) cursor_ += kByteOrderMark.size();
}

void Lexer::error(const char* at, std::string message) { client_.lexicalError(posOf(at), std::move(message)); }

bool Lexer::take(char expected) {
  if (*cursor_ != expected) return false;
  ++cursor_;
  return true;
}

void Lexer::stop() {
  cursor_ = end_;
  newlineEndsStatement_ = false;
  next();
}

void Lexer::next() {
  current_.malformed = false;
  const char* start;
  do {
    start = cursor_;
    while (*start == ' ' || *start == '\t' || *start == '\r' || (*start == '\n' && !newlineEndsStatement_)) ++start;
    cursor_ = start;
    current_.token = scan();
  } while (current_.token == Token::None);
  current_.pos = posOf(start);
  current_.text = llvm::StringRef(start, cursor_ - start);
  newlineEndsStatement_ = kMayEndStatement[static_cast<int>(current_.token)];
}

Token Lexer::operatorOrAssignment(Token op) {
  if (!take('=')) return op;
  current_.op = op;
  return Token::OpAssign;
}

inline Token Lexer::scan() {
  using enum Token;
  const char* start = cursor_++;
  switch (*start) {
    case '\n':
    case ';': return Semicolon;
    case '(': return LParen;
    case ')': return RParen;
    case '[': return LBracket;
    case ']': return RBracket;
    case '{': return LBrace;
    case '}': return RBrace;
    case ',': return Comma;
    case '~': return Tilde;
    case ':': return take('=') ? Define : Colon;
    case '=': return take('=') ? Equal : Assign;
    case '!': return take('=') ? NotEqual : Not;
    case '*': return operatorOrAssignment(Mul);
    case '%': return operatorOrAssignment(Rem);
    case '^': return operatorOrAssignment(Xor);
    case '+': return take('+') ? Inc : operatorOrAssignment(Add);
    case '-': return take('-') ? Dec : operatorOrAssignment(Sub);
    case '|': return take('|') ? LogicalOr : operatorOrAssignment(Or);
    case '&': return take('&') ? LogicalAnd : operatorOrAssignment(take('^') ? AndNot : And);
    case '>': return take('=') ? GreaterEqual : take('>') ? operatorOrAssignment(Shr) : Greater;
    case '<': return take('=') ? LessEqual : take('-') ? Arrow : take('<') ? operatorOrAssignment(Shl) : Less;
    case '/': return scanSlash(start);
    case '"':
    case '\'': return scanQuoted(start, *start);
    case '`': return scanRawString(start);
    case '.':
      if (llvm::isDigit(start[1])) return scanNumber(start);
      if (start[1] != '.' || start[2] != '.') return Dot;
      cursor_ += 2;
      return Ellipsis;
    case '\0':
      if (start != end_) return scanUnicodeWord(start);
      cursor_ = end_;
      return newlineEndsStatement_ ? Semicolon : EndOfFile;
    default: return llvm::isDigit(*start) ? scanNumber(start) : scanWord(start);
  }
}

inline Token Lexer::scanWord(const char* start) {
  const char* end = start;
  while (isWordByte(*end)) ++end;
  if (end == start || !llvm::isASCII(*end)) [[unlikely]]
    return scanUnicodeWord(start);
  cursor_ = end;
  std::string_view word(start, end - start);
  if (word.size() < 2) return Token::Ident;
  const Keyword& keyword = kKeywords[keywordSlot(word)];
  return keyword.text == word ? keyword.token : Token::Ident;
}

// Also the place where a character that starts no token is refused. One that is not ASCII stays in its word, so that
// the parser sees a single name.
Token Lexer::scanUnicodeWord(const char* start) {
  cursor_ = start;
  DecodedRune first = decodeRune(restFrom(start));
  if (first.rune == 0 || first.rune == 0xFEFF || !first.valid()) {
    cursor_ = checkRune(start);
    return Token::None;
  }
  if (llvm::isASCII(*start) && !isWordByte(*start)) {
    error(cursor_++, "invalid character " + describeRune(first.rune));
    return Token::None;
  }
  if (isUnicodeDigit(first.rune)) error(start, "identifier cannot begin with digit " + describeRune(first.rune));
  while (isWordByte(*cursor_) || !llvm::isASCII(*cursor_)) {
    DecodedRune decoded = decodeRune(restFrom(cursor_));
    bool encodingFault = decoded.rune == 0xFEFF || !decoded.valid();
    if (!encodingFault && decoded.rune != '_' && !isUnicodeLetter(decoded.rune) && !isUnicodeDigit(decoded.rune))
      error(cursor_, "invalid character " + describeRune(decoded.rune) + " in identifier");
    cursor_ = checkRune(cursor_);
  }
  return Token::Ident;
}

// Returns the end of the rune.
const char* Lexer::checkRune(const char* at) {
  DecodedRune decoded = decodeRune(restFrom(at));
  if (decoded.rune == 0)
    error(at, "invalid NUL character");
  else if (decoded.rune == 0xFEFF)
    error(at, "invalid BOM in the middle of the file");
  else if (!decoded.valid())
    error(at, "invalid UTF-8 encoding");
  return at + decoded.size;
}

void Lexer::checkEncoding(const char* first, const char* end) {
  bool plain = true;
  for (const char* byte = first; byte < end; ++byte) plain &= static_cast<signed char>(*byte) > 0;
  if (plain) return;
  while (first < end) first = checkRune(first);
}

Token Lexer::scanSlash(const char* start) {
  if (take('/')) {
    // The semicolon comes first, so that the comment does not seem to precede it.
    if (newlineEndsStatement_) {
      cursor_ = start;
      return Token::Semicolon;
    }
    scanLineComment(start);
    return Token::None;
  }
  if (!take('*')) return operatorOrAssignment(Token::Div);
  bool spansLines = scanGeneralComment(start);
  return spansLines && newlineEndsStatement_ ? Token::Semicolon : Token::None;
}

void Lexer::scanLineComment(const char* start) {
  llvm::StringRef text = restFrom(start).split('\n').first;
  cursor_ = text.end();
  checkEncoding(start, cursor_);
  text.consume_back("\r");
  if (text.starts_with("//line ") && cursor_ != end_ && file_.locatePhysically(posOf(start)).column == 1)
    applyLineDirective(text.drop_front(7), cursor_ + 1);
  client_.comment(posOf(start), text);
}

// Returns whether the comment holds a newline.
bool Lexer::scanGeneralComment(const char* start) {
  size_t close = restFrom(start).find("*/", 2);
  if (close == llvm::StringRef::npos) {
    error(start, "comment not terminated");
    cursor_ = end_;
    return false;
  }
  llvm::StringRef text(start, close + 2);
  cursor_ = text.end();
  checkEncoding(start, cursor_);
  if (text.starts_with("/*line ")) applyLineDirective(text.drop_front(7).drop_back(2), cursor_);
  client_.comment(posOf(start), text);
  return text.contains('\n');
}

// `text` is "file:line" or "file:line:column". A file name may hold colons too.
void Lexer::applyLineDirective(llvm::StringRef text, const char* target) {
  if (!text.contains(':')) return;
  auto inRange = [this](llvm::StringRef digits, const char* what, uint32_t& number) {
    if (!digits.getAsInteger(10, number) && number >= 1 && number <= kMaxDirectiveLine) return true;
    error(digits.data(), "invalid " + std::string(what) + " number: " + digits.str());
    return false;
  };
  auto isNumber = [](llvm::StringRef digits) { return !digits.empty() && llvm::all_of(digits, llvm::isDigit); };

  Location location;
  auto [filename, line] = text.rsplit(':');
  if (auto [front, middle] = filename.rsplit(':'); isNumber(line) && isNumber(middle)) {
    if (!inRange(line, "column", location.column)) return;
    filename = front.empty() ? file_.locate(posOf(text.data())).filename : front;
    line = middle;
  }
  if (!inRange(line, "line", location.line)) return;
  location.filename = filename;
  file_.addLineDirective(posOf(target), location);
}

bool Lexer::skipBlock() {
  const char* restart = cursor_;
  auto skipLiteral = [this](char quote, const char* stops) {
    for (;;) {
      cursor_ += std::strcspn(cursor_, stops);
      if (*cursor_ != '\\' || cursor_[1] == '\0') return take(quote);
      cursor_ += 2;
    }
  };
  size_t depth = 1;
  for (bool wellFormed = true; wellFormed;) {
    const char* start = cursor_ + std::strcspn(cursor_, "{}/\"'`");
    cursor_ = start + 1;
    switch (*start) {
      case '{': ++depth; break;
      case '}':
        if (--depth > 0) break;
        cursor_ = start;
        next();
        return true;
      case '/':
        if (*cursor_ == '/') scanLineComment(start);
        if (*cursor_ == '*' && cursor_ == start + 1) scanGeneralComment(start);
        break;
      case '"': wellFormed = skipLiteral('"', "\"\\\n"); break;
      case '\'': wellFormed = skipLiteral('\'', "'\\\n"); break;
      case '`': wellFormed = skipLiteral('`', "`"); break;
      default: wellFormed = false;
    }
  }
  cursor_ = restart;
  return false;
}

}  // namespace gort
