// Types, where only a type can stand.
#include "parse/parser.h"

namespace gort::ast {

Expr* Parser::parseType() {
  using enum Token;
  Expr* type = tryType();
  return type ? type : missing("type", {Comma, Colon, Semicolon, RParen, RBracket, RBrace});
}

// Null if no type starts here.
Expr* Parser::tryType() {
  Nested nested(*this);
  switch (token()) {
    case Token::Ident: return parseTypeName(parseIdent());
    case Token::LBracket: return parseArrayOrSliceType(consume());
    case Token::Struct: return parseStructType();
    case Token::Interface: return parseInterfaceType();
    case Token::Func: return parseSignature(consume(), "function type");
    case Token::Chan:
    case Token::Arrow: return parseChanType();
    case Token::Mul: {
      auto* pointer = make<StarExpr>(consume());
      pointer->x = parseType();
      return pointer;
    }
    case Token::Map: {
      auto* map = make<MapType>(consume());
      expect(Token::LBracket);
      map->key = parseType();
      expect(Token::RBracket);
      map->elem = parseType();
      return map;
    }
    case Token::LParen: {
      consume();
      Expr* type = parseType();
      expect(Token::RParen);
      return type;
    }
    default: return nullptr;
  }
}

// The rest of T, pkg.T or pkg.T[A, B].
Expr* Parser::parseTypeName(Ident* first) {
  Expr* type = first;
  if (at(Token::Dot)) {
    auto* qualified = make<SelectorExpr>(consume());
    qualified->x = first;
    qualified->sel = parseIdent();
    type = qualified;
  }
  if (!at(Token::LBracket)) return type;

  Pos lbracket = consume();
  llvm::SaveAndRestore bracketed(inHeader_, false);
  bool sawComma;
  List<Expr> arguments =
      parseIndices(at(Token::RBracket) ? missing("type argument list", {Token::RBracket}) : parseType(), sawComma);
  expect(Token::RBracket);
  return makeIndex(lbracket, type, arguments);
}

Expr* Parser::parseChanType() {
  auto* type = make<ChanType>(pos());
  if (accept(Token::Arrow)) type->dir = ChanDir::Recv;
  expect(Token::Chan);
  if (type->dir == ChanDir::Both && accept(Token::Arrow)) type->dir = ChanDir::Send;
  type->elem = tryType();
  if (!type->elem) {
    syntaxError(pos(), "missing channel element type");
    type->elem = make<BadExpr>(pos());
  }
  return type;
}

Expr* Parser::parseArrayOrSliceType(Pos lbracket) {
  if (!accept(Token::RBracket))
    return finishArrayType(lbracket, at(Token::Ellipsis) ? make<Ellipsis>(consume()) : parseBracketedExpr());
  auto* slice = make<SliceType>(lbracket);
  slice->elem = parseType();
  return slice;
}

Expr* Parser::finishArrayType(Pos lbracket, Expr* length) {
  if (at(Token::Comma)) syntaxError(consume(), "unexpected comma; expected ]");
  expect(Token::RBracket);
  auto* array = make<ArrayType>(lbracket);
  array->length = length;
  array->elem = parseType();
  return array;
}

// At the '[' of "name [N]T", "name []T" or "Name[A]", which only what follows the ']' tells apart.
Parser::Param Parser::parseArrayOrInstance(Ident* name) {
  Pos lbracket = consume();
  if (at(Token::RBracket)) return {name, parseArrayOrSliceType(lbracket)};

  bool sawComma;
  List<Expr> indices = parseIndices(parseBracketedExpr(), sawComma);
  expect(Token::RBracket);
  Expr* elem = sawComma ? nullptr : tryType();
  if (!elem) return {nullptr, makeIndex(lbracket, name, indices)};
  auto* array = make<ArrayType>(lbracket);
  array->length = indices[0];
  array->elem = elem;
  return {name, array};
}

Field* Parser::makeField(List<Ident> names, Expr* type) {
  auto* field = make<Field>(names.empty() ? startPos(type) : names[0]->pos);
  field->names = names;
  field->typeExpr = type;
  return field;
}

Expr* Parser::parseStructType() {
  auto* type = make<StructType>(consume());
  expect(Token::LBrace);
  ListBuilder<Field> fields(*this);
  parseItems("struct type", Token::Semicolon, Token::RBrace, [&] {
    Field* field = parseStructField();
    if (isLiteral(token())) {
      if (!at(Token::String)) syntaxError(pos(), "struct field tag must be a string");
      field->tag = dyn_cast<BasicLit>(parseLiteral());
    }
    fields.add(field);
    return true;
  });
  type->fields = fields.finish();
  return type;
}

Field* Parser::parseStructField() {
  if (at({Token::Mul, Token::LParen})) return makeField({}, parseEmbeddedField());
  if (!at(Token::Ident))
    return makeField({}, missing("field name or embedded type", {Token::Semicolon, Token::RBrace}));

  Ident* name = parseIdent();
  if (at({Token::Dot, Token::Semicolon, Token::RBrace}) || isLiteral(token()))
    return makeField({}, parseTypeName(name));
  if (at(Token::LBracket)) {
    Param field = parseArrayOrInstance(name);
    return makeField(field.name ? listOf(name) : List<Ident>(), field.type);
  }
  List<Ident> names = parseIdentList(name);
  return makeField(names, parseType());
}

// *T, or a mistaken (T), (*T) or *(T).
Expr* Parser::parseEmbeddedField() {
  StarExpr* pointer = at(Token::Mul) ? make<StarExpr>(consume()) : nullptr;
  bool parenthesized = at(Token::LParen);
  if (parenthesized) {
    syntaxError(consume(), "cannot parenthesize embedded type");
    accept(Token::Mul);
  }
  Expr* type = at(Token::Ident) ? parseTypeName(parseIdent()) : missing("name", {Token::Semicolon, Token::RBrace});
  if (parenthesized) accept(Token::RParen);
  if (!pointer) return type;
  pointer->x = type;
  return pointer;
}

Expr* Parser::parseInterfaceType() {
  auto* type = make<InterfaceType>(consume());
  expect(Token::LBrace);
  ListBuilder<Field> elements(*this);
  parseItems("interface type", Token::Semicolon, Token::RBrace, [&] {
    elements.add(parseInterfaceElement());
    return true;
  });
  type->elements = elements.finish();
  return type;
}

Field* Parser::parseInterfaceElement() {
  if (!at(Token::Ident)) return makeField({}, parseUnion(parseTerm()));
  Ident* name = parseIdent();
  auto method = [&] { return makeField(listOf(name), parseSignature(pos(), "interface method")); };
  if (at(Token::LParen)) return method();
  if (!at(Token::LBracket)) return makeField({}, parseUnion(parseTypeName(name)));

  // Type arguments, or the type parameters that a method may not have.
  Pos lbracket = consume();
  List<Field> items = parseParams(ParamKind::TypeArgs, {});
  if (items.empty()) {
    lexicalError(lbracket, at(Token::LParen) ? "empty type parameter list" : "empty type argument list");
    return at(Token::LParen) ? method() : makeField({}, parseUnion(name));
  }
  if (!items[0]->names.empty()) {
    error(lbracket, "interface method must have no type parameters");
    return method();
  }
  ListBuilder<Expr> arguments(*this);
  for (Field* item : items) arguments.add(item->typeExpr);
  return makeField({}, parseUnion(makeIndex(lbracket, name, arguments.finish())));
}

Expr* Parser::parseUnion(Expr* first) {
  Nested nested(*this);
  while (at(Token::Or)) {
    auto* both = make<BinaryExpr>(consume());
    both->op = Token::Or;
    both->x = first;
    both->y = parseTerm();
    first = both;
    extendChain();
  }
  return first;
}

Expr* Parser::parseTerm() {
  if (at(Token::Tilde)) {
    auto* term = make<UnaryExpr>(consume());
    term->op = Token::Tilde;
    term->x = parseType();
    return term;
  }
  using enum Token;
  Expr* type = tryType();
  return type ? type : missing("~ term or type", {Or, Tilde, Semicolon, RParen, RBracket, RBrace});
}

}  // namespace gort::ast
