// Assignments, initializations and return statements.
#include "check/checker.h"

namespace gort::check {

void Checker::assignStmt(ast::AssignStmt* stmt) {
  if (stmt->op == Token::Define) return shortVarDecl(stmt);
  if (stmt->op != Token::Assign) {
    if (stmt->lhs.size() == 1 && stmt->rhs.size() == 1)
      return operatorAssignment(stmt->lhs[0], stmt->op, value(stmt->rhs[0]), stmt->pos);
    error(stmt->pos, "assignment operation {0}= requires single-valued expressions", {stmt->op});
    return;
  }
  size_t count = stmt->lhs.size();
  llvm::SmallVector<const Type*, 4> targets;
  for (ast::Expr* target : stmt->lhs) targets.push_back(assignmentTarget(target));
  Operands sources = assignedValues(targets, stmt->rhs);
  for (size_t i = 0; i < count; ++i) {
    assign(sources[i], targets[i], targets[i] ? "assignment" : "assignment to _ identifier");
    // A variable whose assignment is in error is not reported as unused too.
    const auto* name = dyn_cast<ast::Ident>(ast::unparen(stmt->lhs[i]));
    if (!sources[i].isValid() && name && name->object) name->object->used = true;
  }
}

void Checker::shortVarDecl(ast::AssignStmt* stmt) {
  llvm::SmallVector<Var*, 4> vars;
  llvm::SmallVector<Var*, 4> fresh;
  llvm::SmallDenseSet<Name, 8> seen;
  bool hasErrors = false;
  for (ast::Expr* expr : stmt->lhs) {
    auto* name = dyn_cast<ast::Ident>(expr);
    Object* known = name ? locals_.lookupInBlock(name->name) : nullptr;
    Var* var = nullptr;
    if (!name) {
      use(expr);
      error(expr, "non-name {0} on left side of :=", {expr});
    } else if (!name->name.isBlank() && !seen.insert(name->name).second) {
      error(expr, "{0} repeated on left side of :=", {expr});
    } else if (!known) {
      var = newVar(name);
      if (!name->name.isBlank()) fresh.push_back(var);
    } else if ((var = dyn_cast<Var>(known))) {
      name->object = var;
    } else {
      error(expr, "cannot assign to {0}", {expr});
    }
    hasErrors |= !var;
    vars.push_back(var ? var : make<Var>(Name(), expr->pos, package_));
  }
  initVars(vars, stmt->rhs, "assignment");
  for (auto [expr, var] : llvm::zip(stmt->lhs, vars))
    record({.mode = Mode::Variable, .expr = expr, .type = var->type()});
  if (fresh.empty() && !hasErrors) error(stmt->pos, "no new variables on left side of :=");
  for (Var* var : fresh) declare(var);
}

void Checker::operatorAssignment(ast::Expr* target, Token op, Operand y, Pos opPos) {
  Operand x = value(target);
  Operand result = binary(x, op, y, nullptr, opPos);
  if (x.isConstant() || result.isValid()) requireAssignable(x);
}

// Null for the blank identifier.
const Type* Checker::assignmentTarget(ast::Expr* expr) {
  if (ast::isBlank(expr)) return nullptr;
  // To be assigned is not to be used.
  const auto* name = dyn_cast<ast::Ident>(ast::unparen(expr));
  auto* var = name ? dyn_cast_or_null<Var>(locals_.lookup(name->name)) : nullptr;
  bool wasUsed = var && var->used;
  Operand target = value(expr);
  if (var) var->used = wasUsed;
  return requireAssignable(target) ? target.type : invalidType();
}

bool Checker::requireAssignable(const Operand& target) {
  if (target.mode == Mode::Variable || target.mode == Mode::MapIndex) return true;
  if (!target.isValid()) return false;
  const auto* field = dyn_cast<ast::SelectorExpr>(target.expr);
  if (field && field->x->mode == Mode::MapIndex)
    error(target, "cannot assign to struct field {0} in map", {target.expr});
  else
    error(target, "cannot assign to {0} (neither addressable nor a map index expression)", {target.expr});
  return false;
}

// One value for each target, whose type may be null. All are invalid if the counts differ.
Operands Checker::assignedValues(TypeList targets, Exprs exprs) {
  Operands sources;
  size_t errorsBefore = report_.errorCount;
  if (exprs.size() == 1 && (targets.size() != 1 || isa<ast::CallExpr>(ast::unparen(exprs[0])))) {
    sources = values(exprs);
    if (targets.size() == 2 && (sources[0].mode == Mode::MapIndex || sources[0].mode == Mode::CommaOk))
      addOkValue(sources);
  } else if (exprs.size() == targets.size()) {
    for (auto [expr, target] : llvm::zip(exprs, targets)) sources.push_back(value(expr, target));
  } else {
    use(exprs);
  }
  if (sources.size() == targets.size()) return sources;
  if (report_.errorCount == errorsBefore && (sources.empty() || sources[0].isValid())) {
    const auto* call = exprs.size() == 1 ? dyn_cast<ast::CallExpr>(ast::unparen(exprs[0])) : nullptr;
    std::string variables = countOf(targets.size(), "variable");
    if (call && call->fun->mode != Mode::Type)
      error(exprs[0], "assignment mismatch: {0} but {1} returns {2}",
            {variables, call->fun, countOf(sources.size(), "value")});
    else
      error(exprs[0], "assignment mismatch: {0} but {1}", {variables, countOf(exprs.size(), "value")});
  }
  return Operands(targets.size(), {.expr = exprs[0]});
}

void Checker::addOkValue(Operands& sources) {
  ast::Expr* expr = sources[0].expr;
  sources.push_back({.mode = Mode::Value, .expr = expr, .type = basic(BasicKind::UntypedBool)});
  const Type* pair = TupleType::get({sources[0].type, basic(BasicKind::Bool)});
  for (; isa<ast::ParenExpr>(expr); expr = cast<ast::ParenExpr>(expr)->x) expr->type = pair;
  expr->type = pair;
}

// A variable that has no type yet takes its value's.
void Checker::initVars(llvm::ArrayRef<Var*> vars, Exprs values, const char* context) {
  llvm::SmallVector<const Type*, 4> targets;
  for (const Var* var : vars) targets.push_back(var->resolvedType);
  Operands sources = assignedValues(targets, values);
  for (auto [var, source] : llvm::zip(vars, sources)) initVar(var, source, context);
}

void Checker::initVar(Var* var, Operand x, const char* context) {
  assign(x, var->resolvedType, context);
  if (!var->resolvedType) var->resolvedType = x.type;
  if (!x.isValid()) var->used = true;
}

void Checker::returnStmt(ast::ReturnStmt* stmt) {
  TypeList wanted = function_->type->results;
  Exprs exprs = stmt->results;
  if (exprs.empty() && (wanted.empty() || !function_->results[0]->names.empty())) {
    for (const Var* result : variablesOf(function_->results))
      if (const Object* inner = locals_.lookup(result->name); inner && inner != result && !result->name.isBlank())
        error(stmt, "result parameter {0} not in scope at return", {result->name})
            .note(inner, "inner declaration of " + result->name.str());
    return;
  }
  if (wanted.empty()) {
    use(exprs);
    error(exprs[0], "too many return values");
    return;
  }
  Operands results;
  if (exprs.size() == wanted.size() && !(exprs.size() == 1 && isa<ast::CallExpr>(ast::unparen(exprs[0]))))
    for (auto [expr, type] : llvm::zip(exprs, wanted)) results.push_back(value(expr, type));
  else
    results = values(exprs);
  if (results.size() == wanted.size()) {
    for (auto [result, type] : llvm::zip(results, wanted)) assign(result, type, "return statement");
  } else if (llvm::all_of(results, [](const Operand& x) { return x.isValid(); })) {
    bool tooMany = results.size() > wanted.size();
    error(tooMany           ? results[wanted.size()]
          : results.empty() ? Place(stmt)
                            : results.back(),
          "{0} return values: {1}", {tooMany ? "too many" : "not enough", haveAndWant(results, wanted)});
  }
}

}  // namespace gort::check
