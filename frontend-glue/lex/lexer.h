// Turns source text into tokens, one at a time, and inserts Go's semicolons.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

#include "lex/token.h"
#include "source/file_set.h"

namespace gort {

struct Lexeme {
  Token token = Token::None;
  Token op = Token::None;  // of an OpAssign
  bool malformed = false;  // a literal whose fault has been reported
  Pos pos;
  llvm::StringRef text;  // of an inserted semicolon: empty at the end of the file, else the newline or comment
};

// What the lexer meets besides tokens.
class LexerClient {
 public:
  virtual void lexicalError(Pos pos, std::string message) = 0;
  // `text` has its // or /* */, and no line ending.
  virtual void comment(Pos pos, llvm::StringRef text) = 0;

 protected:
  ~LexerClient() = default;
};

class Lexer {
 public:
  Lexer(SourceFile& file, uint32_t offset, LexerClient& client);

  const Lexeme& current() const { return current_; }
  void next();

  // At a '{', moves to the matching '}' without looking at the tokens between. Stays, and returns false, if a literal
  // or the block does not end.
  bool skipBlock();
  // Makes the end of the file the current token.
  void stop();

 private:
  Pos posOf(const char* byte) const { return base_ + static_cast<uint32_t>(byte - begin_); }
  llvm::StringRef restFrom(const char* byte) const { return {byte, static_cast<size_t>(end_ - byte)}; }
  void error(const char* at, std::string message);
  bool take(char expected);

  // Returns None for text that is no token.
  Token scan();
  Token scanWord(const char* start);
  Token scanUnicodeWord(const char* start);
  Token operatorOrAssignment(Token op);
  Token scanSlash(const char* start);
  void scanLineComment(const char* start);
  bool scanGeneralComment(const char* start);
  void applyLineDirective(llvm::StringRef text, const char* target);
  void checkEncoding(const char* first, const char* end);
  const char* checkRune(const char* at);

  // lex_literal.cpp
  Token scanNumber(const char* start);
  Token scanQuoted(const char* start, char quote);
  Token scanRawString(const char* start);
  void literalError(const char* at, std::string message);

  SourceFile& file_;
  LexerClient& client_;
  Pos base_;
  const char* begin_;
  const char* end_;  // holds a NUL, so loops over a class of characters need no bound
  const char* cursor_;
  Lexeme current_;
  bool newlineEndsStatement_ = false;
};

}  // namespace gort
