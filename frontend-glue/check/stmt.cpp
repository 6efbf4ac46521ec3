// Statements. The parser has checked labels and branches.
#include "check/checker.h"

namespace gort::check {
namespace {

bool isReceive(const ast::Expr* expr) {
  const auto* unary = dyn_cast<ast::UnaryExpr>(ast::unparen(expr));
  return unary && unary->op == Token::Arrow;
}

// Whether the checked call may be a statement.
bool mayDiscardResult(const ast::CallExpr* call) {
  const Builtin* builtin = calledBuiltin(call);
  if (!builtin) return call->fun->mode != Mode::Type;
  return call->mode == Mode::NoValue || builtin->id == BuiltinId::Copy || builtin->id == BuiltinId::Recover;
}

bool isCommunication(const ast::Stmt* stmt) {
  if (const auto* assignment = dyn_cast<ast::AssignStmt>(stmt))
    return (assignment->op == Token::Assign || assignment->op == Token::Define) && assignment->rhs.size() == 1 &&
           isReceive(assignment->rhs[0]);
  const auto* expression = dyn_cast<ast::ExprStmt>(stmt);
  return expression ? isReceive(expression->x) : isa<ast::SendStmt>(stmt);
}

}  // namespace

void Checker::statements(ast::List<ast::Stmt> stmts) {
  for (ast::Stmt* stmt : stmts) statement(stmt);
}

void Checker::block(ast::List<ast::Stmt> stmts) {
  LocalScope::Block scope(locals_);
  statements(stmts);
}

void Checker::statement(ast::Stmt* stmt) {
  if (!stmt) return;
  switch (stmt->kind) {
    case ast::Kind::DeclStmt: return declStmt(cast<ast::DeclStmt>(stmt)->decl);
    case ast::Kind::LabeledStmt: return statement(cast<ast::LabeledStmt>(stmt)->stmt);
    case ast::Kind::ExprStmt: return expressionStmt(cast<ast::ExprStmt>(stmt)->x);
    case ast::Kind::SendStmt: return sendStmt(cast<ast::SendStmt>(stmt));
    case ast::Kind::IncDecStmt: return incDecStmt(cast<ast::IncDecStmt>(stmt));
    case ast::Kind::AssignStmt: return assignStmt(cast<ast::AssignStmt>(stmt));
    case ast::Kind::GoStmt: return suspendedCall(cast<ast::GoStmt>(stmt)->call, "go");
    case ast::Kind::DeferStmt: return suspendedCall(cast<ast::DeferStmt>(stmt)->call, "defer");
    case ast::Kind::ReturnStmt: return returnStmt(cast<ast::ReturnStmt>(stmt));
    case ast::Kind::BlockStmt: return block(cast<ast::BlockStmt>(stmt)->stmts);
    case ast::Kind::IfStmt: return ifStmt(cast<ast::IfStmt>(stmt));
    case ast::Kind::SwitchStmt: return switchStmt(cast<ast::SwitchStmt>(stmt));
    case ast::Kind::TypeSwitchStmt: return typeSwitchStmt(cast<ast::TypeSwitchStmt>(stmt));
    case ast::Kind::SelectStmt: return selectStmt(cast<ast::SelectStmt>(stmt));
    case ast::Kind::ForStmt: return forStmt(cast<ast::ForStmt>(stmt));
    case ast::Kind::RangeStmt: return rangeStmt(cast<ast::RangeStmt>(stmt));
    default: return;
  }
}

void Checker::expressionStmt(ast::Expr* expr) {
  Operand x = anyExpr(expr);
  requireInstantiated(x);
  const auto* call = dyn_cast<ast::CallExpr>(ast::unparen(expr));
  if (!x.isValid() || isReceive(expr) || (call && mayDiscardResult(call))) return;
  requireValue(x);
  if (x.isValid()) error(x, "{0} is not used", {x});
}

void Checker::sendStmt(ast::SendStmt* stmt) {
  Operand chan = value(stmt->chan);
  Operand x = value(stmt->value);
  if (chan.isValid() && x.isValid()) assign(x, channelElem(chan, ChanDir::Send, stmt), "send");
}

void Checker::incDecStmt(ast::IncDecStmt* stmt) {
  Operand x = value(stmt->x);
  if (allUnderlying(x.type, isNumeric))
    requireAssignable(x);
  else
    error(x, "invalid operation: {0}{1}{1} (non-numeric type {2})", {x.expr, stmt->op, x.type});
}

void Checker::suspendedCall(ast::Expr* expr, const char* keyword) {
  Operand x = anyExpr(expr);
  const auto* call = dyn_cast<ast::CallExpr>(ast::unparen(expr));
  if (!call)
    error(expr, "expression in {0} must be function call", {keyword});

  else if (x.isValid() && !mayDiscardResult(call))
    error(
        x, "{0} {1} {2}",
        {keyword, call->fun->mode == Mode::Type ? "requires function call, not conversion" : "discards result of", x});
}

void Checker::condition(ast::Expr* expr, const char* keyword) {
  Operand x = value(expr);
  if (allUnderlying(x.type, isBoolean))
    convertUntyped(x, defaultType(x.type));
  else
    error(expr, "non-boolean condition in {0} statement", {keyword, x.type});
}

void Checker::ifStmt(ast::IfStmt* stmt) {
  LocalScope::Block scope(locals_);
  statement(stmt->init);
  condition(stmt->cond, "if");
  statement(stmt->then);
  statement(stmt->otherwise);
}

void Checker::forStmt(ast::ForStmt* stmt) {
  LocalScope::Block scope(locals_);
  statement(stmt->init);
  if (stmt->cond) condition(stmt->cond, "for");
  statement(stmt->post);
  statement(stmt->body);
}

void Checker::selectStmt(ast::SelectStmt* stmt) {
  bool hasDefault = false;
  for (ast::CommClause* clause : stmt->clauses) {
    if (!clause->comm && std::exchange(hasDefault, true)) error(clause->pos, "multiple defaults in select");
    if (clause->comm && !isCommunication(clause->comm)) {
      error(clause->comm, "select case must be receive, send or assign recv");
      continue;
    }
    LocalScope::Block scope(locals_);
    statement(clause->comm);
    statements(clause->body);
  }
}

}  // namespace gort::check
