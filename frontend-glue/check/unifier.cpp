#include "check/unifier.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "check/lookup.h"
#include "check/predicates.h"

namespace gort::check {

using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;

void Unifier::addUnknown(const Type* param, const Type* known) {
  classes_.push_back(params_.size());
  params_.push_back(param);
  solutions_.push_back(known);
}

int Unifier::indexOf(const Type* type) const {
  const auto* found = isa<TypeParam>(type) ? llvm::find(params_, type) : params_.end();
  return found == params_.end() ? -1 : int(found - params_.begin());
}

bool Unifier::unify(const Type* x, const Type* y, Match match) {
  // Constraints that mention each other can be expanded without end.
  constexpr unsigned kMaxDepth = 200;
  llvm::SaveAndRestore depth(depth_, depth_ + 1);
  if (x == y || (match == Match::Exact && unified_.contains({x, y}))) return true;
  if (depth_ > kMaxDepth || !unifyDistinct(x, y, match)) return false;
  if (match == Match::Exact) unified_.insert({x, y});
  return true;
}

bool Unifier::unifyDistinct(const Type* x, const Type* y, Match match) {
  int xIndex = indexOf(x);
  int yIndex = indexOf(y);
  if (xIndex >= 0 && yIndex >= 0) return join(xIndex, yIndex, match);
  if (xIndex >= 0) return solve(xIndex, y, match);
  if (yIndex >= 0) return solve(yIndex, x, match);

  if (match != Match::Exact) {
    if (isa<NamedType>(x)) std::swap(x, y);
    if (isa<NamedType>(y) && !isa<NamedType, TypeParam>(x) && !(usesMethods_ && isInterface(x))) y = underlying(y);
    if (x == y) return true;
    const auto* xInterface = underlyingAs<InterfaceType>(x);
    const auto* yInterface = underlyingAs<InterfaceType>(y);
    if (usesMethods_ && xInterface && yInterface) {
      if (xInterface->comparable != yInterface->comparable || xInterface->terms != yInterface->terms) return false;
      bool xIsSmaller = xInterface->methods.size() < yInterface->methods.size();
      return xIsSmaller ? unifyMethods(y, xInterface) : unifyMethods(x, yInterface);
    }
    if (usesMethods_ && (xInterface || yInterface))
      return xInterface ? unifyMethods(y, xInterface) : unifyMethods(x, yInterface);
  }

  // A type parameter of the enclosing function stands for its core type.
  if (isa<TypeParam>(y)) std::swap(x, y);
  if (isa<TypeParam>(x)) return coreType(x) && unify(coreType(x), y, Match::Assignable);
  return x->kind() == y->kind() && unifyParts(x, y, match);
}

bool Unifier::unifyMethods(const Type* type, const InterfaceType* interface) {
  return llvm::all_of(interface->methods, [&](const InterfaceMethod& wanted) {
    const Member* method = findMethod(type, wanted.id);
    return method && unify(wanted.type, method->type, Match::Exact);
  });
}

bool Unifier::join(size_t x, size_t y, Match match) {
  if (classes_[x] == classes_[y]) return true;
  if (solution(x) && solution(y)) return unify(solution(x), solution(y), match);
  if (!solution(x)) std::swap(x, y);
  llvm::replace(classes_, size_t(classes_[y]), size_t(classes_[x]));
  return true;
}

bool Unifier::solve(size_t index, const Type* type, Match match) {
  const Type* known = solution(index);
  if (!known) {
    solution(index) = type;
    return true;
  }
  if (!unify(known, type, match)) return false;
  // Which of two different interfaces, or of an interface and its implementation, is meant cannot be decided.
  const auto* knownInterface = underlyingAs<InterfaceType>(known);
  const auto* interface = underlyingAs<InterfaceType>(type);
  if (!knownInterface != !interface) return false;
  if (interface && isa<NamedType>(known) && isa<NamedType>(type)) return known == type;
  if (interface && interface->methods.size() != knownInterface->methods.size()) return false;
  // So that the order of the arguments does not matter, a defined type wins, and then a directed channel.
  const auto* chan = dyn_cast<ChanType>(type);
  if (match != Match::Exact && !isa<NamedType>(known) && (isa<NamedType>(type) || (chan && chan->dir != ChanDir::Both)))
    solution(index) = type;
  return true;
}

bool Unifier::unifyLists(TypeList x, TypeList y, Match match) {
  return llvm::equal(x, y, [&](const Type* a, const Type* b) { return unify(a, b, match); });
}

bool Unifier::unifyParts(const Type* x, const Type* y, Match match) {
  Match inner = match == Match::Assignable ? Match::Exact : match;
  auto elems = [&](const auto* a) { return unify(a->elem, static_cast<decltype(a)>(y)->elem, inner); };
  switch (x->kind()) {
    case Type::Kind::Pointer: return elems(cast<PointerType>(x));
    case Type::Kind::Slice: return elems(cast<SliceType>(x));
    case Type::Kind::Array:
      return cast<ArrayType>(x)->length == cast<ArrayType>(y)->length && elems(cast<ArrayType>(x));
    case Type::Kind::Map: return unify(cast<MapType>(x)->key, cast<MapType>(y)->key, inner) && elems(cast<MapType>(x));
    case Type::Kind::Chan:
      return (match != Match::Exact || cast<ChanType>(x)->dir == cast<ChanType>(y)->dir) && elems(cast<ChanType>(x));
    case Type::Kind::Struct:
      return llvm::equal(cast<StructType>(x)->fields, cast<StructType>(y)->fields, [&](const Field& a, const Field& b) {
        return a.id == b.id && a.embedded == b.embedded && a.tag == b.tag && unify(a.type, b.type, inner);
      });
    case Type::Kind::Func: {
      const auto* a = cast<FuncType>(x);
      const auto* b = cast<FuncType>(y);
      return a->variadic == b->variadic && unifyLists(a->params, b->params, inner) &&
             unifyLists(a->results, b->results, inner);
    }
    case Type::Kind::Interface:
      return cast<InterfaceType>(x)->methods.size() == cast<InterfaceType>(y)->methods.size() &&
             unifyMethods(x, cast<InterfaceType>(y));
    case Type::Kind::Named:
      return cast<NamedType>(x)->origin == cast<NamedType>(y)->origin &&
             unifyLists(cast<NamedType>(x)->typeArgs, cast<NamedType>(y)->typeArgs, match);
    default: return false;
  }
}

}  // namespace gort::check
