#include "check/results.h"

namespace gort::check {

using llvm::dyn_cast;

ast::Ident* denotingIdent(const ast::Expr* expr) {
  ast::Expr* inner = ast::unparen(const_cast<ast::Expr*>(expr));
  if (auto* index = dyn_cast<ast::IndexExpr>(inner); index && index->indices[0]->mode == Mode::Type)
    inner = ast::unparen(index->x);
  if (auto* selector = dyn_cast<ast::SelectorExpr>(inner); selector && !selector->selection) return selector->sel;
  return dyn_cast<ast::Ident>(inner);
}

const Builtin* calledBuiltin(const ast::CallExpr* call) {
  return call->fun->mode == Mode::Builtin ? llvm::cast<Builtin>(denotingIdent(call->fun)->object) : nullptr;
}

llvm::SmallVector<Var*, 8> variablesOf(ast::List<ast::Field> fields) {
  llvm::SmallVector<Var*, 8> variables;
  for (const ast::Field* field : fields) {
    if (field->names.empty()) variables.push_back(llvm::cast<Var>(field->object));
    for (const ast::Ident* name : field->names) variables.push_back(llvm::cast<Var>(name->object));
  }
  return variables;
}

}  // namespace gort::check
