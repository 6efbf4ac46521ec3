// Statement lists, and the statements that only steer control.
#include "lower/function.h"

namespace gort::lower {
namespace {

bool isGotoTarget(const ast::Stmt* stmt) {
  const auto* labeled = dyn_cast<ast::LabeledStmt>(stmt);
  return labeled && (labeled->isGotoTarget || isGotoTarget(labeled->stmt));
}

}  // namespace

// Statements that nothing reaches are left out, so that `if false` refers to no symbols.
void FunctionLowering::statements(ast::List<ast::Stmt> list) {
  auto inner = openScope();
  size_t afterLastLabel = list.size();
  while (afterLastLabel > 0 && !isGotoTarget(list[afterLastLabel - 1])) --afterLastLabel;
  for (size_t i = 0; i < list.size() && (isReachable() || i < afterLastLabel); ++i) statement(list[i]);
}

llvm::BasicBlock* FunctionLowering::labelBlock(ast::Stmt* labeled) {
  llvm::BasicBlock*& known = targets_[labeled].next;
  if (!known) known = label("label");
  return known;
}

void FunctionLowering::statement(ast::Stmt* stmt) {
  if (!stmt) return;
  using ast::Kind;
  size_t mark = markTemporaries();
  at(stmt->pos);
  switch (stmt->kind) {
    case Kind::DeclStmt:
      if (ast::GenDecl* decl = cast<ast::DeclStmt>(stmt)->decl; decl->keyword == Token::Var)
        for (ast::Spec* spec : decl->specs) declaration(cast<ast::ValueSpec>(spec));
      break;
    case Kind::LabeledStmt: {
      auto* labeled = cast<ast::LabeledStmt>(stmt);
      if (labeled->isGotoTarget) enter(labelBlock(labeled), true);
      statement(labeled->stmt);
      break;
    }
    case Kind::ExprStmt: values(cast<ast::ExprStmt>(stmt)->x); break;
    case Kind::SendStmt: {
      auto* sending = cast<ast::SendStmt>(stmt);
      hoistChildren(sending);
      Value chan = value(sending->chan);
      Value element = valueAs(sending->value, elementOf(chan.type));
      at(stmt->pos);
      send(chan, element);
      break;
    }
    case Kind::IncDecStmt:
      update(cast<ast::IncDecStmt>(stmt)->x, cast<ast::IncDecStmt>(stmt)->op, nullptr, stmt->pos);
      break;
    case Kind::AssignStmt: assignment(cast<ast::AssignStmt>(stmt)); break;
    case Kind::GoStmt: goStatement(cast<ast::GoStmt>(stmt)); break;
    case Kind::DeferStmt: deferStatement(cast<ast::DeferStmt>(stmt)); break;
    case Kind::ReturnStmt: returnStatement(cast<ast::ReturnStmt>(stmt)); break;
    case Kind::BranchStmt: branchStatement(cast<ast::BranchStmt>(stmt)); break;
    case Kind::BlockStmt: statements(cast<ast::BlockStmt>(stmt)->stmts); break;
    case Kind::IfStmt: ifStatement(cast<ast::IfStmt>(stmt)); break;
    case Kind::SwitchStmt: switchStatement(cast<ast::SwitchStmt>(stmt)); break;
    case Kind::TypeSwitchStmt: typeSwitch(cast<ast::TypeSwitchStmt>(stmt)); break;
    case Kind::SelectStmt: selectStatement(cast<ast::SelectStmt>(stmt)); break;
    case Kind::ForStmt: forStatement(cast<ast::ForStmt>(stmt)); break;
    case Kind::RangeStmt: rangeStatement(cast<ast::RangeStmt>(stmt)); break;
    default: break;
  }
  releaseTemporaries(mark);
}

void FunctionLowering::ifStatement(ast::IfStmt* stmt) {
  auto inner = openScope();
  llvm::BasicBlock* done = nullptr;
  ast::Stmt* rest = stmt;
  for (; llvm::isa_and_nonnull<ast::IfStmt>(rest) && (!done || isReachable()); rest = stmt->otherwise) {
    stmt = cast<ast::IfStmt>(rest);
    statement(stmt->init);
    if (!done) done = block("endif");
    llvm::BasicBlock* then = block("then");
    llvm::BasicBlock* otherwise = stmt->otherwise ? block("else") : done;
    at(stmt->cond->pos);
    branchOn(stmt->cond, then, otherwise);
    enter(then);
    statement(stmt->then);
    jump(done);
    if (otherwise != done) enter(otherwise);
  }
  if (isReachable()) statement(rest);
  enter(done);
}

void FunctionLowering::forStatement(ast::ForStmt* stmt) {
  auto inner = openScope();
  statement(stmt->init);
  llvm::BasicBlock* test = block("for");
  llvm::BasicBlock* body = block("body");
  Targets targets = targets_[stmt] = {block("endfor"), block("next")};
  llvm::BasicBlock* before = ir.GetInsertBlock();
  bool entered = isReachable();
  enter(test);

  // From Go 1.22 each iteration has its own variables, which shows only if they outlive it.
  llvm::SmallVector<std::pair<const check::Var*, llvm::PHINode*>, 2> renewed;
  auto* init = llvm::dyn_cast_or_null<ast::AssignStmt>(stmt->init);
  if (init && entered && hasLoopVariablePerIteration(*file_)) {
    for (ast::Expr* target : init->lhs) {
      const check::Var* var = declaredBy(target);
      if (!var || !var->escapes || !variables_[var].place) continue;
      llvm::PHINode* address = ir.CreatePHI(unit.ptr, 2);
      address->addIncoming(std::exchange(variables_[var].place->address, address), before);
      renewed.emplace_back(var, address);
    }
  }

  if (stmt->cond) branchOn(stmt->cond, body, targets.exit);
  enter(body);
  size_t mark = beginIteration();
  statement(stmt->body);
  enter(targets.next);
  endIteration(mark);
  if (isReachable()) {
    at(stmt->pos);
    for (auto [var, address] : renewed) {
      Value last = valueOf(variables_[var]);
      store(newVariable(*var), last);
    }
    statement(stmt->post);
    if (isReachable())
      for (auto [var, address] : renewed) address->addIncoming(variables_[var].place->address, ir.GetInsertBlock());
    jump(test);
  }
  enter(targets.exit);
}

void FunctionLowering::returnStatement(ast::ReturnStmt* stmt) {
  if (stmt->results.empty()) return leave(std::nullopt);
  hoistChildren(stmt);
  Values results;
  for (auto [result, type] : llvm::zip_equal(arguments(stmt->results), resultTypes_))
    results.push_back(assignable(result.value, type, result.boxEscapes));
  at(stmt->pos);
  leave(std::move(results));
}

void FunctionLowering::branchStatement(ast::BranchStmt* stmt) {
  if (stmt->op == Token::Fallthrough) return jump(fallthrough_);
  if (rangeBody_) {
    const ast::BlockStmt& body = *rangeBody_->stmt->body;
    bool inside = stmt->target == rangeBody_->stmt || (body.pos < stmt->target->pos && stmt->target->pos < body.rbrace);
    if (!inside) return leaveRangeBody({stmt});
  }
  if (stmt->op == Token::Goto) return jump(labelBlock(stmt->target));
  jump(stmt->op == Token::Break ? targets_[stmt->target].exit : targets_[stmt->target].next);
}

}  // namespace gort::lower
