#include "check/substitute.h"

#include <llvm/ADT/STLExtras.h>

#include "check/type_set.h"

namespace gort::check {

using llvm::cast;

llvm::SmallVector<const Type*, 4> Substitution::operator()(TypeList types) {
  llvm::SmallVector<const Type*, 4> result;
  for (const Type* type : types) result.push_back((*this)(type));
  return result;
}

const Type* Substitution::apply(const Type* type) {
  if (llvm::isa<TypeParam>(type)) {
    const auto* found = llvm::find(params_, type);
    return found == params_.end() ? type : args_[found - params_.begin()];
  }
  if (const Type* known = results_.lookup(type)) return known;
  const Type* result = rebuild(type);
  return results_[type] = result;
}

const Type* Substitution::rebuild(const Type* type) {
  Substitution& map = *this;
  switch (type->kind()) {
    case Type::Kind::Basic:
    case Type::Kind::TypeParam: break;
    case Type::Kind::Pointer: return PointerType::get(map(cast<PointerType>(type)->elem));
    case Type::Kind::Slice: return SliceType::get(map(cast<SliceType>(type)->elem));
    case Type::Kind::Array: return ArrayType::get(map(cast<ArrayType>(type)->elem), cast<ArrayType>(type)->length);
    case Type::Kind::Map: return MapType::get(map(cast<MapType>(type)->key), map(cast<MapType>(type)->elem));
    case Type::Kind::Chan: return ChanType::get(map(cast<ChanType>(type)->elem), cast<ChanType>(type)->dir);
    case Type::Kind::Tuple: return TupleType::get(map(cast<TupleType>(type)->elems));
    case Type::Kind::Named:
      return NamedType::instantiate(cast<NamedType>(type)->origin, map(cast<NamedType>(type)->typeArgs));
    case Type::Kind::Func: {
      const auto* func = cast<FuncType>(type);
      return FuncType::get(map(func->params), map(func->results), func->variadic);
    }
    case Type::Kind::Struct: {
      llvm::SmallVector<Field, 8> fields(cast<StructType>(type)->fields);
      for (Field& field : fields) field.type = map(field.type);
      return StructType::get(fields);
    }
    case Type::Kind::Interface: {
      const auto* interface = cast<InterfaceType>(type);
      llvm::SmallVector<InterfaceMethod, 8> methods(interface->methods);
      for (InterfaceMethod& method : methods) method.type = map(method.type);
      TermList terms;
      for (Term term : interface->terms) addToUnion(terms, {map(term.type), term.tilde});
      return InterfaceType::get(methods, terms, interface->hasTerms, interface->comparable);
    }
  }
  return type;
}

}  // namespace gort::check
