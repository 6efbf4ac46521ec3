// Terminating statements: those after which a function needs no return.
#include "check/checker.h"

namespace gort::check {
namespace {

bool endsTerminating(ast::List<ast::Stmt> stmts) {
  while (!stmts.empty() && isa<ast::EmptyStmt>(stmts.back())) stmts = stmts.drop_back();
  return !stmts.empty() && isTerminating(stmts.back());
}

template <typename Statement>
bool clausesTerminate(const Statement* stmt) {
  return !stmt->hasBreak &&
         llvm::all_of(stmt->clauses, [](const auto* clause) { return endsTerminating(clause->body); });
}

template <typename Switch>
bool switchTerminates(const Switch* stmt) {
  return clausesTerminate(stmt) &&
         llvm::any_of(stmt->clauses, [](const auto* clause) { return clause->cases.empty(); });
}

}  // namespace

bool isTerminating(const ast::Stmt* stmt) {
  switch (stmt->kind) {
    case ast::Kind::ReturnStmt: return true;
    case ast::Kind::BranchStmt: {
      Token op = cast<ast::BranchStmt>(stmt)->op;
      return op == Token::Goto || op == Token::Fallthrough;
    }
    case ast::Kind::ExprStmt: {
      const auto* call = dyn_cast<ast::CallExpr>(ast::unparen(cast<ast::ExprStmt>(stmt)->x));
      const Builtin* builtin = call ? calledBuiltin(call) : nullptr;
      return builtin && builtin->id == BuiltinId::Panic;
    }
    case ast::Kind::LabeledStmt: return isTerminating(cast<ast::LabeledStmt>(stmt)->stmt);
    case ast::Kind::BlockStmt: return endsTerminating(cast<ast::BlockStmt>(stmt)->stmts);
    case ast::Kind::IfStmt: {
      const auto* branch = cast<ast::IfStmt>(stmt);
      return branch->otherwise && isTerminating(branch->then) && isTerminating(branch->otherwise);
    }
    case ast::Kind::ForStmt: return !cast<ast::ForStmt>(stmt)->cond && !cast<ast::ForStmt>(stmt)->hasBreak;
    case ast::Kind::SwitchStmt: return switchTerminates(cast<ast::SwitchStmt>(stmt));
    case ast::Kind::TypeSwitchStmt: return switchTerminates(cast<ast::TypeSwitchStmt>(stmt));
    case ast::Kind::SelectStmt: return clausesTerminate(cast<ast::SelectStmt>(stmt));
    default: return false;
  }
}

}  // namespace gort::check
