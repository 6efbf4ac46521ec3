// Expressions, and types where either can stand.
#include "parse/parser.h"

namespace gort::ast {
namespace {

// False only if the form shows that it is a value.
bool mayBeType(const Expr* expr) {
  expr = unparen(expr);
  while (auto* index = dyn_cast<IndexExpr>(expr)) {
    if (index->indices.size() == 1 && !mayBeType(index->indices[0])) return false;
    expr = unparen(index->x);
  }
  return !isa<BasicLit, CompositeLit, FuncLit, SliceExpr, TypeAssertExpr, CallExpr, UnaryExpr, BinaryExpr>(expr);
}

}  // namespace

Ident* Parser::parseIdent() {
  if (at(Token::Ident)) {
    llvm::StringRef text = lexer_.current().text;
    return makeIdent(consume(), text);
  }
  return makeIdent(expect(Token::Ident), "_");
}

List<Ident> Parser::parseIdentList(Ident* first) {
  ListBuilder<Ident> names(*this);
  names.add(first);
  while (accept(Token::Comma)) names.add(parseIdent());
  return names.finish();
}

Expr* Parser::parseLiteral() {
  if (lexer_.current().malformed) return make<BadExpr>(consume());
  auto* literal = make<BasicLit>(pos());
  literal->token = token();
  literal->text = lexer_.current().text;
  consume();
  return literal;
}

Expr* Parser::parseBracketedExpr() {
  llvm::SaveAndRestore bracketed(inHeader_, false);
  return parseExpr();
}

List<Expr> Parser::parseExprList() {
  ListBuilder<Expr> list(*this);
  do list.add(parseExpr());
  while (accept(Token::Comma));
  return list.finish();
}

// Takes the operators that bind more tightly than `minPrecedence`. `left` is the first operand if it has been parsed.
Expr* Parser::parseBinary(Expr* left, int minPrecedence) {
  Nested nested(*this);
  if (!left) left = parseUnary();
  while (precedence(token()) > minPrecedence) {
    Token op = token();
    auto* binary = make<BinaryExpr>(consume());
    binary->op = op;
    binary->x = left;
    binary->y = parseBinary(nullptr, precedence(op));
    left = binary;
    extendChain();
  }
  return left;
}

Expr* Parser::parseUnary() {
  if (!at({Token::Mul, Token::Arrow, Token::Add, Token::Sub, Token::Not, Token::Xor, Token::And, Token::Tilde}))
    return parseSuffixes(parseOperand());

  Nested nested(*this);
  if (at(Token::Arrow)) return parseReceive();
  if (at(Token::Mul)) {
    auto* star = make<StarExpr>(consume());
    star->x = parseUnary();
    return star;
  }
  Token op = token();
  auto* unary = make<UnaryExpr>(consume());
  unary->op = op;
  unary->x = parseUnary();
  return unary;
}

// "<-chan T" is a type and "<-chan T(x)" a receive, so the operand is parsed first.
Expr* Parser::parseReceive() {
  Pos arrow = consume();
  Expr* operand = parseUnary();
  if (!isa<ChanType>(operand)) {
    auto* receive = make<UnaryExpr>(arrow);
    receive->op = Token::Arrow;
    receive->x = operand;
    return receive;
  }
  // In "<-chan <-chan T" each later arrow was taken for part of "chan<-". They all move one chan to the right.
  operand->pos = arrow;
  for (Expr* type = operand;; type = cast<ChanType>(type)->elem) {
    auto* chan = dyn_cast<ChanType>(type);
    if (!chan || chan->dir == ChanDir::Recv) {
      syntaxError(pos(), "unexpected " + (chan ? "<-" : exprText(type)) + ", expected chan");
      return operand;
    }
    if (std::exchange(chan->dir, ChanDir::Recv) == ChanDir::Both) return operand;
  }
}

Expr* Parser::parseOperand() {
  if (at(Token::Ident)) return parseIdent();
  if (isLiteral(token())) return parseLiteral();
  if (at(Token::LParen)) {
    auto* paren = make<ParenExpr>(consume());
    paren->x = parseBracketedExpr();
    expect(Token::RParen);
    return paren;
  }
  if (at(Token::Func)) {
    FuncType* type = parseSignature(consume(), "function type");
    if (!at(Token::LBrace)) return type;
    auto* literal = make<FuncLit>(type->pos);
    literal->funcType = type;
    literal->body = parseFuncBody();
    return literal;
  }
  Expr* type = tryType();
  return type ? type : missing("expression", {Token::RParen, Token::RBracket, Token::RBrace});
}

Expr* Parser::parseSuffixes(Expr* x) {
  for (;; extendChain()) {
    switch (token()) {
      case Token::Dot: x = parseSelectorOrAssertion(x); break;
      case Token::LBracket: x = parseIndexOrSlice(x); break;
      case Token::LParen: x = parseCall(x); break;
      case Token::LBrace:
        if (!startsCompositeLit(unparen(x))) return x;
        if (isa<ParenExpr>(x)) syntaxError(pos(), "cannot parenthesize type in composite literal");
        x = parseCompositeLit(x);
        break;
      default: return x;
    }
  }
}

Expr* Parser::parseSelectorOrAssertion(Expr* x) {
  Pos dot = consume();
  if (at(Token::Ident)) {
    auto* selector = make<SelectorExpr>(dot);
    selector->x = x;
    selector->sel = parseIdent();
    return selector;
  }
  if (!accept(Token::LParen)) {
    missing("name or (", {Token::Semicolon, Token::RParen});
    return x;
  }
  auto* assertion = make<TypeAssertExpr>(dot);
  assertion->x = x;
  if (accept(Token::Type))
    typeGuards_.push_back(assertion);
  else
    assertion->typeExpr = parseType();
  expect(Token::RParen);
  return assertion;
}

List<Expr> Parser::parseIndices(Expr* first, bool& sawComma) {
  ListBuilder<Expr> indices(*this);
  sawComma = at(Token::Comma);
  for (Expr* index = first; index; index = accept(Token::Comma) ? tryType() : nullptr) indices.add(index);
  return indices.finish();
}

Expr* Parser::makeIndex(Pos lbracket, Expr* x, List<Expr> indices) {
  auto* index = make<IndexExpr>(lbracket);
  index->x = x;
  index->indices = indices;
  return index;
}

Expr* Parser::parseIndexOrSlice(Expr* x) {
  Pos lbracket = consume();
  llvm::SaveAndRestore bracketed(inHeader_, false);
  Expr* first = at(Token::Colon) ? nullptr : at(Token::RBracket) ? missing("operand", {Token::RBracket}) : parseExpr();
  if (at({Token::Comma, Token::RBracket})) {
    bool sawComma;
    List<Expr> indices = parseIndices(first, sawComma);
    expect(Token::RBracket);
    return makeIndex(lbracket, x, indices);
  }

  auto* slice = make<SliceExpr>(lbracket);
  slice->x = x;
  slice->low = first;
  if (!accept(Token::Colon)) missing("comma, : or ]", {Token::Comma, Token::Colon, Token::RBracket});
  auto omitted = [&](const char* which) {
    error(pos(), llvm::Twine(which) + " index required in 3-index slice");
    return make<BadExpr>(pos());
  };
  if (!at(Token::RBracket)) slice->high = at(Token::Colon) ? omitted("middle") : parseExpr();
  if (accept(Token::Colon)) slice->max = at(Token::RBracket) ? omitted("final") : parseExpr();
  expect(Token::RBracket);
  return slice;
}

Expr* Parser::parseCall(Expr* fun) {
  auto* call = make<CallExpr>(consume());
  call->fun = fun;
  ListBuilder<Expr> args(*this);
  call->rparen = parseItems("argument list", Token::Comma, Token::RParen, [&] {
    args.add(parseBracketedExpr());
    if (at(Token::Ellipsis)) call->ellipsis = consume();
    return !call->ellipsis;
  });
  call->args = args.finish();
  return call;
}

bool Parser::startsCompositeLit(const Expr* type) const {
  if (isa<ArrayType, SliceType, StructType, MapType>(type)) return true;
  return !inHeader_ && isa<Ident, SelectorExpr, IndexExpr>(type) && mayBeType(type);
}

Expr* Parser::parseCompositeLit(Expr* type) {
  Nested nested(*this);
  auto* literal = make<CompositeLit>(consume());
  literal->typeExpr = type;
  ListBuilder<Expr> elements(*this);
  literal->rbrace = parseItems("composite literal", Token::Comma, Token::RBrace, [&] {
    Expr* element = parseElement();
    if (at(Token::Colon)) {
      auto* pair = make<KeyValueExpr>(consume());
      pair->key = element;
      pair->element = parseElement();
      element = pair;
    }
    elements.add(element);
    return true;
  });
  literal->elements = elements.finish();
  return literal;
}

Expr* Parser::parseElement() { return at(Token::LBrace) ? parseCompositeLit(nullptr) : parseBracketedExpr(); }

}  // namespace gort::ast
