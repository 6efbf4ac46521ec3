// Calls of the functions of package unsafe.
#include <llvm/ADT/SetVector.h>

#include "check/checker.h"
#include "check/cycles.h"
#include "check/layout.h"

namespace gort::check {
namespace {

bool hasVariableSize(const Type* type) {
  llvm::SmallSetVector<const Type*, 8> held;
  held.insert(type);
  for (size_t i = 0; i < held.size(); ++i) {
    if (isa<TypeParam>(held[i])) return true;
    if (!held[i]->hasTypeParams()) continue;
    if (const auto* named = dyn_cast<NamedType>(held[i]); named && isFinite(named)) held.insert(named->underlying());
    if (isa<ArrayType, StructType>(held[i])) forEachPart(held[i], [&](const Type* part) { held.insert(part); });
  }
  return false;
}

Operand byteCount(uint64_t count) { return constantOf(basic(BasicKind::Uintptr), makeInt(int64_t(count))); }

}  // namespace

Operand Checker::unsafeCall(ast::CallExpr* node, const Builtin* builtin, Operands& args) {
  if (builtin->id == BuiltinId::Offsetof) return offsetofCall(node->args[0]);
  Operand& x = args[0];
  const Type* bytePointer = PointerType::get(basic(BasicKind::Uint8));
  auto pass = [&](const Type* type) { assign(x, type, "argument to {0}", node->fun); };
  switch (builtin->id) {
    case BuiltinId::Add:
      pass(basic(BasicKind::UnsafePointer));
      requireUntypedFit(args[1], basic(BasicKind::Int));
      if (!args[1].isConstant() || args[1].value->sign() >= 0 || !isInteger(args[1].type))
        checkIndex(args[1], -1, "length");
      return valueOf(basic(BasicKind::UnsafePointer));
    case BuiltinId::Slice: {
      const auto* pointer = coreAs<PointerType>(x.type);
      if (!pointer) return fail(x, "invalid argument: {0} is not a pointer", {x});
      checkIndex(args[1], -1, "length");
      return valueOf(SliceType::get(pointer->elem));
    }
    case BuiltinId::SliceData: {
      const auto* slice = coreAs<SliceType>(x.type);
      return slice ? valueOf(PointerType::get(slice->elem)) : fail(x, "invalid argument: {0} is not a slice", {x});
    }
    case BuiltinId::String:
      pass(bytePointer);
      checkIndex(args[1], -1, "length");
      return valueOf(basic(BasicKind::String));
    case BuiltinId::StringData: pass(basic(BasicKind::String)); return valueOf(bytePointer);
    default: break;
  }
  pass(nullptr);
  if (!x.isValid()) return {};
  if (hasVariableSize(x.type)) return valueOf(basic(BasicKind::Uintptr));
  const TypeLayout& layout = layoutOf(x.type);
  if (underlying(x.type)->hasErrors()) return {};
  if (builtin->id == BuiltinId::Alignof) return byteCount(layout.align);
  return layout.size < kMaxTypeSize ? byteCount(layout.size) : fail(x, "{0} is too large", {x});
}

Operand Checker::offsetofCall(ast::Expr* arg) {
  Operand x = value(arg);
  if (!x.isValid()) return {};
  const auto* node = dyn_cast<ast::SelectorExpr>(ast::unparen(arg));
  if (!node || !node->selection) return fail(arg, "invalid argument: {0} is not a selector expression", {arg});
  if (!node->selection->isField) return fail(arg, "invalid argument: {0} is a method value", {arg});
  const auto* pointer = underlyingAs<PointerType>(node->x->type);
  const Type* base = pointer ? pointer->elem : node->x->type;
  if (lookupMember(base, node->selection->id).member->indirect)
    return fail(arg, "invalid argument: field {0} is embedded via a pointer in {1}", {node->sel, base});
  if (hasVariableSize(base)) return valueOf(basic(BasicKind::Uintptr));
  uint64_t offset = 0;
  for (uint32_t index : node->selection->path) {
    if (index >= layoutOf(base).offsets.size()) return {};  // the type contains itself
    offset += offsetOf(base, index);
    base = underlyingAs<StructType>(base)->fields[index].type;
  }
  return offset < kMaxTypeSize ? byteCount(offset) : fail(x, "{0} is too large", {x});
}

}  // namespace gort::check
