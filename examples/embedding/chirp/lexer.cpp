#include "lexer.h"

#include <llvm/ADT/StringExtras.h>

#include <cstdlib>
#include <utility>

namespace chirp {

Lexer::Lexer(const llvm::SourceMgr& sources)
    : sources_(sources), rest_(sources.getMemoryBuffer(sources.getMainFileID())->getBuffer()) {
  rest_.consume_front("\xEF\xBB\xBF");  // A byte order mark.
  next_ = scan();
}

Token Lexer::scan() {
  while ((rest_ = rest_.ltrim()).starts_with("#")) rest_ = rest_.substr(rest_.find('\n'));
  Token token{Token::Symbol, rest_.take_front()};
  if (rest_.empty()) {
    token.kind = Token::End;
  } else if (llvm::isAlnum(rest_[0])) {
    token = {llvm::isDigit(rest_[0]) ? Token::Number : Token::Word, rest_.take_while(llvm::isAlnum)};
  } else if (rest_[0] == '"') {
    size_t end = rest_.find_first_of("\"\n", 1);
    if (end == llvm::StringRef::npos || rest_[end] != '"') fail(token, "this text has no closing quote");
    token = {Token::Text, rest_.take_front(end + 1)};
  } else if (llvm::is_contained({"<-", "==", "!=", "<=", ">="}, rest_.take_front(2))) {
    token.spelling = rest_.take_front(2);
  }
  rest_ = rest_.drop_front(token.spelling.size());
  return token;
}

Token Lexer::take() { return std::exchange(next_, scan()); }

bool Lexer::accept(llvm::StringRef spelling) {
  if (next_.spelling != spelling) return false;
  take();
  return true;
}

void Lexer::expect(llvm::StringRef spelling) {
  if (!accept(spelling)) fail(next_, "expected '" + spelling + "'");
}

Token Lexer::expectName() {
  if (next_.kind != Token::Word) fail(next_, "expected a name");
  return take();
}

void Lexer::fail(const Token& at, const llvm::Twine& message) const {
  sources_.PrintMessage(llvm::SMLoc::getFromPointer(at.spelling.data()), llvm::SourceMgr::DK_Error, message);
  exit(1);
}

}  // namespace chirp
