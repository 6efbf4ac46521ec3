// Unary and binary operators.
#include "check/checker.h"
#include "check/layout.h"

namespace gort::check {
namespace {

bool isDefinedOn(Token op, const Type* type) {
  switch (op) {
    case Token::Add: return allUnderlying(type, [](const Type* each) { return isNumeric(each) || isString(each); });
    case Token::Sub:
    case Token::Mul:
    case Token::Div: return allUnderlying(type, isNumeric);
    case Token::Not:
    case Token::LogicalAnd:
    case Token::LogicalOr: return allUnderlying(type, isBoolean);
    default: return allUnderlying(type, isInteger);
  }
}

const char* operationName(Token op) {
  switch (op) {
    case Token::Add: return "addition ";
    case Token::Sub: return "subtraction ";
    case Token::Mul: return "multiplication ";
    case Token::Xor: return "bitwise XOR ";
    case Token::Tilde: return "bitwise complement ";
    case Token::Shl: return "shift ";
    default: return "";
  }
}

const Constant* foldUnary(Token op, const Constant* value, const Type* type) {
  switch (op) {
    case Token::Not: return makeBool(!value->asBool());
    case Token::Sub: return fold(makeInt(0), Token::Sub, value);
    case Token::Xor: {
      const Constant* modulus = isUnsigned(type) ? shiftLeft(makeInt(1), 8 * sizeOf(type)) : makeInt(0);
      return fold(fold(modulus, Token::Sub, makeInt(1)), Token::Sub, value);
    }
    default: return value;
  }
}

// A format for the type and its incomparable part.
const char* whyIncomparable(const Type* type) {
  switch (underlying(type)->kind()) {
    case Type::Kind::Slice: return "slice can only be compared to nil";
    case Type::Kind::Map: return "map can only be compared to nil";
    case Type::Kind::Func: return "func can only be compared to nil";
    case Type::Kind::Struct: return "struct containing {1} cannot be compared";
    case Type::Kind::TypeParam: return "incomparable types in type set";
    default: return "{0} cannot be compared";
  }
}

}  // namespace

Operand Checker::unary(ast::UnaryExpr* node) {
  Operand x = value(node->x);
  if (!x.isValid()) return {};
  Token op = node->op;
  if (op == Token::And) return addressOf(node, x);
  if (op == Token::Tilde) return fail(node, "cannot use ~ outside of interface or type constraint");
  if (op == Token::Arrow) {
    sawCallOrReceive_ = true;
    return valueOf(channelElem(x, ChanDir::Recv, x), Mode::CommaOk);
  }
  if (!isDefinedOn(op == Token::Add ? Token::Sub : op, x.type))
    return fail(x, "invalid operation: operator {0} not defined on {1}", {op, x});
  if (!x.isConstant()) return valueOf(x.type);
  x.value = foldUnary(op, x.value, x.type);
  x.expr = node;
  return constantResult(x, op == Token::Xor ? Token::Tilde : Token::None, node->pos);
}

Operand Checker::addressOf(ast::UnaryExpr* node, const Operand& x) {
  if (x.mode != Mode::Variable && !isa<ast::CompositeLit>(ast::unparen(node->x)))
    return fail(x, "invalid operation: cannot take address of {0}", {x});
  return valueOf(PointerType::get(x.type));
}

// The invalid type if the operation is not allowed.
const Type* Checker::channelElem(const Operand& x, ChanDir needed, Place place) {
  const char* operation = needed == ChanDir::Recv ? "receive from" : "send to";
  const auto* chan = coreAs<ChanType>(x.type);
  if (!chan) return fail(place, "invalid operation: cannot {0} non-channel {1}", {operation, x}).type;
  if (chan->dir == ChanDir::Both || chan->dir == needed) return chan->elem;
  return fail(place, "invalid operation: cannot {0} {1}-only channel {2}",
              {operation, needed == ChanDir::Recv ? "send" : "receive", x})
      .type;
}

// `whole` is null in an assignment operation.
Operand Checker::binary(Operand x, Token op, Operand y, ast::Expr* whole, Pos opPos) {
  if (!x.isValid() || !y.isValid()) return {};
  if (isShift(op)) return shift(x, op, y, whole, opPos);
  bool match = matchTypes(x, y);
  if (!x.isValid() || !y.isValid()) return {};
  if (match && isComparison(op)) return comparison(x, op, y);
  if (!match || x.type != y.type)
    return fail(x, "invalid operation: {0} {1}{2} {3} (mismatched types {4} and {5})",
                {x.expr, op, whole ? "" : "=", y.expr, x.type, y.type});
  if (!isDefinedOn(op, x.type)) return fail(x, "invalid operation: operator {0} not defined on {1}", {op, x});
  bool divides = op == Token::Div || op == Token::Rem;
  if (divides && y.isConstant() && (x.isConstant() || allUnderlying(x.type, isInteger))) {
    // The square of a tiny complex divisor is zero too.
    if (y.value->sign() == 0 || fold(y.value, Token::Mul, y.value)->sign() == 0)
      return fail(y, "invalid operation: division by zero");
  }
  if (!x.isConstant() || !y.isConstant()) return valueOf(x.type);
  x.value = fold(x.value, op, y.value);
  x.expr = whole;
  return constantResult(x, op, opPos);
}

// Gives an untyped operand the type of the other. Returns false if they are of different sorts; an operand that only
// does not fit is reported and invalidated.
bool Checker::matchTypes(Operand& x, Operand& y) {
  for (auto [operand, other] : {std::pair(&x, &y), std::pair(&y, &x)}) {
    const Type* target = other->type;
    if (other->isNil() && isUntyped(target)) continue;
    Misfit misfit = convertUntyped(*operand, target);
    if (misfit == Misfit::Mismatch) return false;
    if (misfit == Misfit::None) continue;
    reportMisfit(*operand, target, misfit);
    operand->invalidate();
    break;
  }
  return true;
}

Operand Checker::comparison(Operand x, Token op, Operand y) {
  auto refuse = [&](const Operand& at, const char* format, Parts parts) {
    return fail(at, "invalid operation: {0} {1} {2} ({3})",
                {x.expr, op, y.expr, report_.format(format, parts), x.type, y.type});
  };
  if (isInvalid(x.type) || isInvalid(y.type)) return {};
  if (!isAssignable(x.type, y.type) && !isAssignable(y.type, x.type))
    return refuse(y, "mismatched types {0} and {1}", {x.type, y.type});
  if (x.isNil() && y.isNil()) return refuse(y, "operator {0} not defined on nil", {op});
  bool isEquality = op == Token::Equal || op == Token::NotEqual;
  for (const Operand* side : {&x, &y}) {
    if (!isEquality && !allUnderlying(side->type, isOrdered))
      return refuse(*side, "operator {0} not defined on {1}", {op, side->type});
    if (!isEquality || x.isNil() || y.isNil()) continue;
    if (const Type* part = incomparablePart(side->type))
      return refuse(*side, whyIncomparable(side->type), {side->type, part});
  }
  const Type* result = basic(BasicKind::UntypedBool);
  if (x.isConstant() && y.isConstant()) return constantOf(result, makeBool(compare(x.value, op, y.value)));
  requireUntypedFit(x, defaultType(x.type));
  requireUntypedFit(y, defaultType(y.type));
  return valueOf(result);
}

Operand Checker::shift(Operand x, Token op, Operand count, ast::Expr* whole, Pos opPos) {
  const Constant* shifted = x.isConstant() ? toInt(x.value) : nullptr;
  if (!allUnderlying(x.type, isInteger) && !(isUntyped(x.type) && shifted))
    return fail(x, "invalid operation: shifted operand {0} must be integer", {x});
  const Constant* distance = count.isConstant() ? toInt(count.value) : nullptr;
  if (distance && distance->sign() < 0) return fail(count, "invalid operation: negative shift count {0}", {count});
  requireUntypedFit(count, basic(BasicKind::Uint));
  if (!count.isValid()) return {};
  // gc takes a whole number of any type.
  if (distance && !isInteger(count.type)) {
    count = {.mode = Mode::Constant, .expr = count.expr, .type = basic(BasicKind::UntypedInt), .value = distance};
    record(count);
    return shift(x, op, count, whole, opPos);
  }
  if (!allUnderlying(count.type, isInteger))
    return fail(count, "invalid operation: shift count {0} must be integer", {count});
  if (!count.isConstant() && !allUnderlying(count.type, isUnsigned))
    requireVersion(count, 13, "invalid operation: signed shift count {0}", {count});
  if (!x.isConstant() || !count.isConstant()) return valueOf(x.type);

  // Enough to reach the smallest float64 from 1.
  constexpr uint64_t kMaxShift = 1074;
  if (count.value->asUint64() > kMaxShift) return fail(count, "invalid operation: invalid shift count {0}", {count});
  if (!isInteger(x.type)) x.type = basic(BasicKind::UntypedInt);
  x.value = (op == Token::Shl ? shiftLeft : shiftRight)(shifted, count.value->asUint64());
  x.expr = whole;
  return constantResult(x, op, opPos);
}

// Holds the result of a constant operation to its type, or to the limits on untyped constants.
Operand Checker::constantResult(Operand x, Token op, Pos opPos) {
  if (exceedsLimits(x.value)) return fail(opPos, "constant {0}overflow", {operationName(op)});
  if (isUntyped(x.type)) return x;
  Misfit misfit = represent(x.value, x.type);
  if (misfit == Misfit::None) return x;
  if (x.expr) reportMisfit(x, underlying(x.type), misfit);
  return {};
}

}  // namespace gort::check
