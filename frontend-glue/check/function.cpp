// Signatures, receivers, bodies and function literals.
#include "check/checker.h"

namespace gort::check {

void Checker::resolveFunc(Func* func) {
  ast::FuncDecl* decl = func->decl;
  if (decl->receiver) func->resolvedReceiver = receiverType(func);
  if (!decl->typeParams.empty()) {
    requireVersion(decl->typeParams[0], 18, "type parameter");
    func->resolvedTypeParams = newTypeParams(decl->typeParams, nullptr);
    bindTypeParams(decl->typeParams);
    checkConstraints(decl->typeParams);
  }
  const FuncType* type = signature(decl->funcType);
  func->resolvedType = type;
  if (decl->receiver || !(func->name == "init" || (func->name == "main" && package_->name == "main"))) return;
  if (!decl->typeParams.empty()) error(decl->typeParams[0], "func {0} must have no type parameters", {func->name});
  if (!type->params.empty() || !type->results.empty())
    error(func, "func {0} must have no arguments and no return values", {func->name});
}

const Type* Checker::receiverType(Func* func) {
  ast::Expr* written = func->decl->receiver->typeExpr;
  ast::Expr* base = ast::unparen(written);
  auto* star = dyn_cast<ast::StarExpr>(base);
  if (star) base = ast::unparen(star->x);
  const Type* type = nullptr;
  if (auto* index = dyn_cast<ast::IndexExpr>(base)) {
    type = genericReceiver(func, index);
    if (star) type = PointerType::get(type);
  } else {
    type = varType(written);
  }
  record({.mode = Mode::Type, .expr = written, .type = type});
  const auto* pointer = dyn_cast<PointerType>(type);
  later([=](Checker& checker) { checker.checkReceiverBase(func, base, pointer ? pointer->elem : type); });
  return type;
}

const Type* Checker::genericReceiver(Func* func, ast::IndexExpr* index) {
  Operand base = anyExpr(index->x);
  const auto* object = dyn_cast_or_null<TypeName>(base.generic);
  if (base.isValid() && !object)
    base = fail(base, "{0} is not a generic type", {base.expr});
  else if (object && object->isAlias())
    base = fail(base, "cannot define new methods on generic alias type {0}", {base.expr});
  else if (object && object->typeParams.size() != index->indices.size())
    base = fail(base, "receiver declares {0}, but receiver base type declares {1}",
                {countOf(index->indices.size(), "type parameter"), object->typeParams.size()});
  if (base.isValid()) func->resolvedTypeParams = object->typeParams;
  for (size_t i = 0; i < index->indices.size(); ++i) {
    auto* name = dyn_cast<ast::Ident>(index->indices[i]);
    if (!name) {
      error(index->indices[i], "receiver type parameter {0} must be an identifier", {index->indices[i]});
      continue;
    }
    auto* param = newObject<TypeName>(name, package_);
    param->resolvedType = base.isValid() ? object->typeParams[i] : invalidType();
    declare(param);
  }
  return base.type;
}

void Checker::checkReceiverBase(const Func* method, const ast::Expr* expr, const Type* base) {
  const auto* named = dyn_cast<NamedType>(base);
  if (!named && !isa<BasicType>(base))
    error(expr, "invalid receiver type {0}", {base});
  else if (!named || named->object->package != package_)
    error(expr, "cannot define new methods on non-local type {0}", {base});
  else if (named->origin != named || (!method->isAttached && !method->name.isBlank()))
    error(expr, "cannot define new methods on instantiated type {0}", {expr});
  else if (isa<PointerType, InterfaceType>(named->underlying()) || isUnsafePointer(named))
    error(expr, "invalid receiver type {0} (pointer or interface type)", {base});
}

const FuncType* Checker::signature(ast::FuncType* node) {
  llvm::SmallDenseMap<Name, Pos, 16> names;
  bool variadic = false;
  auto typesOf = [&](ast::List<ast::Field> fields, bool areParams) {
    llvm::SmallVector<const Type*, 8> types;
    for (const ast::Field* field : fields) {
      auto* dots = dyn_cast<ast::Ellipsis>(field->typeExpr);
      const Type* type = varType(dots && dots->elem ? dots->elem : field->typeExpr);
      if (dots && areParams && field == fields.back() && field->names.size() <= 1) {
        variadic = true;
        type = SliceType::get(type);
        record({.mode = Mode::Type, .expr = dots, .type = type});
      } else if (dots) {
        error(dots, areParams ? "can only use ... with final parameter" : "invalid use of ...");
      }
      types.append(std::max<size_t>(field->names.size(), 1), type);
      for (const ast::Ident* name : field->names)
        if (auto [other, isNew] = names.try_emplace(name->name, name->pos); !isNew && !name->name.isBlank())
          reportRedeclaration(report_, name, name->name, other->second);
    }
    return types;
  };
  auto params = typesOf(node->params, true);
  auto results = typesOf(node->results, false);
  const FuncType* type = FuncType::get(params, results, variadic);
  record({.mode = Mode::Type, .expr = node, .type = type});
  return type;
}

void Checker::declareVariables(ast::List<ast::Field> fields, TypeList types, Var::Role role) {
  const Type* const* type = types.begin();
  for (ast::Field* field : fields) {
    if (field->names.empty()) {
      auto* var = make<Var>(Name(), field->pos, package_);
      var->role = role;
      var->id = (*varCount_)++;
      var->resolvedType = *type++;
      field->object = var;
    }
    for (ast::Ident* name : field->names) {
      Var* var = newVar(name, role);
      name->type = var->resolvedType = *type++;
      declare(var);
    }
  }
}

void Checker::checkFuncBody(Func* func) {
  ast::FuncDecl* decl = func->decl;
  const FuncType* type = func->funcType();
  varCount_ = &func->varCount;
  outerTypeParams_ = func->typeParams();
  bindTypeParams(decl->typeParams);
  if (decl->receiver) {
    ast::Expr* base = ast::unparen(decl->receiver->typeExpr);
    if (auto* star = dyn_cast<ast::StarExpr>(base)) base = ast::unparen(star->x);
    if (auto* index = dyn_cast<ast::IndexExpr>(base))
      for (ast::Expr* param : index->indices)
        if (auto* name = dyn_cast<ast::Ident>(param)) declare(name->object);
    llvm::SmallVector<const Type*, 1> types(std::max<size_t>(decl->receiver->names.size(), 1), func->receiverType());
    declareVariables(decl->receiver, types, Var::Role::Receiver);
  }
  functionBody(decl->funcType, type, decl->body);
}

// The parameters and the outermost statements share the current block.
void Checker::functionBody(ast::FuncType* node, const FuncType* type, ast::BlockStmt* body) {
  Function function{type, node->results};
  llvm::SaveAndRestore enclosing(function_, &function);
  llvm::SaveAndRestore sawCall(sawCallOrReceive_);
  declareVariables(node->params, type->params, Var::Role::Param);
  declareVariables(node->results, type->results, Var::Role::Result);
  statements(body->stmts);
  if (!type->results.empty() && !isTerminating(body)) error(body->rbrace, "missing return");
  for (const Var* var : function.locals)
    if (!var->used) error(var, "declared and not used: {0}", {var->name});
}

Operand Checker::funcLit(ast::FuncLit* literal) {
  const FuncType* type = signature(literal->funcType);
  auto checkBody = [=](Checker& checker) {
    LocalScope::Block block(checker.locals_);
    checker.functionBody(literal->funcType, type, literal->body);
  };
  // At package level, the body may mention what is being declared.
  if (function_)
    checkBody(*this);
  else
    later([=, context = *this](Checker&) mutable { checkBody(context); });
  return valueOf(type);
}

}  // namespace gort::check
