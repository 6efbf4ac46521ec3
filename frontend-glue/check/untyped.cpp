// Untyped values, and how they come by a type.
#include "check/checker.h"
#include "check/layout.h"

namespace gort::check {
namespace {

Misfit representInteger(const Constant*& value, const Type* type) {
  const Constant* integer = toInt(value);
  if (!integer) return toFloat(value) && !roundToFloat(value, 64) ? Misfit::Overflows : Misfit::Truncated;
  if (!isUntyped(type) && !fitsInteger(integer, 8 * sizeOf(type), !isUnsigned(type))) return Misfit::Overflows;
  value = integer;
  return Misfit::None;
}

// Whether an untyped value that is not constant may have the type.
bool isOfSameClass(const Type* untyped, const Type* type) {
  return isBoolean(untyped) ? isBoolean(type) : isString(untyped) ? isString(type) : isNumeric(type);
}

}  // namespace

Misfit represent(const Constant*& value, const Type* type) {
  if (value->kind() == Constant::Kind::Bool) return isBoolean(type) ? Misfit::None : Misfit::Mismatch;
  if (value->kind() == Constant::Kind::String) return isString(type) ? Misfit::None : Misfit::Mismatch;
  if (isInteger(type)) return representInteger(value, type);
  if (!isNumeric(type)) return Misfit::Mismatch;
  if (isFloat(type) && value->imag()->sign() != 0) return Misfit::Truncated;
  auto round = [&](const Constant* part) {
    if (isUntyped(type)) return toFloat(part);
    return roundToFloat(part, isBasic<BasicKind::Float32, BasicKind::Complex64>(type) ? 32 : 64);
  };
  const Constant* real = round(value->real());
  const Constant* imag = isFloat(type) ? real : round(value->imag());
  if (!real || !imag) return Misfit::Overflows;
  value = isFloat(type) ? real : makeComplex(real, imag);
  return Misfit::None;
}

const Type* largerUntyped(const Type* a, const Type* b) {
  if (a == b) return a;
  if (!isNumeric(a) || !isNumeric(b)) return nullptr;
  return basicKindOf(a) > basicKindOf(b) ? a : b;
}

bool hasNil(const Type* type) {
  return allUnderlying(type, [](const Type* each) {
    return isa<PointerType, SliceType, MapType, ChanType, FuncType, InterfaceType>(each) || isUnsafePointer(each);
  });
}

// Leaves a typed operand, and one that does not fit, as it is.
Misfit Checker::convertUntyped(Operand& x, const Type* target) {
  if (!isUntyped(x.type) || isInvalid(target)) return Misfit::None;
  if (isUntyped(target)) {
    const Type* larger = largerUntyped(x.type, target);
    if (!larger) return Misfit::Mismatch;
    if (x.value) represent(x.value, larger);
    x.type = larger;
    return Misfit::None;
  }
  if (x.isNil()) {
    if (!hasNil(target)) return Misfit::Mismatch;
    x.type = target;
    return Misfit::None;
  }
  if (const auto* interface = underlyingAs<InterfaceType>(target))
    return interface->methods.empty() ? convertUntyped(x, defaultType(x.type)) : Misfit::Mismatch;

  Misfit misfit = Misfit::Mismatch;
  const Constant* value = nullptr;
  allUnderlying(target, [&](const Type* each) {
    value = x.value;
    misfit = value ? represent(value, each) : isOfSameClass(x.type, each) ? Misfit::None : Misfit::Mismatch;
    return misfit == Misfit::None;
  });
  if (misfit != Misfit::None) return misfit;
  if (!isa<TypeParam>(target)) x.value = value;
  x.type = target;
  if (x.expr && x.value) x.expr->value = x.value;
  if (x.expr) setFinalType(x.expr, target);
  return Misfit::None;
}

void Checker::requireUntypedFit(Operand& x, const Type* target) {
  Misfit misfit = convertUntyped(x, target);
  if (misfit == Misfit::None) return;
  reportMisfit(x, target, misfit);
  x.invalidate();
}

void Checker::reportMisfit(const Operand& x, const Type* target, Misfit misfit) {
  error(x,
        misfit == Misfit::Truncated   ? "{0} truncated to {1}"
        : misfit == Misfit::Overflows ? "{0} overflows {1}"
                                      : "cannot convert {0} to type {1}",
        {x, target});
}

// The operands of an untyped expression that is not constant take its type too. If the expression is constant, its
// value already has that type.
void Checker::setFinalType(ast::Expr* expr, const Type* type) {
  if (!expr->type || !isUntyped(expr->type)) return;
  auto settle = [&](ast::Expr* inner) {
    if (!inner->value) return setFinalType(inner, type);
    Operand constant{.mode = Mode::Constant, .expr = inner, .type = inner->type, .value = inner->value};
    requireUntypedFit(constant, type);
  };
  expr->type = type;
  if (auto* paren = dyn_cast<ast::ParenExpr>(expr)) {
    paren->x->value = expr->value;
    return setFinalType(paren->x, type);
  }
  if (expr->value) return;
  if (auto* unary = dyn_cast<ast::UnaryExpr>(expr)) return settle(unary->x);
  auto* binary = dyn_cast<ast::BinaryExpr>(expr);
  if (!binary || isComparison(binary->op)) return;
  if (isShift(binary->op) && !allUnderlying(type, isInteger)) {
    error(binary->x, "invalid operation: shifted operand {0} (type {1}) must be integer", {binary->x, type});
    return;
  }
  settle(binary->x);
  if (!isShift(binary->op)) settle(binary->y);
}

}  // namespace gort::check
