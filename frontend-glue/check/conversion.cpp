// T(x).
#include "check/checker.h"
#include "source/unicode.h"

namespace gort::check {
namespace {

bool isTextSlice(const Type* type) {
  const auto* slice = underlyingAs<SliceType>(type);
  return slice && isBasic<BasicKind::Uint8, BasicKind::Int32>(slice->elem);
}

bool isAddress(const Type* type) { return underlyingAs<PointerType>(type) || isBasic<BasicKind::Uintptr>(type); }

const Constant* runeText(const Constant* value) {
  std::string text;
  appendRune(text, fitsInteger(value, 32, false) ? uint32_t(value->asInt64()) : kReplacementRune);
  return makeString(text);
}

// The value that constant `x` has as a `target`, which can be constant; or null.
const Constant* convertedValue(const Operand& x, const Type* target) {
  if (isInteger(x.type) && isString(target)) return runeText(x.value);
  const Constant* value = x.value;
  return represent(value, target) == Misfit::None ? value : nullptr;
}

}  // namespace

bool isByteSlice(const Type* type) {
  const auto* slice = underlyingAs<SliceType>(type);
  return slice && isBasic<BasicKind::Uint8>(slice->elem);
}

const ArrayType* arrayBehind(const Type* type) {
  const auto* pointer = underlyingAs<PointerType>(type);
  return underlyingAs<ArrayType>(pointer ? pointer->elem : type);
}

// `from` is typed.
bool Checker::isConvertible(const Type* from, const Type* to) {
  if (isAssignable(from, to)) return true;
  if (isa<TypeParam>(from) || isa<TypeParam>(to))
    return allTypes(from, [&](const Type* source) {
      return allTypes(to, [&](const Type* target) { return isConvertible(source, target); });
    });
  if (identicalIgnoringTags(underlying(from), underlying(to))) return true;
  const auto* source = dyn_cast<PointerType>(from);
  const auto* target = dyn_cast<PointerType>(to);
  if (source && target) return identicalIgnoringTags(underlying(source->elem), underlying(target->elem));
  if (isNumeric(from) && isNumeric(to)) return isComplex(from) == isComplex(to);
  if (isString(to)) return isInteger(from) || isTextSlice(from);
  if (isString(from)) return isTextSlice(to);
  if (isUnsafePointer(from) || isUnsafePointer(to)) return isAddress(from) || isAddress(to);
  const auto* slice = underlyingAs<SliceType>(from);
  const ArrayType* array = arrayBehind(to);
  return slice && array && slice->elem == array->elem && allowsVersion(underlyingAs<ArrayType>(to) ? 20 : 17);
}

// To a type parameter, the result is not constant, and the operand's type depends on what it is converted to.
bool Checker::convertConstant(Operand& x, const Type* target) {
  if (!isa<TypeParam>(target)) {
    const Constant* value = convertedValue(x, target);
    if (value) x.value = value;
    return value != nullptr;
  }
  bool fitsAll = allUnderlying(target, [&](const Type* each) {
    return canBeConstant(each) ? convertedValue(x, each) != nullptr : isConvertible(defaultType(x.type), each);
  });
  if (!fitsAll) return false;
  if (convertUntyped(x, target) != Misfit::None) requireUntypedFit(x, defaultType(x.type));
  x.becomeValue();
  return true;
}

Operand Checker::conversion(ast::CallExpr* call, const Type* target) {
  if (call->args.empty()) return fail(call->rparen, "missing argument in conversion to {0}", {target});
  if (call->args.size() > 1) {
    use(call->args);
    return fail(call->args.back(), "too many arguments in conversion to {0}", {target});
  }
  Operand x = value(call->args[0]);
  if (!x.isValid() || isInvalid(target)) return {};
  if (const auto* interface = underlyingAs<InterfaceType>(target); interface && interface->isConstraintOnly())
    return fail(call, "cannot use interface {0} in conversion (contains specific type constraints or is comparable)",
                {target});
  if (call->ellipsis) return fail(x, "invalid use of ... in conversion to {0}", {target});

  const Operand original = x;
  auto refuse = [&] {
    return fail(x, "cannot convert {0} to type {1}{2}", {original, target, whyNotAssignable(original.type, target)});
  };
  if (x.isConstant() && (canBeConstant(target) || isa<TypeParam>(target))) {
    if (convertConstant(x, target)) return x.isConstant() ? constantOf(target, x.value) : valueOf(target);
    return isInteger(x.type) && isInteger(target) ? fail(x, "constant {0} overflows {1}", {x.value, target}) : refuse();
  }
  if (x.isNil()) return hasNil(target) ? valueOf(target) : refuse();
  if (isUntyped(x.type) && (isInterface(target) || convertUntyped(x, target) != Misfit::None)) {
    if (!x.isConstant() && !isInterface(target)) return refuse();
    requireUntypedFit(x, defaultType(x.type));
  }
  return isConvertible(x.type, target) ? valueOf(target) : refuse();
}

}  // namespace gort::check
