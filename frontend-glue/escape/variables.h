// The first pass over a body: how its variables are used, what its closures capture, and which functions it names.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>

#include "check/results.h"

namespace gort::escape {

struct Location;

// From Go 1.22, each iteration of a loop has its own copy of the loop's variables.
inline bool hasPerIterationVariables(const ast::File& file) {
  return file.goMinorVersion == 0 || file.goMinorVersion >= 22;
}

struct LocalVariable {
  check::Var* var;
  uint32_t closureDepth;
  uint32_t loopDepth;
  ast::Expr* initialValue = nullptr;
  bool captured = false;
  bool onlyCalled = true;
  Location* location = nullptr;  // set by the second pass
};

// A method of a concrete type, found for a call through an interface.
struct Devirtualized {
  const check::Member* member = nullptr;
  const check::Type* dynamicType = nullptr;
};

// About one function declaration or initialiser, with its literals.
struct BodyFacts {
  LocalVariable& operator[](const check::Var* var) { return locals[var->escapeSlot]; }

  // The expression that `expr` always has the value of, looking through variables that are never modified and through
  // conversions, as long as their types are of the given kind.
  ast::Expr* staticValue(ast::Expr* expr, check::Type::Kind kind);
  Devirtualized devirtualize(const ast::SelectorExpr* selector);

  const ast::File* file = nullptr;
  std::vector<LocalVariable> locals;
  llvm::SmallSetVector<check::Func*, 8> callees;
  llvm::SmallDenseSet<const ast::Stmt*> loopingLabels;  // the targets of backward gotos
};

// Null unless `expr` names a variable that is not global.
check::Var* localVariable(const ast::Expr* expr);

// Whether `expr` has a value that is known only at run time.
inline bool isEvaluated(const ast::Expr* expr) {
  using enum check::Mode;
  return !expr->value && expr->mode != Type && expr->mode != Builtin && expr->mode != Nil;
}

// Whether constants alone give the condition this outcome, as in `race.Enabled && p != nil`.
bool isAlways(const ast::Expr* condition, bool outcome);

// These fill in Var's flags, each FuncFacts and the flags of defer statements. Whatever may escape is marked as if it
// did.
BodyFacts scanFunc(ast::FuncDecl& func);
BodyFacts scanInitializer(ast::Expr* value, const ast::File& file);

}  // namespace gort::escape
