// The parser's entry points, and how it reports errors and recovers from them.
#include "parse/parser.h"

namespace gort::ast {
namespace {

std::string describe(Token token) {
  if (token == Token::Comma) return "comma";
  if (token == Token::Semicolon) return "semicolon or newline";
  return std::string(isKeyword(token) ? "keyword " : "") + spelling(token);
}

std::string describe(const Lexeme& lexeme, bool atEndOfFile) {
  constexpr size_t kLongestQuote = 80;
  if (lexeme.token == Token::Semicolon) return lexeme.text == ";" ? "semicolon" : atEndOfFile ? "EOF" : "newline";
  if (lexeme.token == Token::OpAssign) return lexeme.text.str();
  if (lexeme.token != Token::Ident && !isLiteral(lexeme.token)) return describe(lexeme.token);
  llvm::StringRef shown = lexeme.text.take_front(kLongestQuote).split('\n').first;
  return (spelling(lexeme.token) + (" " + shown) + (shown == lexeme.text ? "" : "...")).str();
}

}  // namespace

Parser::Parser(File& file, uint32_t offset, Diagnostics& diags, ParseOptions options)
    : file_(file), diags_(diags), options_(options), lexer_(*file.source, offset, *this) {}

BlockStmt* Parser::parseSkippedBody() {
  inSkippedBody_ = true;
  lexer_.next();
  BlockStmt* body = parseFuncBody();
  reportStrayTypeGuards();
  return file_.hasSyntaxErrors ? nullptr : body;
}

Pos Parser::expect(Token wanted) {
  if (!at(wanted)) unexpected(", expected " + describe(wanted));
  return consume();
}

bool Parser::acceptAssign() {
  if (at(Token::Define)) unexpected(", expected =");
  return accept(Token::Assign) || accept(Token::Define);
}

void Parser::error(Pos at, const llvm::Twine& message) {
  ++errorCount_;
  if (!stopped_) diags_.addError(at, message.str());
}

// A line gets one lexical or syntax error, since further ones mostly follow from it.
void Parser::lexicalError(Pos at, std::string message) {
  uint32_t line = file_.source->locatePhysically(at).line;
  if (std::exchange(lastFaultLine_, line) != line) error(at, message);
}

void Parser::syntaxError(Pos at, const llvm::Twine& message) {
  file_.hasSyntaxErrors = true;
  if (errorCount_ == 0 || token() != Token::EndOfFile) lexicalError(at, ("syntax error: " + message).str());
  ++errorCount_;
}

void Parser::unexpected(const llvm::Twine& context) {
  bool atEndOfFile = file_.source->offset(pos()) == file_.source->text().size();
  syntaxError(pos(), "unexpected " + describe(lexer_.current(), atEndOfFile) + context);
}

Expr* Parser::missing(const char* what, TokenSet resumeAt) {
  Expr* bad = make<BadExpr>(pos());
  unexpected(llvm::Twine(", expected ") + what);
  skipTo(resumeAt);
  return bad;
}

void Parser::skipTo(TokenSet stops) {
  using enum Token;
  constexpr TokenSet kStatementKeywords = {Break, Const, Continue, Defer,  Fallthrough, For,  Go,
                                           Goto,  If,    Return,   Select, Switch,      Type, Var};
  while (!at(EndOfFile) && !at(stops) && !(inFunction_ && at(kStatementKeywords))) lexer_.next();
}

void Parser::exceedLimit(const char* what, uint32_t limit) {
  error(pos(), llvm::Twine(what) + " is too deep: the limit is " + llvm::Twine(limit) + " levels");
  file_.hasSyntaxErrors = true;
  stopped_ = true;
  lexer_.stop();
}

void Parser::reportStrayTypeGuards() {
  for (TypeAssertExpr* guard : typeGuards_) {
    if (!file_.hasSyntaxErrors) error(guard->pos, "use of .(type) outside type switch");
    guard->typeExpr = make<BadExpr>(guard->pos);
  }
}

Ident* Parser::makeIdent(Pos at, llvm::StringRef name) {
  auto* ident = make<Ident>(at);
  ident->name = Name::get(name);
  return ident;
}

Pos Parser::parseItems(const char* what, Token separator, Token close, llvm::function_ref<bool()> item) {
  for (bool more = true; more && !at(close) && !at(Token::EndOfFile);) {
    more = item();
    if (accept(separator) || at(close)) continue;
    unexpected(llvm::Twine(" in ") + what + "; possibly missing " + describe(separator) + " or " + describe(close));
    skipTo({Token::RParen, Token::RBracket, Token::RBrace});
    if (!at(close)) return pos();
  }
  return expect(close);
}

}  // namespace gort::ast

namespace gort {

std::unique_ptr<ast::File> parseFile(SourceFile& source, Diagnostics& diags, ParseOptions options) {
  auto file = std::make_unique<ast::File>();
  file->source = &source;
  ast::Parser(*file, 0, diags, options).parseFile();
  return file;
}

ast::BlockStmt* parseBody(ast::FuncDecl& func, Diagnostics& diags) {
  if (func.hasBody() && !func.body)
    func.body = ast::Parser(*func.file, func.file->source->offset(func.lbrace), diags, {}).parseSkippedBody();
  return func.body;
}

}  // namespace gort
