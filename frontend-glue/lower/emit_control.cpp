// Blocks, branches and the checks that panic.
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "lower/emitter.h"

namespace gort::lower {
namespace {

// How far back to look for an earlier nil check. LLVM removes the repeats that this misses.
constexpr unsigned kDominatorSearchDepth = 48;

}  // namespace

Emitter::Emitter(Unit& unit, Code code, llvm::StringRef displayName, Pos pos, bool isWrapper)
    : unit(unit),
      function(code.function),
      convention(unit.convention(code.signature)),
      ir(unit.context),
      subprogram(unit.debug.describe(displayName, pos, isWrapper)),
      slots_(llvm::BasicBlock::Create(unit.context, "entry", function)),
      start_(pos),
      pos_(pos) {
  function->setSubprogram(subprogram);
  ir.SetCurrentDebugLocation(unit.debug.locate(pos, subprogram));
  enter(label("start"), true);
}

Emitter::~Emitter() {
  if (!ir.GetInsertBlock()->getTerminator()) ir.CreateUnreachable();
  llvm::BasicBlock* start = slots_->getNextNode();
  ir.SetInsertPoint(slots_);
  ir.CreateBr(start);
  llvm::EliminateUnreachableBlocks(*function);
  llvm::MergeBlockIntoPredecessor(start);
}

void Emitter::at(Pos pos) {
  if (!pos || (pos == pos_ && !unit.options.debugInfo)) return;
  pos_ = pos;
  ir.SetCurrentDebugLocation(unit.debug.locate(pos, scope));
}

llvm::BasicBlock* Emitter::label(const char* name) { return llvm::BasicBlock::Create(unit.context, name); }

llvm::BasicBlock* Emitter::block(const char* name) {
  llvm::BasicBlock* made = label(name);
  dominators_[made] = region_;
  return made;
}

void Emitter::enter(llvm::BasicBlock* next, bool mayGainPredecessors) {
  if (ir.GetInsertBlock() && !ir.GetInsertBlock()->getTerminator()) {
    if (reachable_) {
      ir.CreateBr(next);
    } else {
      ir.CreateUnreachable();
    }
  }
  next->insertInto(function);
  ir.SetInsertPoint(next);
  reachable_ = mayGainPredecessors || !llvm::pred_empty(next);
  region_ = &regions_.emplace_back(Region{dominators_.lookup(next)});
}

// Ends the current block. What is emitted before the next `enter` never runs.
void Emitter::stop() {
  reachable_ = false;
  enter(label("dead"));
}

void Emitter::jump(llvm::BasicBlock* target) {
  if (!reachable_) return;
  ir.CreateBr(target);
  stop();
}

void Emitter::branch(llvm::Value* condition, llvm::BasicBlock* yes, llvm::BasicBlock* no) {
  if (auto* known = dyn_cast<llvm::ConstantInt>(condition)) return jump(known->isOne() ? yes : no);
  if (!reachable_) return;
  ir.CreateCondBr(condition, yes, no);
  stop();
}

void Emitter::when(llvm::Value* condition, llvm::function_ref<void()> body) {
  llvm::BasicBlock* then = block("then");
  llvm::BasicBlock* done = block("done");
  branch(condition, then, done);
  enter(then);
  body();
  enter(done);
}

Value Emitter::choose(llvm::Value* condition, llvm::function_ref<Value()> yes, llvm::function_ref<Value()> no) {
  if (auto* known = dyn_cast<llvm::ConstantInt>(condition)) return known->isOne() ? yes() : no();
  llvm::BasicBlock* starts[] = {block("yes"), block("no")};
  llvm::BasicBlock* done = block("done");
  llvm::BasicBlock* ends[2];
  Value values[2];
  ir.CreateCondBr(condition, starts[0], starts[1]);
  for (int side = 0; side < 2; ++side) {
    enter(starts[side]);
    values[side] = side == 0 ? yes() : no();
    if (!isFlat(values[side].type)) values[side].parts[0] = spill(values[side]).address;
    ends[side] = ir.GetInsertBlock();
    ir.CreateBr(done);
  }
  enter(done);
  Value result{values[0].type, {}, values[0].borrowed || values[1].borrowed};
  for (auto [first, second] : llvm::zip_equal(values[0].parts, values[1].parts)) {
    llvm::PHINode* merged = ir.CreatePHI(first->getType(), 2);
    merged->addIncoming(first, ends[0]);
    merged->addIncoming(second, ends[1]);
    result.parts.push_back(merged);
  }
  return result;
}

void Emitter::countTo(llvm::Value* count, llvm::function_ref<void(llvm::Value*)> body) {
  auto* type = cast<llvm::IntegerType>(count->getType());
  llvm::BasicBlock* before = ir.GetInsertBlock();
  llvm::BasicBlock* test = block("count");
  llvm::BasicBlock* step = block("step");
  llvm::BasicBlock* done = block("done");
  ir.CreateBr(test);
  enter(test);
  llvm::PHINode* index = ir.CreatePHI(type, 2);
  index->addIncoming(llvm::ConstantInt::get(type, 0), before);
  ir.CreateCondBr(ir.CreateICmpULT(index, count), step, done);
  enter(step);
  body(index);
  index->addIncoming(ir.CreateAdd(index, llvm::ConstantInt::get(type, 1), "", true), ir.GetInsertBlock());
  ir.CreateBr(test);
  enter(done);
}

llvm::Instruction* Emitter::panicIf(llvm::Value* condition, RuntimeCall panic, llvm::ArrayRef<llvm::Value*> args) {
  if (auto* known = dyn_cast<llvm::ConstantInt>(condition); known && known->isZero()) return nullptr;
  auto* fail = llvm::BasicBlock::Create(unit.context, "fail", function);
  auto* pass = llvm::BasicBlock::Create(unit.context, "pass", function);
  llvm::Instruction* test = ir.CreateCondBr(condition, fail, pass);
  ir.SetInsertPoint(fail);
  runtime(panic, args);
  ir.CreateUnreachable();
  ir.SetInsertPoint(pass);
  return test;
}

void Emitter::checkNotNil(llvm::Value* pointer) {
  if (isa<llvm::AllocaInst, llvm::GlobalValue>(pointer)) return;
  if (auto* allocation = dyn_cast<llvm::CallInst>(pointer);
      allocation && allocation->hasRetAttr(llvm::Attribute::NonNull))
    return;
  const Region*& checkedIn = checkedPointers_[pointer];
  const Region* earlier = checkedIn;
  unsigned depth = 0;
  for (const Region* region = region_; earlier && region && depth < kDominatorSearchDepth; region = region->dominator) {
    if (region == earlier) return;
    ++depth;
  }
  checkedIn = region_;
  if (llvm::Instruction* test = panicIf(ir.CreateIsNull(pointer), RuntimeCall::panicmem))
    test->setMetadata(llvm::LLVMContext::MD_make_implicit, unit.emptyNode);
}

llvm::Value* Emitter::addressOf(Place place) {
  checkedPointers_[place.address] = region_;
  return place.address;
}

void Emitter::checkBounds(Bounds code, Index x, llvm::Value* limit) {
  constexpr unsigned kUnsignedFlag = 256;
  llvm::Value* outside = code == Bounds::Index ? ir.CreateICmpUGE(x.word, limit) : ir.CreateICmpUGT(x.word, limit);
  panicIf(outside, RuntimeCall::panicbounds,
          {x.word, limit, ir.getInt32(static_cast<unsigned>(code) | (x.isUnsigned ? kUnsignedFlag : 0))});
}

}  // namespace gort::lower
