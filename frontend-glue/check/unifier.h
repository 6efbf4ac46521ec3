// Type unification, as the specification's appendix defines it.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>

#include "check/type.h"

namespace gort::check {

class Unifier {
 public:
  enum class Match : uint8_t {
    Exact,
    Loose,       // at every level
    Assignable,  // loose at the top, exact below
  };

  // Before Go 1.21, an interface unifies only with one that has the same methods.
  explicit Unifier(bool usesMethods) : usesMethods_(usesMethods) {}

  // `known` may be null.
  void addUnknown(const Type* param, const Type* known);
  TypeList params() const { return params_; }
  // The position in params(), or -1.
  int indexOf(const Type* type) const;
  const Type*& solution(size_t index) { return solutions_[classes_[index]]; }

  bool unify(const Type* x, const Type* y, Match match);
  // Whether `type` has every method of `interface`, with a signature that unifies.
  bool unifyMethods(const Type* type, const InterfaceType* interface);

 private:
  bool unifyDistinct(const Type* x, const Type* y, Match match);
  bool join(size_t x, size_t y, Match match);
  bool solve(size_t index, const Type* type, Match match);
  bool unifyParts(const Type* x, const Type* y, Match match);
  bool unifyLists(TypeList x, TypeList y, Match match);

  llvm::SmallVector<const Type*, 4> params_;
  llvm::SmallVector<size_t, 4> classes_;  // parameters that must be equal share a solution
  llvm::SmallVector<const Type*, 4> solutions_;
  llvm::SmallDenseSet<std::pair<const Type*, const Type*>, 8> unified_;  // exactly; types share their parts
  bool usesMethods_;
  unsigned depth_ = 0;
};

}  // namespace gort::check
