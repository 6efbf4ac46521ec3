// Expressions in general, and the simplest kinds.
#include "check/checker.h"
#include "lex/literal.h"

namespace gort::check {

// The result may be a type, a built-in function, generic, or any number of values.
Operand Checker::anyExpr(ast::Expr* expr, const Type* elidedType) {
  Operand x = dispatch(expr, elidedType);
  x.expr = expr;
  if (x.type == invalidType() && x.mode != Mode::Builtin) x.invalidate();
  record(x);
  return x;
}

Operand Checker::dispatch(ast::Expr* expr, const Type* elidedType) {
  switch (expr->kind) {
    case ast::Kind::BadExpr: ++report_.errorCount; return {};
    case ast::Kind::Ident: return identifier(cast<ast::Ident>(expr));
    case ast::Kind::BasicLit: return basicLit(cast<ast::BasicLit>(expr));
    case ast::Kind::CompositeLit: return compositeLit(cast<ast::CompositeLit>(expr), elidedType);
    case ast::Kind::FuncLit: return funcLit(cast<ast::FuncLit>(expr));
    case ast::Kind::ParenExpr: {
      Operand x = anyExpr(cast<ast::ParenExpr>(expr)->x);
      requireInstantiated(x);
      return x;
    }
    case ast::Kind::SelectorExpr: return selector(cast<ast::SelectorExpr>(expr));
    case ast::Kind::IndexExpr: return indexExpr(cast<ast::IndexExpr>(expr));
    case ast::Kind::SliceExpr: return sliceExpr(cast<ast::SliceExpr>(expr));
    case ast::Kind::TypeAssertExpr: return typeAssertion(cast<ast::TypeAssertExpr>(expr));
    case ast::Kind::CallExpr: return call(cast<ast::CallExpr>(expr));
    case ast::Kind::StarExpr: return indirection(cast<ast::StarExpr>(expr));
    case ast::Kind::UnaryExpr: return unary(cast<ast::UnaryExpr>(expr));
    case ast::Kind::BinaryExpr: {
      auto* node = cast<ast::BinaryExpr>(expr);
      Operand x = value(node->x);
      return binary(x, node->op, value(node->y), node, node->pos);
    }
    case ast::Kind::KeyValueExpr: return fail(expr, "unexpected key:value expression");
    case ast::Kind::Ellipsis: return fail(expr, "invalid use of ...");
    default: return valueOf(typeLiteral(expr), Mode::Type);
  }
}

Operand Checker::exprOrType(ast::Expr* expr) {
  Operand x = anyExpr(expr);
  requireInstantiated(x);
  if (x.mode != Mode::Type) requireSingle(x);
  return x;
}

// One value. A generic function takes its type arguments from `target`, the type that it is assigned to.
Operand Checker::value(ast::Expr* expr, const Type* target) {
  Operand x = anyExpr(expr);
  requireInstantiated(x, target);
  requireSingle(x);
  return x;
}

// The arguments of a call: single values, or all the results of one call.
Operands Checker::values(Exprs exprs, bool keepGeneric) {
  Operands result;
  for (ast::Expr* expr : exprs) {
    Operand x = anyExpr(expr);
    if (!keepGeneric || x.mode == Mode::Type) requireInstantiated(x);
    if (const auto* tuple = dyn_cast<TupleType>(x.type); tuple && x.mode == Mode::Value && exprs.size() == 1) {
      for (const Type* type : tuple->elems)
        result.push_back({.mode = type == invalidType() ? Mode::Invalid : Mode::Value, .expr = expr, .type = type});
      break;
    }
    requireSingle(x);
    result.push_back(x);
  }
  return result;
}

void Checker::requireInstantiated(Operand& x, const Type* target) {
  if (!x.generic) return;
  if (target && isInvalid(target)) return x.invalidate();
  if (target && !underlyingAs<FuncType>(target)) target = nullptr;
  if (isa<Func>(x.generic) && (target || !x.typeArgs.empty())) return inferFuncValue(x, target);
  error(x, "cannot use generic {0} {1} without instantiation", {isa<Func>(x.generic) ? "function" : "type", x.expr});
  x.invalidate();
}

void Checker::requireValue(Operand& x) {
  switch (x.mode) {
    case Mode::NoValue: error(x, "{0} used as value", {x}); break;
    case Mode::Builtin: error(x, "{0} must be called", {x}); break;
    case Mode::Type: error(x, "{0} is not an expression", {x}); break;
    default: return;
  }
  x.invalidate();
}

void Checker::requireSingle(Operand& x) {
  requireValue(x);
  if (!isa<TupleType>(x.type)) return;
  error(x, "multiple-value {0} in single-value context", {x});
  x.invalidate();
}

// Checks expressions whose context is in error, so that what they mention counts as used.
void Checker::use(Exprs exprs) {
  for (ast::Expr* expr : exprs) {
    if (auto* pair = dyn_cast<ast::KeyValueExpr>(expr)) {
      // The key may name a field.
      if (auto* key = dyn_cast<ast::Ident>(pair->key); !key || lookup(key->name)) use(pair->key);
      use(pair->element);
    } else if (!ast::isBlank(expr)) {
      anyExpr(expr, invalidType());
    }
  }
}

Operand Checker::identifier(ast::Ident* ident) {
  if (Object* object = lookup(ident->name)) return denote(ident, object);
  if (ident->name.isBlank()) return fail(ident, "cannot use _ as value or type");
  reportUndefined(ident);
  return {};
}

Operand Checker::denote(ast::Ident* ident, Object* object) {
  ident->object = object;
  object->used |= !isa<PkgName>(object);
  Operand x = valueOf(object->type());
  switch (object->kind()) {
    case Object::Kind::PkgName: return fail(ident, "use of package {0} without selector", {ident});
    case Object::Kind::Builtin: x.mode = Mode::Builtin; break;
    case Object::Kind::Nil: x.mode = Mode::Nil; break;
    case Object::Kind::Const:
      x = constantOf(x.type, cast<Const>(object)->value());
      if (object->package || x.value) break;
      if (!iota_) return fail(ident, "cannot use iota outside constant declaration");
      x.value = iota_;
      break;
    case Object::Kind::Var:
      noteReference(object);
      x.mode = Mode::Variable;
      break;
    case Object::Kind::Func:
      noteReference(object);
      if (cast<Func>(object)->isGeneric()) x.generic = object;
      break;
    case Object::Kind::TypeName:
      x.mode = Mode::Type;
      if (cast<TypeName>(object)->isGeneric() && x.type != invalidType()) x.generic = object;
      if (!object->package && !allowsVersion(18) && (object->name == "any" || object->name == "comparable"))
        requireVersion(ident, 18, "predeclared {0}", {ident});
      break;
  }
  return x;
}

Operand Checker::basicLit(ast::BasicLit* literal) {
  llvm::StringRef text = literal->text;
  if (literal->token == Token::String)
    return constantOf(basic(BasicKind::UntypedString), makeString(stringLiteralValue(text)));
  if (literal->token == Token::Rune) return constantOf(basic(BasicKind::UntypedRune), makeInt(runeLiteralValue(text)));
  if (text.size() > kMaxNumberLength)
    return fail(literal, "excessively long constant: {0}... ({1} chars)", {text.take_front(10), text.size()});
  if (!allowsVersion(13) &&
      (text.contains('_') || text.starts_with_insensitive("0b") || text.starts_with_insensitive("0o") ||
       (literal->token != Token::Int && text.starts_with_insensitive("0x"))))
    requireVersion(literal, 13, "numeric literal {0}", {text});
  const Constant* value = parseNumber(text, literal->token);
  if (!value) return fail(literal, "malformed constant: {0} (exponent too large)", {text});
  BasicKind kind = literal->token == Token::Int     ? BasicKind::UntypedInt
                   : literal->token == Token::Float ? BasicKind::UntypedFloat
                                                    : BasicKind::UntypedComplex;
  return constantResult(constantOf(basic(kind), value), Token::None, literal->pos);
}

Operand Checker::indirection(ast::StarExpr* star) {
  Operand x = exprOrType(star->x);
  if (!x.isValid()) return {};
  if (x.mode == Mode::Type) {
    requireVarType(star->x, x.type);
    return valueOf(PointerType::get(x.type), Mode::Type);
  }
  const auto* pointer = coreAs<PointerType>(x.type);
  return pointer ? valueOf(pointer->elem, Mode::Variable) : fail(x, "invalid operation: cannot indirect {0}", {x});
}

Operand Checker::typeAssertion(ast::TypeAssertExpr* node) {
  Operand x = value(node->x);
  if (!node->typeExpr) return fail(node, "use of .(type) outside type switch");
  const Type* type = varType(node->typeExpr);
  if (!x.isValid()) return {};
  if (isa<TypeParam>(x.type))
    return fail(x, "invalid operation: cannot use type assertion on type parameter value {0}", {x});
  if (!isInterface(x.type)) return fail(x, "invalid operation: {0} is not an interface", {x});
  checkAssertable(x, type, node, "type assertion");
  return valueOf(type, Mode::CommaOk);
}

void Checker::checkAssertable(const Operand& x, const Type* type, const ast::Expr* place, const char* what) {
  if (!isInterface(type) && !isa<TypeParam>(type) && !isAssignable(type, x.type))
    error(place, "impossible {0}: {1}{2}", {what, place, whyNotAssignable(type, x.type), type});
}

}  // namespace gort::check
