// Moves to the stack the allocations that inlining has shown not to escape.
#include <llvm/ADT/SCCIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "backend/gc.h"
#include "backend/gc_calls.h"

namespace gort::backend {
namespace {

using namespace llvm;

// Frames stay small, because a parked goroutine pays for its depth.
constexpr uint64_t kLargestPromotedObject = 1024;
constexpr uint64_t kPromotedBytesPerFunction = 2048;

enum class Reach {
  Direct,  // Only by values computed from the latest result of the call.
  Merged,  // Also through a phi, which in a loop may still hold an earlier result.
  Escapes,
};

// An address that is never stored, returned or captured can reach neither the heap nor another goroutine.
Reach reachOf(CallInst& allocation) {
  Reach reach = Reach::Direct;
  SmallVector<Value*, 8> pending{&allocation};
  SmallPtrSet<Value*, 8> seen;
  while (!pending.empty()) {
    for (Use& use : pending.pop_back_val()->uses()) {
      User* user = use.getUser();
      if (isa<LoadInst, ICmpInst>(user)) continue;
      if (isa<GetElementPtrInst, SelectInst, PHINode>(user)) {
        if (isa<PHINode>(user)) reach = Reach::Merged;
        if (seen.insert(user).second) pending.push_back(user);
      } else if (isa<StoreInst>(user)) {
        if (use.getOperandNo() != StoreInst::getPointerOperandIndex()) return Reach::Escapes;
      } else if (auto* call = dyn_cast<CallInst>(user)) {
        if (!call->isArgOperand(&use) || !call->doesNotCapture(call->getArgOperandNo(&use))) return Reach::Escapes;
      } else {
        return Reach::Escapes;
      }
    }
  }
  return reach;
}

SmallPtrSet<BasicBlock*, 16> blocksInCycles(Function& function) {
  SmallPtrSet<BasicBlock*, 16> blocks;
  for (auto component = scc_begin(&function); !component.isAtEnd(); ++component)
    if (component.hasCycle()) blocks.insert_range(*component);
  return blocks;
}

void moveToStack(CallInst& allocation, uint64_t size) {
  BasicBlock& entry = allocation.getFunction()->getEntryBlock();
  IRBuilder<> builder(&entry, entry.begin());
  AllocaInst* object = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), size));
  object->setAlignment(Align(kWordBytes));
  builder.SetInsertPoint(&allocation);
  builder.CreateMemSet(object, builder.getInt8(0), size, object->getAlign());
  allocation.replaceAllUsesWith(object);
  allocation.eraseFromParent();
}

}  // namespace

bool promoteAllocations(Function& function) {
  SmallVector<CallInst*, 32> calls;
  for (Instruction& instruction : instructions(function))
    if (auto* call = dyn_cast<CallInst>(&instruction)) calls.push_back(call);

  bool changed = false;
  uint64_t budget = kPromotedBytesPerFunction;
  std::optional<SmallPtrSet<BasicBlock*, 16>> cyclic;
  for (CallInst*& call : calls) {
    auto layout = allocatedLayout(*call);
    if (!layout || layout->size == 0 || layout->size > std::min(budget, kLargestPromotedObject)) continue;
    Reach reach = reachOf(*call);
    if (reach == Reach::Escapes) continue;
    if (reach == Reach::Merged) {
      if (!cyclic) cyclic = blocksInCycles(function);
      if (cyclic->contains(call->getParent())) continue;
    }
    moveToStack(*std::exchange(call, nullptr), layout->size);
    budget -= layout->size;
    changed = true;
  }
  bool promoted = changed;
  for (CallInst* call : calls) {
    if (!call) continue;
    // The marker promises that the callee sees no alloca of ours.
    if (promoted) call->setTailCall(false);
    changed |= simplifyTypedWrite(*call);
  }
  return changed;
}

}  // namespace gort::backend
