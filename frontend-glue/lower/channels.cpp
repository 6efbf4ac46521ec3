// Send, receive and select.
#include <gort/chan.h>

#include "lower/function.h"

namespace gort::lower {
namespace {

ast::UnaryExpr* receiveIn(ast::Stmt* comm) {
  if (auto* assignment = dyn_cast<ast::AssignStmt>(comm)) return cast<ast::UnaryExpr>(ast::unparen(assignment->rhs[0]));
  return cast<ast::UnaryExpr>(ast::unparen(cast<ast::ExprStmt>(comm)->x));
}

}  // namespace

void FunctionLowering::checkSent(llvm::Value* status) {
  panicIf(ir.CreateICmpEQ(status, ir.getInt32(GORT_CLOSED)), RuntimeCall::panicsendclosed);
}

void FunctionLowering::send(const Value& chan, const Value& element) {
  checkSent(runtime(RuntimeCall::gort_chan_send, {chan.scalar(), spill(stabilize(element)).address}));
}

// Cleared, or else the last element would stay alive for as long as the next takes to come.
Place FunctionLowering::receivingPlace(const Type* type) {
  Place place = temporary(type);
  if (hasPointers(type)) store(place, zero(type));
  return place;
}

Values FunctionLowering::receive(const Value& chan) {
  Place element = receivingPlace(elementOf(chan.type));
  llvm::Value* status = runtime(RuntimeCall::gort_chan_recv, {chan.scalar(), element.address});
  return {{element.type, load(element).parts}, boolean(ir.CreateICmpEQ(status, ir.getInt32(GORT_OK)))};
}

void FunctionLowering::selectStatement(ast::SelectStmt* stmt) {
  auto inner = openScope();
  struct Operation {
    llvm::Value* chan;
    Place element;
    bool sends;
  };
  llvm::SmallVector<Operation, 4> operations;
  for (ast::CommClause* clause : stmt->clauses) {
    if (!clause->comm) continue;
    auto* sending = dyn_cast<ast::SendStmt>(clause->comm);
    ast::Expr* chanExpr = sending ? sending->chan : receiveIn(clause->comm)->x;
    hoist(chanExpr);
    if (sending) hoist(sending->value);
    Value chan = value(chanExpr);
    const Type* type = elementOf(chan.type);
    Place element = sending                            ? spill(stabilize(valueAs(sending->value, type)))
                    : isa<ast::ExprStmt>(clause->comm) ? Place{type, unit.null()}
                                                       : receivingPlace(type);
    operations.push_back({chan.scalar(), element, sending != nullptr});
  }

  at(stmt->pos);
  bool blocks = operations.size() == stmt->clauses.size();
  llvm::Value* chosen = nullptr;
  llvm::Value* status = nullptr;
  if (operations.size() == 1) {
    using enum RuntimeCall;
    const Operation& only = operations[0];
    RuntimeCall call =
        only.sends ? (blocks ? gort_chan_send : gort_chan_try_send) : (blocks ? gort_chan_recv : gort_chan_try_recv);
    status = runtime(call, {only.chan, only.element.address});
    chosen = ir.CreateSExt(ir.CreateICmpEQ(status, ir.getInt32(GORT_WOULD_BLOCK)), unit.i64);
  } else {
    constexpr int64_t kCaseWords = sizeof(gort_select_case) / kWordSize;
    llvm::Value* cases = temporary(check::ArrayType::get(uintptrType(), kCaseWords * std::ssize(operations))).address;
    for (auto [position, operation] : llvm::enumerate(operations)) {
      llvm::Value* entry = offset(cases, static_cast<int64_t>(position * sizeof(gort_select_case)));
      storeWord(entry, offsetof(gort_select_case, chan), operation.chan);
      storeWord(entry, offsetof(gort_select_case, elem), operation.element.address);
      storeWord(entry, offsetof(gort_select_case, direction),
                unit.word(operation.sends ? GORT_SELECT_SEND : GORT_SELECT_RECV));
    }
    llvm::Value* result = runtime(RuntimeCall::gort_select, {cases, unit.word(operations.size()), ir.getInt8(blocks)});
    chosen = ir.CreateExtractValue(result, 0);
    status = ir.CreateExtractValue(result, 1);
  }
  if (stmt->clauses.empty()) return stop();

  llvm::BasicBlock* done = targets_[stmt].exit = block("endselect");
  Blocks bodies;
  for (size_t i = 0; i < stmt->clauses.size(); ++i) bodies.push_back(block("case"));
  llvm::SwitchInst* table = ir.CreateSwitch(chosen, bodies.back());
  size_t next = 0;
  for (auto [clause, body] : llvm::zip_equal(stmt->clauses, bodies)) {
    if (body != bodies.back()) table->addCase(unit.word(clause->comm ? next : -1), body);
    enter(body);
    auto clauseScope = openScope();
    if (clause->comm) {
      const Operation& operation = operations[next++];
      at(clause->comm->pos);
      if (operation.sends) checkSent(status);
      if (isa<ast::AssignStmt>(clause->comm)) {
        pinned_[receiveIn(clause->comm)] = {{operation.element.type, load(operation.element).parts},
                                            boolean(ir.CreateICmpEQ(status, ir.getInt32(GORT_OK)))};
        statement(clause->comm);
      }
    }
    statements(clause->body);
    jump(done);
  }
  enter(done);
}

}  // namespace gort::lower
