// What the checker leaves in the tree:
// - Every expression has a mode and its final type, and a constant one has its value; the operands of a constant
//   expression may stay untyped. An untyped boolean or shift has the type that its context gives it.
// - `nil` has Mode::Nil and the untyped nil type. An expression that yields a second, boolean value has a TupleType,
//   as have the parentheses around it. A call without results has the empty TupleType.
// - Conversions to the type of an assignment's target, interfaces included, are not marked.
// - A generic function's identifier holds all type arguments, and it and the index expression around it have the
//   instantiated type. The callee of a built-in function has Mode::Builtin and no type.
// - A key of a struct literal has no object: find the field by its name. A literal that stands for &T{...} by elision
//   has the pointer's type.
// - len, cap, Sizeof, Alignof and Offsetof have no value if they depend on a type parameter.
#pragma once

#include "check/constant.h"
#include "check/lookup.h"
#include "check/object.h"

namespace gort::check {

// What an expression denotes. CommaOk is a receive or a type assertion, whether or not its second value is used.
enum class Mode : uint8_t { Invalid, NoValue, Builtin, Type, Constant, Variable, MapIndex, Value, Nil, CommaOk };

struct Instance {
  TypeList typeArgs;
};

// The member that x.f denotes. A method of a type parameter must be looked up again in the type argument.
struct Selection : Member {
  enum class Kind : uint8_t { Field, MethodValue, MethodExpr };

  Kind kind;
};

// The identifier `x` of `x`, `pkg.x`, `x[...]` or `pkg.x[...]`, parentheses aside, where the brackets hold type
// arguments. Null for any other expression.
ast::Ident* denotingIdent(const ast::Expr* expr);

// The built-in function that `call` calls, or null.
const Builtin* calledBuiltin(const ast::CallExpr* call);

// The variables of a receiver, of parameters or of results, unnamed and blank ones too, once the body is checked.
llvm::SmallVector<Var*, 8> variablesOf(ast::List<ast::Field> fields);

}  // namespace gort::check
