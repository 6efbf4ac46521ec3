// Inference of type arguments, for a called function and for generic functions that are passed or assigned.
#include <llvm/ADT/Sequence.h>

#include "check/checker.h"
#include "check/substitute.h"
#include "check/unifier.h"

namespace gort::check {
namespace {

// A generic function over type parameters of its own. Solving for those keeps the unknowns apart from the parameters
// that the arguments of a recursive call mention, and from those of another use of the function in the same call.
struct Renamed {
  TypeList params;
  const FuncType* type;
};

Renamed renamedCopy(const Func* func, size_t occurrence) {
  static auto* copies = new llvm::DenseMap<std::pair<const Func*, size_t>, Renamed>;
  if (auto known = copies->find({func, occurrence}); known != copies->end()) return known->second;
  TypeList originals = func->typeParams();
  llvm::SmallVector<const Type*, 4> params;
  for (const Type* original : originals)
    params.push_back(make<TypeParam>(cast<TypeParam>(original)->object, params.size()));
  Substitution rename(originals, params);
  for (auto [param, original] : llvm::zip(params, originals))
    cast<TypeParam>(param)->resolvedBound = rename(cast<TypeParam>(original)->bound());
  return (*copies)[{func, occurrence}] = {persist(params), rename(func->funcType())};
}

}  // namespace

class Checker::Inference {
 public:
  Inference(Checker& checker, Place place, const ast::Expr* callee)
      : checker_(checker), place_(place), callee_(callee), unifier_(checker.allowsVersion(21)) {}

  // Makes the missing type arguments of `x` unknowns, and restates its type in terms of them.
  void addFunction(Operand& x) {
    size_t occurrence = llvm::count_if(functions_, [&](const Operand* other) { return other->generic == x.generic; });
    Renamed renamed = renamedCopy(cast<Func>(x.generic), occurrence);
    for (size_t i = 0; i < renamed.params.size(); ++i)
      unifier_.addUnknown(renamed.params[i], i < x.typeArgs.size() ? x.typeArgs[i] : nullptr);
    x.type = Substitution(renamed.params.take_front(x.typeArgs.size()), x.typeArgs)(renamed.type);
    functions_.push_back(&x);
  }

  // `arg` must be assignable to `param`.
  bool addArgument(const Type* param, const Operand& arg) {
    if (!mentionsUnknown(param) && !arg.generic) return true;
    if (isUntyped(arg.type)) {
      if (int index = unifier_.indexOf(param); index >= 0 && !arg.isNil()) untyped_.emplace_back(index, &arg);
      return true;
    }
    if (unifier_.unify(param, arg.type, Unifier::Match::Assignable)) return true;
    int index = unifier_.indexOf(param);
    if (index < 0) return fail(arg, "type {0} of {1} does not match {2}", {arg.type, arg.expr, param});
    return fail(arg, "type {0} of {1} does not match inferred type {2} for {3}",
                {arg.type, arg.expr, unifier_.solution(index), param});
  }

  // Instantiates every function, or reports why it cannot.
  bool finish() {
    if (!applyConstraints() || !applyUntypedArguments()) return false;
    std::optional<TypeList> solutions = simplify();
    if (!solutions) return false;
    for (Operand* x : functions_) {
      size_t count = cast<Func>(x->generic)->typeParams().size();
      checker_.instantiateFunc(*x, solutions->take_front(count), x->expr == callee_ ? place_ : Place(*x));
      solutions = solutions->drop_front(count);
    }
    return true;
  }

 private:
  bool fail(Place place, const char* format, Parts parts) {
    std::string context = callee_ ? checker_.report_.format("in call to {0}, ", {callee_}) : "";
    if (llvm::none_of(parts, [](const MessagePart& part) { return part.stemsFromError(); }))
      checker_.error(place, "{0}{1}", {context, checker_.report_.format(format, parts)});
    return false;
  }

  bool mentionsUnknown(const Type* type) const {
    bool found = false;
    forEachTypeParam(type, [&](const TypeParam* param) { found |= unifier_.indexOf(param) >= 0; });
    return found;
  }

  size_t countUnsolved() {
    return llvm::count_if(llvm::seq(unifier_.params().size()), [&](size_t i) { return !unifier_.solution(i); });
  }

  bool applyConstraints() {
    for (size_t before = SIZE_MAX, unsolved = countUnsolved(); unsolved < before;
         before = std::exchange(unsolved, countUnsolved()))
      for (size_t i = 0; i < unifier_.params().size(); ++i)
        if (!applyConstraint(i)) return false;
    return true;
  }

  bool applyConstraint(size_t index) {
    const auto* param = cast<TypeParam>(unifier_.params()[index]);
    const InterfaceType* constraint = param->constraint();
    const Type* known = unifier_.solution(index);
    bool isSingle = constraint->terms.size() == 1;
    if (!known) {
      if (isSingle && !constraint->terms[0].tilde) unifier_.solution(index) = constraint->terms[0].type;
      return true;
    }
    const Type* core = isSingle ? constraint->terms[0].type : coreType(param);
    if (core && !unifier_.unify(known, core, Unifier::Match::Loose))
      return fail(place_, "{0} (type {1}) does not satisfy {2}", {param, known, param->bound()});
    // The methods of a type that is known only in part are checked once it is complete.
    if (unifier_.unifyMethods(known, constraint) || mentionsUnknown(known)) return true;
    const InterfaceMethod* missing = missingMethod(known, constraint);
    if (mayHideMethod(known, *missing)) return false;
    return fail(place_, "{0} (type {1}) does not satisfy {2} ({3})",
                {param, known, param->bound(), checker_.whyMissing(known, *missing)});
  }

  bool applyUntypedArguments() {
    llvm::SmallVector<const Type*, 4> largest(unifier_.params().size());
    for (auto [index, arg] : untyped_) {
      if (unifier_.solution(index)) continue;
      const Type* larger = largest[index] ? largerUntyped(largest[index], arg->type) : arg->type;
      if (!larger)
        return fail(*arg, "mismatched types {0} and {1} (cannot infer {2})",
                    {largest[index], arg->type, unifier_.params()[index]});
      largest[index] = larger;
    }
    for (size_t i = 0; i < largest.size(); ++i)
      if (largest[i]) unifier_.solution(i) = defaultType(largest[i]);
    return true;
  }

  // Substitutes complete solutions into the others until all are complete.
  std::optional<TypeList> simplify() {
    TypeList params = unifier_.params();
    llvm::SmallVector<const Type*, 4> complete(params);
    for (bool progress = true; std::exchange(progress, false);) {
      for (size_t i = 0; i < params.size(); ++i) {
        if (complete[i] != params[i] || !unifier_.solution(i)) continue;
        const Type* solution = Substitution(params, complete)(unifier_.solution(i));
        if (mentionsUnknown(solution)) continue;
        complete[i] = solution;
        progress = true;
      }
    }
    for (size_t i = 0; i < params.size(); ++i) {
      if (complete[i] != params[i]) continue;
      fail(place_, "cannot infer {0}", {params[i]});
      return std::nullopt;
    }
    return persist(complete);
  }

  Checker& checker_;
  Place place_;
  const ast::Expr* callee_;  // null outside a call
  Unifier unifier_;
  llvm::SmallVector<Operand*, 2> functions_;
  llvm::SmallVector<std::pair<size_t, const Operand*>, 4> untyped_;  // arguments for a bare unknown
};

bool Checker::inferCall(ast::CallExpr* call, Operand& callee, llvm::MutableArrayRef<Operand> args) {
  Inference inference(*this, call->pos, call->fun);
  if (callee.generic) {
    requireVersion(call->pos, 18, "implicit function instantiation");
    inference.addFunction(callee);
  }
  for (Operand& arg : args) {
    if (!arg.generic) continue;
    if (arg.typeArgs.empty()) requireVersion(arg, 21, "implicitly instantiated function as argument");
    inference.addFunction(arg);
  }
  const auto* type = coreAs<FuncType>(callee.type);
  for (size_t i = 0; i < args.size(); ++i)
    if (!inference.addArgument(parameterFor(call, type, i), args[i])) return false;
  return inference.finish();
}

void Checker::inferFuncValue(Operand& x, const Type* target) {
  Inference inference(*this, x, nullptr);
  inference.addFunction(x);
  if (target) requireVersion(x, 21, "implicitly instantiated function in assignment");
  if ((target && !inference.addArgument(target, x)) || !inference.finish()) x.invalidate();
}

}  // namespace gort::check
