#include "check/predicates.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>

#include "check/cycles.h"
#include "check/type_set.h"
#include "check/universe.h"

namespace gort::check {
namespace {

using llvm::cast;
using llvm::dyn_cast;

// A type that has been seen is comparable, or the search would have ended.
const Type* findIncomparable(const Type* type, bool strictly, llvm::SmallPtrSetImpl<const Type*>& seen) {
  if (llvm::isa<BasicType, PointerType, ChanType>(type) || !seen.insert(type).second) return nullptr;
  switch (type->kind()) {
    case Type::Kind::Named:
      return isFinite(cast<NamedType>(type)) ? findIncomparable(underlying(type), strictly, seen) : nullptr;
    case Type::Kind::Array: return findIncomparable(cast<ArrayType>(type)->elem, strictly, seen);
    case Type::Kind::Struct:
      for (const Field& field : cast<StructType>(type)->fields)
        if (const Type* part = findIncomparable(field.type, strictly, seen)) return part;
      return nullptr;
    case Type::Kind::Interface: return strictly && !cast<InterfaceType>(type)->comparable ? type : nullptr;
    case Type::Kind::TypeParam: {
      const auto* param = cast<TypeParam>(type);
      const InterfaceType* constraint = param->constraint();
      if (isInvalid(param->bound()) || (constraint->comparable && !hasNoTypes(constraint))) return nullptr;
      return allTypes(type, [&](const Type* term) { return !findIncomparable(term, true, seen); }) ? nullptr : type;
    }
    default: return type;
  }
}

// What tells two types of one kind apart, other than their parts and tags.
bool haveSameShape(const Type* a, const Type* b) {
  switch (a->kind()) {
    case Type::Kind::Basic:
    case Type::Kind::Named:
    case Type::Kind::TypeParam: return a == b;
    case Type::Kind::Array: return cast<ArrayType>(a)->length == cast<ArrayType>(b)->length;
    case Type::Kind::Chan: return cast<ChanType>(a)->dir == cast<ChanType>(b)->dir;
    case Type::Kind::Struct:
      return llvm::equal(cast<StructType>(a)->fields, cast<StructType>(b)->fields,
                         [](const Field& x, const Field& y) { return x.id == y.id && x.embedded == y.embedded; });
    case Type::Kind::Func:
      return cast<FuncType>(a)->variadic == cast<FuncType>(b)->variadic &&
             cast<FuncType>(a)->params.size() == cast<FuncType>(b)->params.size();
    case Type::Kind::Interface:
      return llvm::equal(cast<InterfaceType>(a)->methods, cast<InterfaceType>(b)->methods,
                         [](const InterfaceMethod& x, const InterfaceMethod& y) { return x.id == y.id; });
    default: return true;
  }
}

}  // namespace

const Type* defaultType(const Type* type) {
  const auto* basic = dyn_cast<BasicType>(type);
  switch (basic ? basic->basicKind : BasicKind::Invalid) {
    case BasicKind::UntypedBool: return BasicType::get(BasicKind::Bool);
    case BasicKind::UntypedInt: return BasicType::get(BasicKind::Int);
    case BasicKind::UntypedRune: return BasicType::get(BasicKind::Int32);
    case BasicKind::UntypedFloat: return BasicType::get(BasicKind::Float64);
    case BasicKind::UntypedComplex: return BasicType::get(BasicKind::Complex128);
    case BasicKind::UntypedString: return BasicType::get(BasicKind::String);
    default: return type;
  }
}

// Channels of one element type share the most restricted of their types.
const Type* coreType(const Type* type) {
  if (!llvm::isa<TypeParam>(type)) return underlying(type);
  const Type* core = nullptr;
  bool shared = allUnderlying(type, [&](const Type* next) {
    if (!core) core = next;
    if (core == next) return true;
    const auto* known = dyn_cast<ChanType>(core);
    const auto* chan = dyn_cast<ChanType>(next);
    if (!known || !chan || known->elem != chan->elem) return false;
    if (known->dir == ChanDir::Both) core = chan;
    return known->dir == ChanDir::Both || chan->dir == ChanDir::Both;
  });
  return shared ? core : nullptr;
}

const Type* incomparablePart(const Type* type, bool strictly) {
  static auto* comparable = new llvm::DenseSet<const Type*>;
  if (llvm::isa<BasicType, PointerType>(type) || (!strictly && comparable->contains(type))) return nullptr;
  llvm::SmallPtrSet<const Type*, 16> seen;
  const Type* part = findIncomparable(type, strictly, seen);
  if (!part) comparable->insert(type);
  return part;
}

bool isComparable(const Type* type) { return !incomparablePart(type); }
bool isStrictlyComparable(const Type* type) { return !incomparablePart(type, true); }

bool identicalIgnoringTags(const Type* a, const Type* b) {
  llvm::SmallVector<std::pair<const Type*, const Type*>, 8> pending{{a, b}};
  llvm::SmallDenseSet<std::pair<const Type*, const Type*>, 8> seen;
  while (!pending.empty()) {
    auto [x, y] = pending.pop_back_val();
    if (x == y) continue;
    if (x->kind() != y->kind() || !haveSameShape(x, y)) return false;
    if (!seen.insert({x, y}).second) continue;
    llvm::SmallVector<const Type*, 8> xParts;
    llvm::SmallVector<const Type*, 8> yParts;
    forEachPart(x, [&](const Type* part) { xParts.push_back(part); });
    forEachPart(y, [&](const Type* part) { yParts.push_back(part); });
    if (xParts.size() != yParts.size()) return false;
    for (size_t i = 0; i < xParts.size(); ++i) pending.emplace_back(xParts[i], yParts[i]);
  }
  return true;
}

}  // namespace gort::check
