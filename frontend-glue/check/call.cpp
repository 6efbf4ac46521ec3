// Calls of functions.
#include "check/checker.h"

namespace gort::check {

const Type* parameterFor(const ast::CallExpr* call, const FuncType* type, size_t index) {
  if (!type->variadic || call->ellipsis || index + 1 < type->params.size()) return type->params[index];
  return cast<SliceType>(type->params.back())->elem;
}

Operand Checker::call(ast::CallExpr* node) {
  Operand callee = anyExpr(node->fun);
  if (callee.mode == Mode::Builtin) return builtinCall(node, calledBuiltin(node));
  if (callee.mode == Mode::Type)
    requireInstantiated(callee);
  else
    requireSingle(callee);
  if (callee.mode == Mode::Type) return conversion(node, callee.type);
  const auto* type = coreAs<FuncType>(callee.type);
  if (!type) {
    use(node->args);
    return fail(callee, "invalid operation: cannot call non-function {0}", {callee});
  }

  sawCallOrReceive_ = true;
  Operands args = values(node->args, true);
  bool isComplete =
      llvm::all_of(args, [](const Operand& arg) { return arg.isValid(); }) && checkArgumentCount(node, type, args);
  if (isComplete && (callee.generic || llvm::any_of(args, [](const Operand& arg) { return arg.generic; }))) {
    isComplete = inferCall(node, callee, args);
    type = coreAs<FuncType>(callee.type);
  }
  if (isComplete) passArguments(node, type, args);
  if (callee.generic) return {};
  if (type->results.size() == 1) return valueOf(type->results[0]);
  return valueOf(TupleType::get(type->results), type->results.empty() ? Mode::NoValue : Mode::Value);
}

bool Checker::checkArgumentCount(ast::CallExpr* node, const FuncType* type, llvm::ArrayRef<Operand> args) {
  if (node->ellipsis && !type->variadic) {
    error(node, "cannot use ... in call to non-variadic {0}", {node->fun});
    return false;
  }
  if (node->ellipsis && args.size() > node->args.size()) {
    error(node, "cannot use ... with {0}-valued {1}", {args.size(), node->args[0]});
    return false;
  }
  size_t wanted = type->params.size();
  if (type->variadic && !node->ellipsis ? args.size() + 1 >= wanted : args.size() == wanted) return true;
  Place place = args.size() > wanted ? args[wanted] : args.empty() ? Place(node) : args.back();
  error(place, "{0} arguments in call to {1}: {2}",
        {args.size() > wanted ? "too many" : "not enough", node->fun, haveAndWant(args, type->params, type->variadic)});
  return false;
}

void Checker::passArguments(ast::CallExpr* node, const FuncType* type, llvm::MutableArrayRef<Operand> args) {
  for (size_t i = 0; i < args.size(); ++i) assign(args[i], parameterFor(node, type, i), "argument to {0}", node->fun);
}

std::string Checker::haveAndWant(llvm::ArrayRef<Operand> have, TypeList want, bool variadic) {
  std::string text = "have (";
  for (const Operand& x : have) {
    if (&x != have.begin()) text += ", ";
    text += x.isNil()                                ? "nil"
            : isUntyped(x.type) && isNumeric(x.type) ? "number"
                                                     : toString(defaultType(x.type), package_);
  }
  llvm::StringRef keyword = "func";
  return text + "), want " + toString(FuncType::get(want, {}, variadic), package_).substr(keyword.size());
}

}  // namespace gort::check
