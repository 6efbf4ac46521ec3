// Splits Chirp source into tokens, one ahead of the parser, and reports errors at them.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Support/SourceMgr.h>

namespace chirp {

struct Token {
  enum Kind { Word, Number, Text, Symbol, End } kind;
  llvm::StringRef spelling;
};

class Lexer {
 public:
  explicit Lexer(const llvm::SourceMgr& sources);

  const Token& peek() const { return next_; }
  Token take();

  // Takes the next token if it is spelt so.
  bool accept(llvm::StringRef spelling);
  void expect(llvm::StringRef spelling);
  Token expectName();

  // Prints the message with its source line, and ends the process.
  [[noreturn]] void fail(const Token& at, const llvm::Twine& message) const;

 private:
  Token scan();

  const llvm::SourceMgr& sources_;
  llvm::StringRef rest_;
  Token next_;
};

}  // namespace chirp
