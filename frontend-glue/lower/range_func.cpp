// Range over a function. The body becomes the `yield` closure, whose record also holds the loop's state, since the
// iterator may run the body on another goroutine.
#include "lower/function.h"
#include "parse/walk.h"

namespace gort::lower {
namespace {

enum RecordField : unsigned { kCode, kState, kExit, kDeferFrame, kResults };

// The values of abi.RF_State.
enum State : uint64_t { kDone, kReady, kRunning, kExhausted, kSwallowedPanic };

bool returnsValues(ast::BlockStmt* body) {
  bool found = false;
  ast::inspect(body, [&](ast::Node* node) {
    auto* leaving = dyn_cast<ast::ReturnStmt>(node);
    found |= leaving && !leaving->results.empty();
    return !isa<ast::Expr>(node);
  });
  return found;
}

Value wordValue(Unit& unit, uint64_t word) { return {intType(), {unit.word(word)}}; }

}  // namespace

void FunctionLowering::rangeOverFunc(ast::RangeStmt* stmt) {
  hoist(stmt->x);
  Value iterator = value(stmt->x);
  const Type* yieldType = underlyingAs<check::FuncType>(iterator.type)->params[0];
  llvm::SmallVector<const Type*, 8> head{uintptrType(), intType(), intType(), unsafePointerType()};
  if (returnsValues(stmt->body)) head.append(resultTypes_.begin(), resultTypes_.end());
  const Type* recordType = closureRecord(head, stmt->facts.captures);

  std::string suffix = "-range" + std::to_string(++counts_.ranges);
  Code code = nestedFunction(suffix, underlyingAs<check::FuncType>(yieldType));
  code.function->addFnAttr(llvm::Attribute::InlineHint);
  RangeBody range{stmt, {recordType, code.function->getArg(0)}};
  {
    FunctionLowering inner(*this, code, name_ + suffix, stmt->pos, false);
    inner.resultTypes_ = resultTypes_;
    inner.results_ = results_;
    inner.rangeBodyFunction(range);
  }

  at(stmt->pos);
  Place record = allocate(recordType, stmt->bodyEscapes);
  storeWord(record.address, 0, code.function);
  store(field(record, kState), wordValue(unit, kReady));
  if (stmt->facts.hasDefer) store(field(record, kDeferFrame), {unsafePointerType(), {defers_.frame}});
  storeCaptures(record, stmt->facts.captures);
  call(calleeOf(iterator), Value{yieldType, {record.address}});

  record.storage = Place::Storage::Shared;
  panicIf(ir.CreateICmpEQ(load(field(record, kState)).scalar(), unit.word(kRunning)), RuntimeCall::panicrangestate,
          unit.word(kSwallowedPanic));
  store(field(record, kState), wordValue(unit, kExhausted));
  llvm::Value* taken = load(field(record, kExit)).scalar();
  for (auto [position, exit] : llvm::enumerate(range.exits)) {
    when(ir.CreateICmpEQ(taken, unit.word(position + 1)), [&, exit = exit] {
      if (exit.branch) return branchStatement(exit.branch);
      if (!exit.hasResults) return leave(std::nullopt);
      Values results;
      for (size_t i = 0; i < resultTypes_.size(); ++i) results.push_back(load(field(record, kResults + i)));
      leave(std::move(results));
    });
  }
}

void FunctionLowering::rangeBodyFunction(RangeBody& range) {
  rangeBody_ = &range;
  Values current = parameters();
  Place state = field(range.record, kState);
  llvm::Value* before = load(state).scalar();
  store(state, wordValue(unit, kRunning));
  panicIf(ir.CreateICmpNE(before, unit.word(kReady)), RuntimeCall::panicrangestate, before);
  if (range.stmt->facts.hasDefer) {
    defers_.frame = load(field(range.record, kDeferFrame)).scalar();
    defers_.frameOnHeap = true;
  }
  loadCaptures(range.record, range.stmt->facts.captures);

  Targets targets = targets_[range.stmt] = {block("break"), block("continue")};
  assignRangeVariables(range.stmt, current);
  statement(range.stmt->body);
  for (bool goesOn : {true, false}) {
    enter(goesOn ? targets.next : targets.exit);
    store(state, wordValue(unit, goesOn ? kReady : kDone));
    returnValues(boolean(ir.getInt1(goesOn)));
  }
}

void FunctionLowering::leaveRangeBody(BodyExit exit, llvm::ArrayRef<Value> results) {
  std::vector<BodyExit>& exits = rangeBody_->exits;
  auto known = llvm::find_if(
      exits, [&](BodyExit other) { return other.branch == exit.branch && other.hasResults == exit.hasResults; });
  if (known == exits.end()) known = exits.insert(known, exit);
  store(field(rangeBody_->record, kExit), wordValue(unit, known - exits.begin() + 1));
  for (auto [position, result] : llvm::enumerate(results))
    store(field(rangeBody_->record, kResults + position), result);
  jump(targets_[rangeBody_->stmt].exit);
}

}  // namespace gort::lower
