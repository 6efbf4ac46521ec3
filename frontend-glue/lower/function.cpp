// A function's entry, its variables and its exits.
#include "lower/function.h"

#include "check/package.h"
#include "escape/escape.h"
#include "lower/intrinsics.h"

namespace gort::lower {
namespace {

void applyDirectives(const check::Func& func, llvm::Function& function) {
  const ast::Directives& directives = func.decl->directives;
  if (directives.has("go:noinline")) function.addFnAttr(llvm::Attribute::NoInline);
  if (directives.has("gort:inline")) function.addFnAttr(llvm::Attribute::AlwaysInline);
  if (directives.has("go:nosplit") && llvm::is_contained({"syscall", "os", "runtime"}, func.package->path))
    function.addFnAttr("gort-nopreempt");
}

// Reflect's two trampolines stand between a deferred call and its target, as a wrapper does.
bool isWrapper(const check::Func& func) {
  return func.decl->directives.has("gort:wrapper") ||
         (func.package->path == "reflect" && (func.name == "callReflect" || func.name == "callMethod"));
}

}  // namespace

void defineFunction(Unit& unit, check::Func& func, TypeList typeArgs, llvm::Function* function) {
  check::Substitution substitution(func.typeParams(), typeArgs);
  const check::FuncType* signature =
      substitution(func.isMethod() ? withReceiver(func.receiverType(), func.funcType()) : func.funcType());
  FunctionName name = functionName(func, typeArgs);
  applyDirectives(func, *function);
  if (!func.decl->hasBody()) {
    Emitter emit(unit, {function, signature}, name.display, func.pos, true);
    emit.returnValues(*emitIntrinsic(emit, func, signature, emit.parameters()));
    return;
  }
  escape::analyzeFunc(func);
  FunctionLowering lowering(unit, {function, signature}, name, func.pos, isWrapper(func), substitution);
  lowering.setFile(*func.decl->file);
  lowering.body(func.decl->receiver, *func.decl->funcType, *func.decl->body, func.decl->facts);
}

FunctionLowering::FunctionLowering(Unit& unit, Code code, FunctionName name, Pos pos, bool isWrapper,
                                   check::Substitution& substitution)
    : Emitter(unit, code, name.display, pos, isWrapper), name_(std::move(name)), substitution_(substitution) {}

FunctionLowering::FunctionLowering(FunctionLowering& parent, Code code, FunctionName name, Pos pos, bool isWrapper)
    : FunctionLowering(parent.unit, code, std::move(name), pos, isWrapper, parent.substitution_) {
  file_ = parent.file_;
  typeSafe = parent.typeSafe;
}

Code FunctionLowering::nestedFunction(const std::string& suffix, const check::FuncType* signature) {
  llvm::Function* nested = unit.createFunction(name_.symbol + suffix, signature);
  nested->setLinkage(llvm::GlobalValue::InternalLinkage);
  return {nested, signature};
}

void FunctionLowering::setFile(const ast::File& file) {
  file_ = &file;
  typeSafe = llvm::none_of(file.imports, [](const ast::ImportSpec* spec) { return spec->path == "unsafe"; });
}

void FunctionLowering::body(ast::Field* receiver, const ast::FuncType& type, ast::BlockStmt& body,
                            const ast::FuncFacts& facts) {
  if (facts.callsRecover || facts.hasDefer) function->addFnAttr(llvm::Attribute::NoInline);
  resultTypes_ = convention.signature->results;
  results_ = check::variablesOf(type.results);
  Values incoming = parameters();
  if (facts.hasDefer) {
    enterDeferFrame(body, facts);
  } else {
    for (const check::Var* result : results_)
      if (result->name) store(newVariable(*result), zero(concrete(result->type())));
  }

  auto params = check::variablesOf(type.params);
  if (receiver) params.insert(params.begin(), check::variablesOf(receiver)[0]);
  for (auto [var, value] : llvm::zip_equal(params, incoming)) {
    if (!var->name || var->name.isBlank()) continue;
    if (isFlat(value.type) || var->escapes) {
      declare(*var, value);
    } else {
      variables_[var] = {Place{value.type, value.parts[0], Place::Storage::Stack}};
      showToDebugger(*var, true);
    }
  }

  statements(body.stmts);
  at(body.rbrace);
  if (isReachable() && results_.empty()) leave(std::nullopt);
}

// The place that is returned is for the first store only.
Place FunctionLowering::newVariable(const check::Var& var) {
  const Type* type = concrete(var.type());
  Place place = var.escapes ? allocate(type, true) : local(type);
  variables_[&var] = {Place{type, place.address, var.escapes ? Place::Storage::Shared : Place::Storage::Stack}};
  showToDebugger(var, var.role == check::Var::Role::Param || var.role == check::Var::Role::Receiver);
  return place;
}

void FunctionLowering::declare(const check::Var& var, const Value& value) {
  bool needsMemory = var.modified || var.addressTaken || var.capturedByReference || unit.options.debugInfo;
  if (isFlat(value.type) && !needsMemory) {
    variables_[&var] = {std::nullopt, value};
  } else {
    store(newVariable(var), value);
  }
}

void FunctionLowering::leave(std::optional<Values> results) {
  bool observed = llvm::any_of(results_, [](const check::Var* result) {
    return result->name && (result->addressTaken || result->capturedByReference);
  });
  bool inReach = llvm::all_of(results_, [&](const check::Var* result) { return variables_.contains(result); });
  if (results && inReach && (observed || (defers_.frame && !rangeBody_))) {
    if (results->size() > 1)
      for (Value& result : *results) result = stabilize(result);
    for (auto [var, result] : llvm::zip_equal(results_, *results)) store(*variables_[var].place, result);
    results.reset();
  }
  if (rangeBody_) return leaveRangeBody({nullptr, results.has_value()}, results.value_or(Values()));

  if (defers_.frame) runDefers();
  if (!results) {
    results.emplace();
    for (const check::Var* var : results_) results->push_back(valueOf(variables_[var]));
  }
  returnValues(*results);
}

}  // namespace gort::lower
