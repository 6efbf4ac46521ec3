#pragma once

#include "check/results.h"
#include "check/universe.h"

namespace gort::check {

// A checked expression, or one of the values of a call that has several.
struct Operand {
  Mode mode = Mode::Invalid;
  ast::Expr* expr = nullptr;
  const Type* type = invalidType();
  const Constant* value = nullptr;
  // The generic function or type that it names, until that is instantiated, and the type arguments given so far.
  Object* generic = nullptr;
  TypeList typeArgs;

  bool isValid() const { return mode != Mode::Invalid; }
  bool isConstant() const { return mode == Mode::Constant; }
  bool isNil() const { return mode == Mode::Nil; }

  void invalidate() { *this = {.expr = expr}; }
  void becomeValue() {
    mode = Mode::Value;
    value = nullptr;
  }
};

using Operands = llvm::SmallVector<Operand, 4>;

inline Operand valueOf(const Type* type, Mode mode = Mode::Value) { return {.mode = mode, .type = type}; }
inline Operand constantOf(const Type* type, const Constant* value) {
  return {.mode = Mode::Constant, .type = type, .value = value};
}

// Leaves the result in the tree.
inline void record(const Operand& x) {
  x.expr->mode = x.mode;
  x.expr->type = x.mode == Mode::Builtin ? nullptr : x.type;
  x.expr->value = x.value;
}

}  // namespace gort::check
