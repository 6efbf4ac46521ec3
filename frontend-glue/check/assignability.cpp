// Which values may be assigned to which types, and why others may not.
#include "check/checker.h"

namespace gort::check {
namespace {

bool hasName(const Type* type) { return isa<BasicType, NamedType, TypeParam>(type); }

bool isPointerToInterface(const Type* type) {
  const auto* pointer = underlyingAs<PointerType>(type);
  return pointer && isInterface(pointer->elem);
}

}  // namespace

bool mayHideMethod(const Type* type, const InterfaceMethod& wanted) {
  if (const Member* method = findMethod(type, wanted.id)) return method->type->hasErrors() || wanted.type->hasErrors();
  const auto* pointer = dyn_cast<PointerType>(type);
  const auto* record = underlyingAs<StructType>(pointer ? pointer->elem : type);
  return record &&
         llvm::any_of(record->fields, [](const Field& field) { return field.embedded && field.type->hasErrors(); });
}

// `from` is typed.
bool Checker::isAssignable(const Type* from, const Type* to) {
  if (from == to) return true;
  const Type* source = underlying(from);
  const Type* target = underlying(to);
  if (source == invalidType() || target == invalidType()) return true;
  if (const auto* interface = dyn_cast<InterfaceType>(target)) {
    const InterfaceMethod* missing = missingMethod(from, interface);
    return !missing || mayHideMethod(from, *missing);
  }
  if (hasName(from) && hasName(to)) return false;
  if (source == target) return true;
  const auto* sourceChan = dyn_cast<ChanType>(source);
  const auto* targetChan = dyn_cast<ChanType>(target);
  if (sourceChan && targetChan) return sourceChan->dir == ChanDir::Both && sourceChan->elem == targetChan->elem;
  if (isa<TypeParam>(to)) return allTypes(to, [&](const Type* each) { return isAssignable(from, each); });
  if (isa<TypeParam>(from)) return allTypes(from, [&](const Type* each) { return isAssignable(each, to); });
  return false;
}

std::string Checker::whyMissing(const Type* type, const InterfaceMethod& wanted) {
  Name name = wanted.id.name;
  if (isPointerToInterface(type)) return report_.format("type {0} is pointer to interface, not interface", {type});
  auto [member, ambiguous] = lookupMember(type, wanted.id);
  if (ambiguous) return report_.format("ambiguous selector {0}.{1}", {type, name});
  if (!member) return report_.format("missing method {0}", {name});
  if (member->isField) return report_.format("{0}.{1} is a field, not a method", {type, name});
  if (!findMethod(type, wanted.id)) return report_.format("method {0} has pointer receiver", {name});
  return report_.format("wrong type for method {0}: have {1}, want {2}", {name, member->type, wanted.type});
}

// Empty, or a remark that starts with a colon.
std::string Checker::whyNotAssignable(const Type* from, const Type* to) {
  const auto* interface = underlyingAs<InterfaceType>(to);
  if (const InterfaceMethod* missing = interface ? missingMethod(from, interface) : nullptr)
    return report_.format(": {0} does not implement {1} ({2})", {from, to, whyMissing(from, *missing)});
  if (isPointerToInterface(to)) return report_.format(": type {0} is pointer to interface, not interface", {to});
  const auto* source = underlyingAs<InterfaceType>(from);
  return source && implements(to, source) ? ": need type assertion" : "";
}

void Checker::assign(Operand& x, const Type* target, const char* context, const ast::Expr* subject) {
  if (!x.isValid() || x.type == target) return;
  auto refuse = [&](const Type* type, const std::string& cause) {
    error(x, "cannot use {0} as {1} value in {2}{3}", {x, type, report_.format(context, {subject}), cause});
    x.invalidate();
  };
  if (isUntyped(x.type)) {
    if (x.isNil() && !target) {
      error(x, "use of untyped nil in {0}", {report_.format(context, {subject})});
      return x.invalidate();
    }
    const Type* type = !x.isNil() && (!target || isInterface(target)) ? defaultType(x.type) : target;
    Misfit misfit = convertUntyped(x, type);
    if (misfit != Misfit::None)
      return refuse(type, misfit == Misfit::Truncated   ? " (truncated)"
                          : misfit == Misfit::Overflows ? " (overflows)"
                                                        : "");
  }
  if (target && !isAssignable(x.type, target)) refuse(target, whyNotAssignable(x.type, target));
}

}  // namespace gort::check
