// Moves to the stack the allocations that inlining has shown not to escape.
#include <llvm/ADT/SCCIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "backend/gc.h"
#include "backend/gc_calls.h"
#include "backend/gc_reach.h"

namespace gort::backend {
namespace {

using namespace llvm;

// Frames stay small, because a parked goroutine pays for its depth.
constexpr uint64_t kLargestPromotedObject = 1024;
constexpr uint64_t kPromotedBytesPerFunction = 2048;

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
  auto promote = [&](CallInst*& call) {
    auto layout = call ? allocatedLayout(*call) : std::nullopt;
    if (!layout || layout->size == 0 || layout->size > std::min(budget, kLargestPromotedObject)) return;
    Reach reach = reachOf(*call);
    if (reach == Reach::Escapes) return;
    if (reach == Reach::Merged) {
      if (!cyclic) cyclic = blocksInCycles(function);
      if (cyclic->contains(call->getParent())) return;
    }
    moveToStack(*std::exchange(call, nullptr), layout->size);
    budget -= layout->size;
    changed = true;
  };
  for_each(calls, promote);
  // What is stored in an object can follow it to the stack, and is often allocated before it.
  if (changed) for_each(reverse(calls), promote);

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
