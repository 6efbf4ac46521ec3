// Checks a whole package, or one function of it.
#include "check/checker.h"
#include "check/cycles.h"
#include "check/layout.h"
#include "lex/literal.h"
#include "parse/parse.h"

namespace gort::check {
namespace {

// Runs the deferred checks from `first` on, and those that they defer.
void runDeferred(PackageState& state, size_t first) {
  for (size_t next = first; next < state.deferred.size(); ++next) {
    PackageState::Deferred deferred = std::move(state.deferred[next]);
    Checker checker(deferred.scope);
    deferred.run(checker);
  }
  state.deferred.resize(first);
}

void checkMethodNames(const TypeName* object, Reporter& report) {
  llvm::SmallDenseMap<Name, const Func*, 16> methods;
  for (const Func* method : object->methods) {
    auto [other, isNew] = methods.try_emplace(method->name, method);
    if (isNew) continue;
    report.error(method, "method {0}.{1} already declared", {object->name, method->name})
        .note(other->second, "other declaration of " + method->name.str());
  }
  const auto* record = underlyingAs<StructType>(object->type());
  for (const Field& field : record ? record->fields : llvm::ArrayRef<Field>())
    if (const Func* method = methods.lookup(field.id.name); method && method->id() == field.id)
      report.error(method, "field and method with the same name {0}", {method->name});
}

void checkDeclaration(Object* object, Reporter& report) {
  const Type* type = object->type();
  if (auto* typeName = dyn_cast<TypeName>(object)) {
    for (const Type* param : typeName->typeParams) cast<TypeParam>(param)->bound();
    if (!typeName->isAlias()) isFinite(cast<NamedType>(type));
    checkMethodNames(typeName, report);
  } else if (auto* var = dyn_cast<Var>(object)) {
    if (var->spec->typeExpr) Checker(var->fileScope, var).checkInitializer(var);
    // The small code model reaches no further.
    constexpr uint64_t kMaxSymbolSize = 2'000'000'000;
    if (uint64_t size = sizeOf(type); size > kMaxSymbolSize && size < kMaxTypeSize && !var->name.isBlank())
      report.limitError(var, "{0}: symbol too large ({1} bytes > {2} bytes)", {var->name, size, kMaxSymbolSize});
  }
}

void checkDirectives(const Func* func, PackageState& state) {
  if (state.options.isStandard) return;
  for (const ast::Directive& directive : func->decl->directives) {
    llvm::StringRef name = directive.name;
    if (name == "go:systemstack" || name.ends_with("writebarrier") || name.ends_with("writebarrierrec"))
      state.report.error(directive.pos, "//{0} only allowed in runtime", {name});
    else if (name == "go:uintptrkeepalive")
      state.report.error(directive.pos, "//{0} only allowed in the standard library", {name});
    else if (name.starts_with("go:cgo_") && name != "go:cgo_import_dynamic" && name != "go:cgo_unsafe_args")
      state.report.error(directive.pos, "//{0} only allowed in cgo-generated code", {name});
  }
}

// Arguments and results always lie on a goroutine's stack.
void checkFrameSize(const Func* func, Reporter& report) {
  if (func->isGeneric()) return;
  uint64_t size = func->isMethod() ? sizeOf(func->receiverType()) : 0;
  bool typesFit = size < kMaxTypeSize;
  forEachPart(func->type(), [&](const Type* part) {
    size += sizeOf(part);
    typesFit &= sizeOf(part) < kMaxTypeSize;
  });
  if (size >= kMaxFrameSize && typesFit)
    report.limitError(func, "stack frame too large (>1GB): {0} MB args", {size >> 20});
}

void checkMissingBody(const Func* func, PackageState& state) {
  if (func->name == "init" && !func->isMethod())
    state.report.error(func, "func init must have a body");
  else if (!func->decl->typeParams.empty() && !state.options.allowMissingBodies)
    state.report.error(func, "generic function is missing function body");
  else if (!state.options.allowMissingBodies && !func->linkname && !func->name.isBlank())
    state.report.limitError(func, "missing function body");
}

void checkImportedNames(const FileScope& scope, Reporter& report) {
  for (auto [name, imported] : scope.names) {
    const Object* global = scope.package->lookup(name);
    if (!global) continue;
    const Package* from = isa<PkgName>(imported) ? cast<PkgName>(imported)->imported : imported->package;
    report.error(global, "{0} already declared through import of package {1}", {name, from ? from->name : name})
        .note(imported, "other declaration of " + name.str());
  }
}

void checkImportsAreUsed(const FileScope& scope, Reporter& report) {
  for (const PkgName* import : scope.imports) {
    if (import->used) continue;
    llvm::StringRef path = import->spec->path;
    if (import->name == "." || import->name == path.substr(path.rfind('/') + 1))
      report.error(import, "{0} imported and not used", {quote(path)});
    else
      report.error(import, "{0} imported as {1} and not used", {quote(path), import->name});
  }
}

void checkLinknames(const FileScope& scope, Reporter& report) {
  for (const ast::Linkname& linkname : scope.file->linknames) {
    const Object* object = scope.package->lookup(linkname.local);
    const auto* func = dyn_cast_or_null<Func>(object);
    const auto* var = dyn_cast_or_null<Var>(object);
    if (linkname.target.contains('[') && linkname.target.contains(']'))
      report.limitError(linkname.pos, "//go:linkname reference of an instantiation is not allowed");
    else if (!func && !var && (scope.file->goMinorVersion == 0 || scope.file->goMinorVersion >= 18))
      report.limitError(linkname.pos, "//go:linkname must refer to declared function or variable");
    else if ((func && func->linkname != &linkname) || (var && var->linkname != &linkname))
      report.limitError(linkname.pos, "duplicate //go:linkname for {0}", {linkname.local});
  }
}

void checkPackageClause(const Package& package, Reporter& report) {
  for (const ast::File* file : package.files) {
    const ast::Ident* name = file->packageName;
    if (name->name.isBlank()) report.error(name, "invalid package name _");
    if (name->name != package.name) report.error(name, "package {0}; expected package {1}", {name->name, package.name});
  }
}

// Returns whether it could be parsed.
bool parseAndCheckBody(Func& func) {
  PackageState& state = *func.package->state;
  if (std::exchange(func.bodyChecked, true) || !func.decl->hasBody()) return true;
  if (!parseBody(*func.decl, state.report.diags)) {
    ++state.report.errorCount;
    return false;
  }
  size_t first = state.deferred.size();
  Checker(func.fileScope, &func).checkFuncBody(&func);
  runDeferred(state, first);
  return true;
}

}  // namespace

bool checkBody(Func& func) {
  Reporter& report = func.package->state->report;
  size_t before = report.errorCount;
  parseAndCheckBody(func);
  return report.errorCount == before;
}

bool Package::checkAll() {
  if (!state) return true;
  Reporter& report = state->report;
  if (std::exchange(state->checkedAll, true)) return report.errorCount == 0;

  checkPackageClause(*this, report);
  for (FileScope* scope : state->fileScopes) {
    checkImportedNames(*scope, report);
    checkLinknames(*scope, report);
    for (const ast::Decl* decl : scope->file->decls)
      if (const auto* group = dyn_cast<ast::GenDecl>(decl)) Checker(scope).checkValueCounts(group);
  }
  // A type that contains itself is found first, so that its uses stay silent.
  for (Object* object : objects)
    if (isa<TypeName>(object)) checkDeclaration(object, report);
  for (Object* object : objects)
    if (!isa<TypeName>(object)) checkDeclaration(object, report);
  runDeferred(*state, 0);

  bool parsedAll = true;
  for (Object* object : objects) {
    auto* func = dyn_cast<Func>(object);
    if (!func) continue;
    checkDirectives(func, *state);
    if (!func->decl->hasBody()) checkMissingBody(func, *state);
    if (func->decl->hasBody() && !func->name.isBlank()) checkFrameSize(func, report);
    parsedAll &= parseAndCheckBody(*func);
  }
  orderInitializers(*this);
  if (parsedAll && !state->options.allowUnusedImports)
    for (const FileScope* scope : state->fileScopes) checkImportsAreUsed(*scope, report);
  if (report.errorCount == 0) checkInstantiationCycles(*this);
  report.flushLimitErrors();
  return report.errorCount == 0;
}

}  // namespace gort::check
