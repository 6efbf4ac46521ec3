// Expression switches and type switches.
#include "check/checker.h"
#include "check/constant_set.h"

namespace gort::check {
namespace {

void checkSingleDefault(ast::List<ast::CaseClause> clauses, Reporter& report) {
  bool hasDefault = false;
  for (const ast::CaseClause* clause : clauses)
    if (clause->cases.empty() && std::exchange(hasDefault, true))
      report.error(clause->pos, "multiple defaults in switch");
}

}  // namespace

void Checker::switchStmt(ast::SwitchStmt* stmt) {
  LocalScope::Block scope(locals_);
  statement(stmt->init);
  Operand tag = stmt->tag ? value(stmt->tag) : valueOf(basic(BasicKind::Bool));
  assign(tag, nullptr, "switch expression");
  if (!isComparable(tag.type) && !hasNil(tag.type)) tag = fail(tag, "cannot switch on {0}", {tag});
  checkSingleDefault(stmt->clauses, report_);
  ConstantSet seen;
  for (ast::CaseClause* clause : stmt->clauses) {
    for (ast::Expr* expr : clause->cases) {
      Operand x = value(expr);
      if (!x.isValid() || !tag.isValid() || !checkCase(x, tag) || !x.isConstant() || !isOrdered(x.type)) continue;
      if (const ast::Expr* other = seen.add(x))
        error(x, "duplicate case {0} in expression switch", {x}).note(other, "previous case");
    }
    block(clause->body);
  }
}

// The tag has no expression if it is implicit.
bool Checker::checkCase(Operand& x, Operand tag) {
  bool match = matchTypes(x, tag);
  if (!x.isValid()) return false;
  if (match && (isAssignable(x.type, tag.type) || isAssignable(tag.type, x.type))) {
    if (x.isNil() || (isComparable(x.type) && isComparable(tag.type))) return true;
    error(x, "invalid case {0} in switch: {1} cannot be compared", {x.expr, isComparable(x.type) ? tag.type : x.type});
    return false;
  }
  error(x, "invalid case {0} in switch{1} (mismatched types {2} and {3})",
        {x.expr, tag.expr ? " on " + ast::exprText(tag.expr) : "", x.type, tag.type});
  return false;
}

void Checker::typeSwitchStmt(ast::TypeSwitchStmt* stmt) {
  LocalScope::Block scope(locals_);
  statement(stmt->init);
  ast::Ident* binding = stmt->binding;
  if (binding && binding->name.isBlank()) error(std::exchange(binding, nullptr), "no new variable on left side of :=");
  Operand x = value(stmt->x);
  if (isa<TypeParam>(x.type))
    x = fail(x, "cannot use type switch on type parameter value {0}", {x});
  else if (!isInterface(x.type))
    x = fail(x, "{0} is not an interface", {x});
  checkSingleDefault(stmt->clauses, report_);

  llvm::SmallDenseMap<const Type*, const ast::Expr*, 16> seen;
  bool isUsed = false;
  for (ast::CaseClause* clause : stmt->clauses) {
    const Type* type = nullptr;
    for (ast::Expr* expr : clause->cases) {
      type = typeCase(expr, x);
      if (auto [other, isNew] = seen.try_emplace(type, expr); !isNew)
        error(expr, "duplicate case {0} in type switch", {expr, type}).note(other->second, "previous case");
    }
    LocalScope::Block clauseScope(locals_);
    if (binding) {
      clause->implicit = make<Var>(binding->name, binding->pos, package_);
      clause->implicit->id = (*varCount_)++;
      clause->implicit->resolvedType = clause->cases.size() == 1 && !isUntyped(type) ? type : x.type;
      declare(clause->implicit);
    }
    statements(clause->body);
    isUsed |= binding && clause->implicit->used;
  }
  if (binding && !isUsed) error(binding, "declared and not used: {0}", {binding});
}

// The untyped nil type for nil.
const Type* Checker::typeCase(ast::Expr* expr, const Operand& x) {
  const auto* name = dyn_cast<ast::Ident>(ast::unparen(expr));
  if (name && llvm::isa_and_nonnull<Nil>(lookup(name->name))) return value(expr).type;
  const Type* type = varType(expr);
  if (x.isValid()) checkAssertable(x, type, expr, "type switch case");
  return type;
}

}  // namespace gort::check
