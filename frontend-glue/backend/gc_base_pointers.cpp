// Keeps base pointers alive.
//
// LLVM may hold nothing but a pointer outside an object: strength reduction walks an array from its end or with a bias,
// and `s[i-1]` becomes `(s + i) - 1`. The collector would then free an object that is still to be read.
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

#include "backend/gc_steps.h"

namespace gort::backend {
namespace {

using namespace llvm;

Value* withoutOffsets(Value* pointer) {
  while (auto* derived = dyn_cast<GetElementPtrInst>(pointer)) pointer = derived->getPointerOperand();
  return pointer;
}

bool mayBeCollected(const Value* base) { return base->getType()->isPointerTy() && !isa<Constant>(base); }

// The pointer from before `loop` that `pointer` is an offset of, if there is one.
Value* baseBefore(const Loop& loop, Value* pointer) {
  pointer = withoutOffsets(pointer);
  if (loop.isLoopInvariant(pointer)) return pointer;
  auto* induction = dyn_cast<PHINode>(pointer);
  BasicBlock* entry = loop.getLoopPredecessor();
  if (!induction || induction->getParent() != loop.getHeader() || !entry) return nullptr;
  for (auto [block, value] : zip(induction->blocks(), induction->incoming_values()))
    if (block != entry && withoutOffsets(value) != induction) return nullptr;
  return withoutOffsets(induction->getIncomingValueForBlock(entry));
}

// Whether `derived` is an offset of an intermediate pointer that need not lie inside the object.
bool followsStrayPointer(const GetElementPtrInst& derived) {
  auto* intermediate = dyn_cast<GetElementPtrInst>(derived.getPointerOperand());
  if (!intermediate) return false;
  if (!intermediate->isInBounds()) return true;
  APInt offset(64, 0);
  return !derived.hasNoUnsignedWrap() &&
         !(derived.accumulateConstantOffset(derived.getDataLayout(), offset) && offset.isNonNegative());
}

// A use in one exit keeps a value alive all through the loop, and costs nothing inside it.
Instruction* placeThatCovers(const Loop& loop) {
  SmallVector<BasicBlock*, 8> exits;
  loop.getExitBlocks(exits);
  auto own = find_if(exits, [](BasicBlock* exit) { return exit->getSinglePredecessor(); });
  return &*(own == exits.end() ? loop.getHeader() : *own)->getFirstInsertionPt();
}

// LLVM drops a fake use of a variable's address, but not a mention of the variable as an operand in memory.
void useAt(Value* base, Instruction* place) {
  IRBuilder<> builder(place);
  if (!isa<AllocaInst>(base)) {
    builder.CreateIntrinsic(Intrinsic::fake_use, {}, {base});
    return;
  }
  auto* mention = InlineAsm::get(FunctionType::get(builder.getVoidTy(), base->getType(), false), "", "*m", true);
  builder.CreateCall(mention, base)
      ->addParamAttr(0, Attribute::get(base->getContext(), Attribute::ElementType, builder.getInt8Ty()));
}

}  // namespace

void keepBasePointersAlive(Function& function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  SmallSetVector<std::pair<Value*, Instruction*>, 16> uses;
  SmallDenseMap<Loop*, Instruction*> places;

  for (Instruction& instruction : instructions(function)) {
    auto* derived = dyn_cast<GetElementPtrInst>(&instruction);
    if (!derived || !dominators.isReachableFromEntry(derived->getParent())) continue;
    Value* base = withoutOffsets(derived);
    if (!mayBeCollected(base)) continue;

    Loop* covered = nullptr;
    for (Loop* loop = loops.getLoopFor(derived->getParent()); loop; loop = loop->getParentLoop()) {
      Value* earlier = baseBefore(*loop, base);
      if (!earlier) break;
      base = earlier;
      covered = loop;
    }
    if (!mayBeCollected(base)) continue;
    if (covered) {
      Instruction*& place = places[covered];
      if (!place) place = placeThatCovers(*covered);
      uses.insert({base, place});
    }

    // Code generation recomputes an address at each access, so the base must last until then.
    bool stray = followsStrayPointer(*derived);
    if (stray && !covered) uses.insert({base, derived->getNextNode()});
    if (!stray && !covered) continue;
    for (User* user : derived->users()) {
      auto* access = cast<Instruction>(user);
      if (isa<LoadInst, StoreInst>(access) && !(covered && covered->contains(access)))
        uses.insert({base, access->getNextNode()});
    }
  }

  for (auto [base, place] : uses) useAt(base, place);
}

}  // namespace gort::backend
