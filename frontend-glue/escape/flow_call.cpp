// The flow of pointers through calls.
#include <llvm/Support/MathExtras.h>

#include "check/package.h"
#include "escape/flow.h"
#include "escape/type_facts.h"

namespace gort::escape {

using namespace ast;
using check::BuiltinId;

namespace {

bool isNamed(const check::Func* func, llvm::StringRef package, llvm::StringRef name) {
  return func && func->name == name && func->package->path == package;
}

// After how many dereferences a pointer escapes that is converted to uintptr in an argument of `func`.
std::optional<int> uintptrLeak(const check::Func* func) {
  if (!func) return std::nullopt;
  const Directives& directives = func->decl->directives;
  if (directives.has("go:uintptrescapes")) return 0;
  // While a system call blocks, another goroutine may have the stack. The runtime redirects the arguments themselves
  // to the saved copy, but cannot know of pointers in what they point to. A raw call keeps the stack.
  bool isSystemCall = directives.has("go:uintptrkeepalive") || !func->decl->hasBody();
  return isSystemCall && !func->name.text().starts_with_insensitive("raw") ? std::optional(1) : std::nullopt;
}

bool elementsMayHoldPointers(const check::Type* type) {
  auto* slice = coreAs<check::SliceType>(type);
  return !slice || mayHoldPointers(slice->elem);
}

}  // namespace

Leaks Callee::leaksOf(size_t argument) const {
  size_t param = firstParam + argument;
  return frame ? frame->params[param]->leaks : param < leaks.size() ? leaks[param] : Leaks::everything();
}

Callee FlowBuilder::calleeOf(check::Func* func) {
  Callee callee{.frame = batch_.frames.lookup(func), .func = func};
  if (!callee.frame && func->escapeSummary) callee.leaks = func->escapeSummary->params;
  return callee;
}

// Counts the receiver as a parameter. `receiverDerefs` leads to it from the selector's operand.
Callee FlowBuilder::resolveMethod(SelectorExpr* selector, int& receiverDerefs) {
  const check::Selection& selection = *selector->selection;
  receiverDerefs = derefsTo(selection, selector->x->type);
  if (selection.method) return calleeOf(selection.method);
  auto [member, dynamicType] = facts_.devirtualize(selector);
  if (!member) return {};
  receiverDerefs = (boxingOf(dynamicType) == Boxing::Boxed) + derefsTo(*member, dynamicType);
  return calleeOf(member->method);
}

// What a value of a function type is known to call.
Callee FlowBuilder::resolve(Expr* function) {
  function = facts_.staticValue(function, check::Type::Kind::Func);
  if (auto* literal = dyn_cast<FuncLit>(function)) return {.frame = frameOf(literal)};
  if (check::Var* var = localVariable(function))
    return {.isCallback =
                var->role == check::Var::Role::Param && !var->modified && facts_[var].location->frame == topFrame_};

  if (auto* method = dyn_cast<SelectorExpr>(function); method && method->selection) {
    const check::Selection& selection = *method->selection;
    if (selection.isField) return {};
    if (selection.kind == check::Selection::Kind::MethodExpr)
      return selection.method && derefsTo(selection, method->x->type) >= 0 ? calleeOf(selection.method) : Callee();
    int receiverDerefs;
    Callee callee = resolveMethod(method, receiverDerefs);
    callee.firstParam = 1;
    return callee;
  }

  if (auto* maker = dyn_cast<CallExpr>(function); maker && isEvaluated(maker->fun)) {
    // Only a function that is named is asked, so that a chain of calls is not followed once for each link.
    const check::Func* func = isa<CallExpr>(unparen(maker->fun)) ? nullptr : resolve(maker->fun).func;
    if (!func || !func->escapeSummary || batch_.frames.contains(func)) return {};
    return {.leaks = func->escapeSummary->returnedFunc};
  }

  Ident* name = check::denotingIdent(function);
  auto* func = name ? dyn_cast_or_null<check::Func>(name->object) : nullptr;
  return func ? calleeOf(func) : Callee();
}

Sink FlowBuilder::parameter(const Callee& callee, size_t argument, const CallSite& site) {
  if (callee.frame) {
    if (Location* passedOn = callee.frame->callbackArguments) graph_.flow(callbacksOf(site.call), passedOn);
    return tee({Sink{callee.frame->params[callee.firstParam + argument]}, site.keeper});
  }
  if (callee.isCallback) return tee({Sink{topFrame_->callbackArguments}, site.keeper});
  Leaks leaks = callee.leaksOf(argument);
  if (leaks.heap() == 0) return graph_.heap();
  llvm::SmallVector<Sink> sinks = {site.keeper};
  if (std::optional<int> derefs = leaks.heap()) sinks.push_back(graph_.heap().deref(*derefs));
  if (std::optional<int> derefs = leaks.callbacks()) sinks.push_back(callbacksOf(site.call).deref(*derefs));
  for (auto [index, result] : llvm::enumerate(site.results))
    if (std::optional<int> derefs = leaks.result(index)) sinks.push_back(result.deref(*derefs));
  return tee(sinks);
}

// Leads to every parameter of every function that `call` passes. What those return is lost from sight.
Sink FlowBuilder::callbacksOf(const CallExpr* call) {
  if (!call || llvm::any_of(call->args, [](const Expr* arg) { return isa<check::TupleType>(arg->type); }))
    return graph_.heap();
  llvm::SmallVector<Sink> sinks;
  for (Expr* argument : call->args) {
    auto* type = coreAs<check::FuncType>(argument->type);
    if (!type) continue;
    Callee callback = resolve(argument);
    llvm::SmallVector<Sink> results(type->results.size(), graph_.heap());
    for (size_t index = 0; index < type->params.size(); ++index) sinks.push_back(parameter(callback, index, {results}));
  }
  return tee(sinks);
}

void FlowBuilder::connectResults(const Callee& callee, llvm::ArrayRef<Sink> results) {
  if (!callee.frame) return;
  for (auto [sink, result] : llvm::zip(results, callee.frame->results)) graph_.flow(sink, result);
}

void FlowBuilder::receiver(SelectorExpr* selector, const CallSite& site) {
  int derefs;
  Callee callee = resolveMethod(selector, derefs);
  connectResults(callee, site.results);
  if (selector->selection->method) return expr(parameter(callee, 0, site).deref(derefs), selector->x);

  // What is kept is the interface, even if the method is known.
  Sink kept = site.keeper.deref(derefsTo(*selector->selection, selector->x->type));
  expr(tee({parameter(callee, 0, {site.results, {}, site.call}).deref(derefs), kept}), selector->x);
}

void FlowBuilder::call(llvm::ArrayRef<Sink> results, CallExpr* node, Sink keeper) {
  if (const check::Builtin* called = check::calledBuiltin(node))
    return builtin(results.empty() ? Sink() : results[0], node, called->id, keeper);

  Expr* function = unparen(node->fun);
  Callee callee = resolve(function);
  auto* method = dyn_cast<SelectorExpr>(function);
  if (method && method->selection && method->selection->kind == check::Selection::Kind::MethodValue) {
    receiver(method, {results, keeper, node});
  } else {
    expr(keeper, function);
    connectResults(callee, results);
  }

  if (auto* literal = dyn_cast<FuncLit>(function)) {
    frameOf(literal)->callersKnown = !keeper.destination;
  } else if (check::Var* var = localVariable(function); var && !var->modified && facts_[var].onlyCalled) {
    if (auto* held = dyn_cast_or_null<FuncLit>(unparen(facts_[var].initialValue))) frameOf(held)->callersKnown = true;
  }

  if (isNamed(callee.func, "runtime", "KeepAlive") && !isa<check::TupleType>(node->args[0]->type))
    return assign({keeper, check::anyType()}, node->args[0]);
  if (isNamed(callee.func, "internal/abi", "EscapeNonString"))
    return expr(mayHoldNonStringPointers(node->args[0]->type) ? graph_.heap() : keeper, node->args[0]);
  arguments(callee, {results, keeper, node}, node);
}

void FlowBuilder::arguments(const Callee& callee, const CallSite& site, CallExpr* node) {
  const check::FuncType* type = coreAs<check::FuncType>(node->fun->type);
  auto* tuple = node->args.size() == 1 ? dyn_cast<check::TupleType>(node->args[0]->type) : nullptr;
  size_t count = tuple ? tuple->elems.size() : node->args.size();

  llvm::SmallVector<Target> targets;
  for (auto [index, param] : llvm::enumerate(type->params))
    targets.push_back({mayHoldPointers(param) ? parameter(callee, index, site) : Sink(), param});
  if (type->variadic && !node->ellipsis) {
    Target slice = targets.pop_back_val();
    const check::Type* elem = cast<check::SliceType>(slice.type)->elem;
    if (size_t extra = count - targets.size()) {
      uint64_t size = llvm::SaturatingMultiply(extra, estimatedSize(elem));
      targets.resize(count, {allocate(slice.sink, node, size, SiteKind::Variadic), elem});
    }
  }

  std::optional<int> uintptrDerefs = uintptrLeak(callee.func);
  if (tuple || !uintptrDerefs) return assignAll(targets, node->args);
  for (auto [target, argument] : llvm::zip(targets, node->args)) {
    if (check::isBasic<check::BasicKind::Uintptr>(target.type))
      pointerArithmetic(tee({graph_.heap().deref(*uintptrDerefs), site.keeper}), argument);
    else
      assign(target, argument);
  }
}

void FlowBuilder::builtin(Sink result, CallExpr* node, BuiltinId id, Sink keeper) {
  List<Expr> args = node->args;
  // The arguments are the results of another call, which is too rare to be worth following.
  if (auto* tuple = args.size() == 1 ? dyn_cast<check::TupleType>(args[0]->type) : nullptr)
    return assignAll(llvm::SmallVector<Target>(tuple->elems.size(), {graph_.heap()}), args);

  switch (id) {
    case BuiltinId::Append: return append(result, node);
    case BuiltinId::Make: return make(result, node);
    case BuiltinId::Panic: return assign({graph_.heap(), check::anyType()}, args[0]);
    case BuiltinId::New: {
      const check::Type* type = cast<check::PointerType>(node->type)->elem;
      return expr(allocate(result, node, estimatedSize(type)), args[0]);
    }
    case BuiltinId::Copy:
      expr(keeper, args[0]);
      return expr(tee({keeper, elementsMayHoldPointers(args[0]->type) ? graph_.heap().deref() : Sink()}), args[1]);
    case BuiltinId::Delete: {
      auto* map = coreAs<check::MapType>(args[0]->type);
      expr(keeper, args[0]);
      return assign({keeper, map ? map->key : nullptr}, args[1]);
    }
    // A result that holds pointers is one of the arguments, or points into one.
    default:
      for (Expr* argument : args) expr(keeper.destination ? keeper : result, argument);
  }
}

void FlowBuilder::append(Sink result, CallExpr* node) {
  // A buffer on the stack serves one append in a call of the function, so loops do not matter to it.
  Location* buffer = graph_.addLocation(context_.frame, 1);
  graph_.flow(result.address(), buffer);
  sites_.push_back({node, SiteKind::Value, buffer});

  // The elements may be copied to the heap.
  Sink elements = elementsMayHoldPointers(node->type) ? graph_.heap() : Sink();
  expr(tee({result, elements.deref()}), node->args[0]);
  if (node->ellipsis) return expr(elements.deref(), node->args[1]);
  for (Expr* element : node->args.drop_front()) assign({elements, coreAs<check::SliceType>(node->type)->elem}, element);
}

// Stores into the result count as stores into the heap, so lowering may put it there if its size is not constant.
void FlowBuilder::make(Sink result, CallExpr* node) {
  for (Expr* argument : node->args) discard(argument);
  const check::Type* type = check::coreType(node->type);
  if (auto* slice = dyn_cast_or_null<check::SliceType>(type)) {
    const check::Constant* capacity = node->args.back()->value;
    allocate(result, node, capacity ? llvm::SaturatingMultiply(capacity->asUint64(), estimatedSize(slice->elem)) : 0);
  } else if (isa_and_nonnull<check::MapType>(type)) {
    allocate(result, node, 0);
  }
}

}  // namespace gort::escape
