#include "check/type_set.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace gort::check {

using llvm::cast;
using llvm::dyn_cast;

bool covers(Term outer, Term inner) {
  if (outer.tilde) return outer.type == underlying(inner.type);
  return !inner.tilde && outer.type == inner.type;
}

bool covers(llvm::ArrayRef<Term> outer, Term inner) {
  return llvm::any_of(outer, [&](Term term) { return covers(term, inner); });
}

void addToUnion(TermList& terms, Term term) {
  if (covers(terms, term)) return;
  llvm::erase_if(terms, [&](Term known) { return covers(term, known); });
  terms.push_back(term);
}

// Two terms are disjoint unless one covers the other.
TermList intersect(llvm::ArrayRef<Term> a, llvm::ArrayRef<Term> b) {
  TermList result;
  for (Term term : a)
    if (covers(b, term)) addToUnion(result, term);
  for (Term term : b)
    if (covers(a, term)) addToUnion(result, term);
  return result;
}

bool allTypes(const Type* type, llvm::function_ref<bool(const Type*)> test) {
  const auto* param = dyn_cast<TypeParam>(type);
  if (!param) return test(type);
  llvm::ArrayRef<Term> terms = param->constraint()->terms;
  return !terms.empty() && llvm::all_of(terms, [&](Term term) { return test(term.type); });
}

bool allUnderlying(const Type* type, llvm::function_ref<bool(const Type*)> test) {
  return allTypes(type, [&](const Type* each) { return test(underlying(each)); });
}

void forEachPart(const Type* type, llvm::function_ref<void(const Type*)> visit) {
  switch (type->kind()) {
    case Type::Kind::Basic:
    case Type::Kind::TypeParam: return;
    case Type::Kind::Pointer: return visit(cast<PointerType>(type)->elem);
    case Type::Kind::Slice: return visit(cast<SliceType>(type)->elem);
    case Type::Kind::Array: return visit(cast<ArrayType>(type)->elem);
    case Type::Kind::Chan: return visit(cast<ChanType>(type)->elem);
    case Type::Kind::Map: visit(cast<MapType>(type)->key); return visit(cast<MapType>(type)->elem);
    case Type::Kind::Struct:
      for (const Field& field : cast<StructType>(type)->fields) visit(field.type);
      return;
    case Type::Kind::Tuple: llvm::for_each(cast<TupleType>(type)->elems, visit); return;
    case Type::Kind::Func:
      llvm::for_each(cast<FuncType>(type)->params, visit);
      llvm::for_each(cast<FuncType>(type)->results, visit);
      return;
    case Type::Kind::Interface:
      for (const InterfaceMethod& method : cast<InterfaceType>(type)->methods) visit(method.type);
      for (Term term : cast<InterfaceType>(type)->terms) visit(term.type);
      return;
    case Type::Kind::Named: llvm::for_each(cast<NamedType>(type)->typeArgs, visit); return;
  }
}

void forEachTypeParam(const Type* type, llvm::function_ref<void(const TypeParam*)> visit) {
  llvm::SmallPtrSet<const Type*, 8> seen;
  llvm::SmallVector<const Type*, 8> pending;
  auto add = [&](const Type* part) {
    if (part->hasTypeParams() && seen.insert(part).second) pending.push_back(part);
  };
  for (add(type); !pending.empty();) {
    const Type* next = pending.pop_back_val();
    if (const auto* param = dyn_cast<TypeParam>(next)) visit(param);
    forEachPart(next, add);
  }
}

}  // namespace gort::check
