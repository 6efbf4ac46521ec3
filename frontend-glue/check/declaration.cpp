// Declarations of constants, variables and types: at package level on demand, in functions where they stand.
#include "check/checker.h"
#include "check/cycles.h"
#include "check/substitute.h"
#include "check/type_limits.h"
#include "parse/parse.h"
#include "parse/walk.h"

namespace gort::check {
namespace {

// Numbers local types in source order, as gc does. That takes every body, whichever of them are checked.
uint32_t localTypeNumber(Package& package, const ast::TypeSpec* wanted) {
  auto& numbers = package.state->localTypeNumbers;
  if (!numbers.empty()) return numbers.lookup(wanted);
  uint32_t count = 0;
  auto number = [&](ast::Node* node) {
    if (const auto* stmt = dyn_cast<ast::DeclStmt>(node))
      for (const ast::Spec* spec : stmt->decl->specs)
        if (const auto* type = dyn_cast<ast::TypeSpec>(spec); type && !type->isAlias) numbers[type] = ++count;
    return true;
  };
  for (const ast::File* file : package.files) {
    for (ast::Decl* decl : file->decls) {
      if (auto* func = dyn_cast<ast::FuncDecl>(decl)) parseBody(*func, package.state->report.diags);
      ast::inspect(decl, number);
    }
  }
  return numbers.lookup(wanted);
}

}  // namespace

const Type* Object::resolve() const {
  auto* object = const_cast<Object*>(this);
  if (state == State::Resolving) {
    Resolution::reportCycleTo(this);
    return object->resolvedType = isa<Func>(this) ? FuncType::get({invalidType()}, {invalidType()}) : invalidType();
  }
  Checker(fileScope, isa<Var>(this) ? this : nullptr).resolve(object);
  return resolvedType;
}

const Type* NamedType::resolveUnderlying() const {
  if (origin != this) {
    const Type* instance = Substitution(origin->typeArgs, typeArgs)(origin->underlying());
    return resolvedUnderlying = limitInstance(instance, object, object->package->state->report);
  }
  if (object->state == Object::State::Resolving) {
    Resolution::reportCycleTo(object);
    return resolvedUnderlying = invalidType();
  }
  Checker(object->fileScope).resolveUnderlying(object);
  return resolvedUnderlying;
}

const Type* TypeParam::bound() const {
  if (TypeName* owner = object->owner) {
    for (const Type* param : owner->typeParams) cast<TypeParam>(param)->object->owner = nullptr;
    Checker(owner->fileScope).resolveConstraints(owner);
  }
  // It is still null only for an array length in the parameter list itself.
  return resolvedBound ? resolvedBound : anyType();
}

void forEachConstSpec(ast::GenDecl* decl, Package* package, llvm::function_ref<void(llvm::ArrayRef<Const*>)> visit) {
  ast::ValueSpec* repeated = nullptr;
  for (uint32_t iota = 0; iota < decl->specs.size(); ++iota) {
    auto* spec = cast<ast::ValueSpec>(decl->specs[iota]);
    if (!repeated || spec->typeExpr || !spec->values.empty()) repeated = spec;
    llvm::SmallVector<Const*, 4> constants;
    for (ast::Ident* name : spec->names) {
      auto* constant = newObject<Const>(name, package);
      constant->valueSpec = repeated;
      constant->index = constants.size();
      constant->iota = iota;
      constants.push_back(constant);
    }
    visit(constants);
  }
}

void Checker::resolve(Object* object) {
  Resolution resolution(object);
  llvm::SaveAndRestore place(report_.placeOfAll, Pos{});
  object->state = Object::State::Resolving;
  switch (object->kind()) {
    case Object::Kind::Const: resolveConst(cast<Const>(object)); break;
    case Object::Kind::Var: resolveVar(cast<Var>(object)); break;
    case Object::Kind::Func: resolveFunc(cast<Func>(object)); break;
    default: resolveTypeName(cast<TypeName>(object)); break;
  }
  object->state = Object::State::Resolved;
}

void Checker::resolveConst(Const* object) {
  const ast::ValueSpec* spec = object->valueSpec;
  llvm::SaveAndRestore iota(iota_, makeInt(object->iota));
  // An error in a repeated expression belongs to the constant that repeats it.
  bool repeats = object->index >= spec->names.size() || spec->names[object->index]->object != object;
  llvm::SaveAndRestore place(report_.placeOfAll, repeats ? object->pos : Pos{});

  const Type* type = spec->typeExpr ? typeExpr(spec->typeExpr) : nullptr;
  Operand x;
  if (type && !canBeConstant(type))
    error(spec->typeExpr, "invalid constant type {0}", {type});
  else if (object->index < spec->values.size())
    x = value(spec->values[object->index]);
  if (x.isValid() && !x.isConstant()) x = fail(x, "{0} is not constant", {x});
  if (type) assign(x, type, "constant declaration");
  object->resolvedType = x.type;
  object->resolvedValue = x.value;
}

void Checker::resolveVar(Var* var) {
  ast::Expr* written = var->spec->typeExpr;
  if (!written) return checkInitializer(var);
  const Type* type = written->mode == Mode::Type ? written->type : varType(written);
  if (!var->resolvedType) var->resolvedType = type;
}

void Checker::checkInitializer(Var* var) {
  const ast::ValueSpec* spec = var->spec;
  if (spec->names.size() == spec->values.size()) return initVars(var, spec->values[var->id], "variable declaration");
  auto* first = cast<Var>(spec->names[0]->object);
  if (var != first && !spec->typeExpr) first->type();
  if (var != first || spec->values.empty()) {
    if (!var->resolvedType) var->resolvedType = invalidType();
    return;
  }
  llvm::SmallVector<Var*, 4> vars;
  for (const ast::Ident* name : spec->names) vars.push_back(cast<Var>(name->object));
  if (spec->typeExpr)
    for (const Var* each : vars) each->type();
  initVars(vars, spec->values, "variable declaration");
}

// A defined type gets only its name and parameters here, so declarations may mention each other in any order.
void Checker::resolveTypeName(TypeName* object) {
  const ast::TypeSpec* spec = object->spec;
  if (object->isGeneric()) {
    requireVersion(spec->typeParams[0], spec->isAlias ? 23 : 18,
                   spec->isAlias ? "generic type alias" : "type parameter");
    object->typeParams = newTypeParams(spec->typeParams, object->isGlobal() ? object : nullptr);
  }
  if (!spec->isAlias) {
    llvm::SmallVector<const Type*, 4> params(outerTypeParams_);
    llvm::append_range(params, object->typeParams);
    object->outerTypeParams = outerTypeParams_.size();
    object->resolvedType = make<NamedType>(object, nullptr, persist(params));
    return;
  }
  requireVersion(object, 9, "type alias");
  LocalScope::Block block(locals_);
  bindTypeParams(spec->typeParams);
  const Type* type = typeExpr(spec->typeExpr);
  if (llvm::is_contained(object->typeParams, type)) {
    error(spec->typeExpr, "cannot use type parameter declared in alias declaration as RHS");
    type = invalidType();
  }
  if (!object->resolvedType) object->resolvedType = type;
}

void Checker::resolveUnderlying(TypeName* object) {
  Resolution resolution(object);
  llvm::SaveAndRestore place(report_.placeOfAll, Pos{});
  object->state = Object::State::Resolving;
  LocalScope::Block block(locals_);
  bindTypeParams(object->spec->typeParams);
  const Type* definition = underlying(typeExpr(object->spec->typeExpr));
  if (isa<TypeParam>(definition)) {
    error(object->spec->typeExpr, "cannot use a type parameter as RHS in type declaration");
    definition = invalidType();
  }
  const auto* named = cast<NamedType>(object->resolvedType);
  if (!named->resolvedUnderlying) named->resolvedUnderlying = definition;
  object->state = Object::State::Resolved;
}

void Checker::resolveConstraints(TypeName* object) {
  LocalScope::Block block(locals_);
  bindTypeParams(object->spec->typeParams);
  checkConstraints(object->spec->typeParams);
}

void Checker::checkValueCounts(const ast::GenDecl* decl) {
  if (decl->keyword != Token::Const) return;
  const ast::ValueSpec* repeated = nullptr;
  for (const ast::Spec* each : decl->specs) {
    const auto* spec = cast<ast::ValueSpec>(each);
    if (!repeated || spec->typeExpr || !spec->values.empty()) repeated = spec;
    size_t names = spec->names.size();
    size_t values = repeated->values.size();
    if (names > values) error(spec->names[values], "missing init expr for const declaration");
    if (names < values) error(spec == repeated ? Place(spec->values[names]) : spec->pos, "extra init expr");
  }
}

void Checker::declStmt(ast::GenDecl* decl) {
  if (decl->keyword == Token::Const) {
    checkValueCounts(decl);
    return forEachConstSpec(decl, package_, [&](llvm::ArrayRef<Const*> constants) {
      for (Const* constant : constants) resolveConst(constant);
      for (Const* constant : constants) declare(constant);
    });
  }
  for (ast::Spec* spec : decl->specs) {
    if (auto* type = dyn_cast<ast::TypeSpec>(spec))
      localType(type);
    else
      localVars(cast<ast::ValueSpec>(spec));
  }
}

void Checker::localVars(ast::ValueSpec* spec) {
  const Type* type = spec->typeExpr ? varType(spec->typeExpr) : nullptr;
  llvm::SmallVector<Var*, 4> vars;
  for (ast::Ident* name : spec->names) {
    Var* var = vars.emplace_back(newVar(name));
    var->resolvedType = type;
    var->used = type == invalidType();
  }
  if (!spec->values.empty()) initVars(vars, spec->values, "variable declaration");
  for (Var* var : vars) declare(var);
}

void Checker::localType(ast::TypeSpec* spec) {
  auto* object = newObject<TypeName>(spec->name, package_);
  object->spec = spec;
  declare(object);
  resolve(object);
  if (!spec->isAlias) {
    object->localIndex = localTypeNumber(*package_, spec);
    resolveUnderlying(object);
    isFinite(cast<NamedType>(object->type()));
  }
  resolveConstraints(object);
}

}  // namespace gort::check
