#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include "check/type.h"

namespace gort::check {

// Replaces type parameters by arguments, and remembers its results. An empty substitution changes nothing.
class Substitution {
 public:
  Substitution() = default;
  // Keeps both lists by reference. Those that objects, types and instances hold live as long as the process.
  Substitution(TypeList params, TypeList args) : params_(params), args_(args) {}

  const Type* operator()(const Type* type) { return type->hasTypeParams() ? apply(type) : type; }
  const FuncType* operator()(const FuncType* type) {
    return llvm::cast<FuncType>((*this)(static_cast<const Type*>(type)));
  }
  llvm::SmallVector<const Type*, 4> operator()(TypeList types);

 private:
  const Type* apply(const Type* type);
  const Type* rebuild(const Type* type);

  TypeList params_;
  TypeList args_;
  llvm::SmallDenseMap<const Type*, const Type*, 8> results_;
};

}  // namespace gort::check
