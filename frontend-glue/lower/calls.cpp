// Calls of functions and methods, and conversions.
#include "lower/function.h"
#include "lower/intrinsics.h"

namespace gort::lower {
namespace {

// Such a function may be the only holder of a pointer that it receives as a uintptr.
bool keepsIntegersAlive(const check::Func& func) {
  const ast::FuncDecl& decl = *func.decl;
  return !decl.hasBody() || decl.directives.has("go:uintptrkeepalive") || decl.directives.has("go:uintptrescapes");
}

}  // namespace

Values FunctionLowering::callValues(ast::CallExpr* call) {
  if (call->fun->mode == check::Mode::Type) return {conversion(call)};
  if (const check::Builtin* called = check::calledBuiltin(call)) return builtin(called->id, call);
  return invoke(prepare(call));
}

Value FunctionLowering::conversion(ast::CallExpr* call) {
  const Type* target = typeOf(call);
  ast::Expr* source = call->args[0];
  // Under a type parameter, this is still an exact constant.
  if (source->value && source->value->isNumeric() && check::isNumeric(target) &&
      (check::isUntyped(source->type) || source->type == call->type || !check::isInteger(target)))
    return constant(*source->value, target);
  if (isSlice(target)) hoist(source);
  Value x = value(source);
  at(call->pos);
  return convert(x, target, call->escapes);
}

llvm::SmallVector<FunctionLowering::Argument, 4> FunctionLowering::arguments(ast::List<ast::Expr> exprs) {
  llvm::SmallVector<Argument, 4> list;
  for (ast::Expr* expr : exprs) {
    Values results = values(expr);
    if (!isa<check::TupleType>(expr->type)) results.truncate(1);
    for (Value& result : results) list.push_back({std::move(result), expr->boxEscapes});
  }
  return list;
}

Code FunctionLowering::staticFunction(ast::Ident* ident) {
  return unit.function(*cast<check::Func>(ident->object),
                       substitution_(ident->instance ? ident->instance->typeArgs : TypeList()));
}

FunctionLowering::Invocation FunctionLowering::prepare(ast::CallExpr* call) {
  hoist(call->fun);
  for (ast::Expr* arg : call->args) hoist(arg);

  Invocation invocation{call};
  ast::Expr* callee = ast::unparen(call->fun);
  ast::Ident* name = check::denotingIdent(callee);
  auto* selector = dyn_cast<ast::SelectorExpr>(callee);
  if (name && isa<check::Func>(name->object)) {
    invocation.func = cast<check::Func>(name->object);
    if (name->instance) invocation.typeArgs = substitution_(name->instance->typeArgs);
  } else if (selector && selector->selection && selector->selection->kind == check::Selection::Kind::MethodValue) {
    Operand target = operand(selector->x);
    at(selector->pos);
    Method method = selectMethod(target, selector->selection->id);
    invocation.method = method.member;
    invocation.args.push_back(method.receiver);
  } else if (auto* literal = dyn_cast<ast::FuncLit>(callee)) {
    invocation.literal = literal;
  } else {
    invocation.args.push_back(value(callee));
  }

  const auto* signature = underlyingAs<check::FuncType>(typeOf(callee));
  auto given = arguments(call->args);
  at(call->pos);
  bool packs = signature->variadic && !call->ellipsis;
  size_t fixed = signature->params.size() - (packs ? 1 : 0);
  for (size_t i = 0; i < fixed; ++i)
    invocation.args.push_back(assignable(given[i].value, signature->params[i], given[i].boxEscapes));
  if (packs) {
    invocation.args.push_back(
        pack(signature->params.back(), llvm::ArrayRef(given).drop_front(fixed), call->variadicEscapes));
  }

  const check::Func* func = invocation.method ? invocation.method->method : invocation.func;
  if (!func || !keepsIntegersAlive(*func)) return invocation;
  for (const Argument& argument : given) {
    if (argument.value.type != uintptrType()) continue;
    if (auto* converted = dyn_cast<llvm::PtrToIntInst>(argument.value.scalar())) {
      invocation.args.push_back({unsafePointerType(), {converted->getPointerOperand()}});
      ++invocation.keptAlive;
    }
  }
  return invocation;
}

Value FunctionLowering::pack(const Type* slice, llvm::ArrayRef<Argument> given, bool escapes) {
  if (given.empty()) return zero(slice);
  const Type* type = elementOf(slice);
  Place array = allocate(check::ArrayType::get(type, std::ssize(given)), escapes);
  for (auto [position, argument] : llvm::enumerate(given))
    store(element(array, unit.word(position)), assignable(argument.value, type, argument.boxEscapes));
  return {slice, {array.address, unit.word(given.size()), unit.word(given.size())}};
}

Values FunctionLowering::invoke(Invocation invocation) {
  Values& args = invocation.args;
  at(invocation.source->pos);
  const Values kept(args.end() - invocation.keptAlive, args.end());
  args.pop_back_n(kept.size());
  check::Func* func = invocation.func;
  Callee callee;
  if (invocation.method) {
    Method method{args[0], invocation.method};
    callee = calleeOf(method);
    args[0] = method.receiver;
  } else if (func) {
    const auto* signature = underlyingAs<check::FuncType>(typeOf(invocation.source->fun));
    if (std::optional<Values> results = emitIntrinsic(*this, *func, signature, args)) return *results;
    callee = {unit.function(*func, invocation.typeArgs).function, signature};
  } else if (invocation.literal) {
    Code code = closureCode(invocation.literal);
    callee = {code.function, code.signature, closureValue(invocation.literal).scalar()};
  } else {
    callee = calleeOf(args[0]);
    args.erase(args.begin());
  }

  Values results = call(callee, args);
  for (const Value& pointer : kept) keepAlive(pointer);
  return results;
}

}  // namespace gort::lower
