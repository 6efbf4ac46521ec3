// Lists of parameters, results and type parameters.
#include "parse/parser.h"

namespace gort::ast {

FuncType* Parser::parseSignature(Pos start, const char* owner, List<Field>* typeParams) {
  auto* type = make<FuncType>(start);
  if (at(Token::LBracket)) {
    Pos lbracket = consume();
    if (owner) syntaxError(lbracket, llvm::Twine(owner) + " must have no type parameters");
    if (at(Token::RBracket)) syntaxError(pos(), "empty type parameter list");
    List<Field> fields = parseParams(ParamKind::TypeParams, {});
    if (!owner) *typeParams = fields;
  }
  expect(Token::LParen);
  type->params = parseParams(ParamKind::Parameters, {});
  if (accept(Token::LParen))
    type->results = parseParams(ParamKind::Results, {});
  else if (Expr* result = tryType())
    type->results = listOf(makeField({}, result));
  return type;
}

List<Field> Parser::parseParams(ParamKind kind, Param first) {
  Token close = kind == ParamKind::Parameters || kind == ParamKind::Results ? Token::RParen : Token::RBracket;
  llvm::SmallVector<Param, 6> params;
  Pos end;
  if (first.type && at(close)) {
    params.push_back(first);
    end = consume();
  } else {
    end = parseItems("parameter list", Token::Comma, close, [&] {
      Param param = std::exchange(first, {});
      if (!param.type) param = parseParam(param.name, close);
      if (param.name || param.type) params.push_back(param);
      return true;
    });
  }
  List<Field> fields = groupParams(params, kind, end);
  checkVariadic(fields, kind == ParamKind::Parameters);
  return fields;
}

Parser::Param Parser::parseParam(Ident* name, Token close) {
  bool isConstraint = close == Token::RBracket;
  if (!name && at(Token::Ident)) name = parseIdent();

  Param param{name, nullptr};
  if (name && at(Token::LBracket)) {
    param = parseArrayOrInstance(name);
  } else if (name && (at(Token::Dot) || (isConstraint && at(Token::Or)))) {
    param = {nullptr, parseTypeName(name)};
  } else if (at(Token::Ellipsis)) {
    auto* dots = make<Ellipsis>(consume());
    dots->elem = tryType();
    if (!dots->elem) {
      syntaxError(pos(), "... is missing type");
      dots->elem = make<BadExpr>(pos());
    }
    return {name, dots};
  } else {
    param.type = isConstraint && at(Token::Tilde) ? parseTerm() : tryType();
  }

  if (isConstraint && param.type) param.type = parseUnion(param.type);
  if (!param.name && !param.type) missing(spelling(close), {Token::Comma, close});
  return param;
}

List<Field> Parser::groupParams(llvm::MutableArrayRef<Param> params, ParamKind kind, Pos end) {
  ListBuilder<Field> fields(*this);
  bool areTypeParams = kind == ParamKind::TypeParams;
  if (!areTypeParams && llvm::none_of(params, [](Param param) { return param.name && param.type; })) {
    for (Param param : params) fields.add(makeField({}, param.type ? param.type : param.name));
    return fields.finish();
  }

  if (auto* unnamed = llvm::find_if(params, [](Param param) { return !param.name; }); unnamed != params.end()) {
    syntaxError(startPos(unnamed->type), !areTypeParams      ? "missing parameter name"
                                         : params.size() > 1 ? "missing type parameter name"
                                                             : "missing type parameter name or invalid array length");
    return {};
  }
  if (!params.empty() && !params.back().type) {
    syntaxError(end, areTypeParams ? "missing type constraint" : "missing parameter type");
    return {};
  }

  while (!params.empty()) {
    ListBuilder<Ident> names(*this);
    Expr* type = nullptr;
    for (; !type; params = params.drop_front()) {
      names.add(params[0].name);
      type = params[0].type;
    }
    fields.add(makeField(names.finish(), type));
  }
  return fields.finish();
}

// A misplaced "..." is dropped, so that the checker sees an ordinary parameter.
void Parser::checkVariadic(List<Field> fields, bool allowed) {
  bool reported = false;
  for (Field* field : fields) {
    auto* dots = dyn_cast<Ellipsis>(field->typeExpr);
    if (!dots || (allowed && field == fields.back() && field->names.size() <= 1)) continue;
    if (!std::exchange(reported, true))
      error(dots->pos, allowed ? "can only use ... with final parameter" : "invalid use of ...");
    field->typeExpr = dots->elem;
  }
}

}  // namespace gort::ast
