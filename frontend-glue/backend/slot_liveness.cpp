#include "backend/slot_liveness.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "backend/machine_flow.h"
#include "backend/target.h"

namespace gort::backend {
namespace {

using namespace llvm;

// Keeps time and tables linear. A larger frame is scanned whole.
constexpr int kMostSlots = 2048;

// Arguments on the stack have negative indexes, and belong to the caller's frame.
auto slotsNamedBy(const MachineInstr& instruction) {
  return make_filter_range(instruction.operands(),
                           [](const MachineOperand& operand) { return operand.isFI() && operand.getIndex() >= 0; });
}

const Function* calleeOf(const MachineInstr& call) {
  const MachineOperand& target = call.getOperand(0);
  return target.isGlobal() ? dyn_cast<Function>(target.getGlobal()) : nullptr;
}

bool returns(const MachineInstr& call) {
  const Function* callee = calleeOf(call);
  return callee == nullptr || !callee->doesNotReturn();
}

// C promises nothing about the pointers that it keeps to what it was given.
bool callsC(const MachineInstr& call) {
  const Function* callee = calleeOf(call);
  return call.getOperand(0).isSymbol() || (callee != nullptr && callee->getCallingConv() == CallingConv::C);
}

// The variables that may be reached by way of the goroutine's descriptor or the heap, whatever the function does later.
BitVector publishedVariables(const MachineFunction& function) {
  const MachineFrameInfo& frame = function.getFrameInfo();
  BitVector published(frame.getObjectIndexEnd());
  // The collector does not follow pointers from the heap to a stack, so nothing says what such a path leads to.
  if (function.getFunction().hasFnAttribute(kDefersOnHeapAttribute)) return published.set();
  for (const Instruction& instruction : instructions(function.getFunction())) {
    const auto* store = dyn_cast<StoreInst>(&instruction);
    const auto* variable = store ? dyn_cast<AllocaInst>(getUnderlyingObject(store->getValueOperand())) : nullptr;
    if (variable == nullptr) continue;
    const Value* holder = getUnderlyingObject(store->getPointerOperand());
    if (isa<AllocaInst>(holder)) continue;
    const bool isDescriptor = isa<CallInst>(holder) && cast<CallInst>(holder)->isInlineAsm();
    if (!isDescriptor) return published.set();
    for (int slot = 0; slot < frame.getObjectIndexEnd(); ++slot) {
      if (frame.getObjectAllocation(slot) == variable) published.set(slot);
    }
  }
  return published;
}

// Call 0 is none.
void number(const MachineInstr& call, MachineFunction& function, size_t number) {
  const_cast<MachineInstr&>(call).setCFIType(function, number);
}

}  // namespace

void SlotLiveness::findScopes(MachineFunction& function) {
  byCall_.clear();
  mentions_.clear();
  const int slots = function.getFrameInfo().getObjectIndexEnd();
  if (function.getFunction().hasOptNone() || slots > kMostSlots) return;
  mentions_.resize(slots);
  BitVector marked(slots);
  for (const MachineBasicBlock& block : function) {
    for (const MachineInstr& instruction : block) {
      for (const MachineOperand& slot : slotsNamedBy(instruction)) {
        if (instruction.getOpcode() == TargetOpcode::LIFETIME_START) marked.set(slot.getIndex());
        if (!instruction.isLifetimeMarker()) mentions_[slot.getIndex()] = &slot;
      }
    }
  }
  // A variable whose scope is not marked can hold nothing before its address is first used.
  auto step = [&](const MachineInstr& instruction, BitVector& inScope) {
    for (const MachineOperand& slot : slotsNamedBy(instruction)) {
      if (!marked[slot.getIndex()] || instruction.isLifetimeMarker() || instruction.mayStore())
        inScope[slot.getIndex()] = instruction.getOpcode() != TargetOpcode::LIFETIME_END;
    }
  };
  published_ = publishedVariables(function);
  solveFlow(function, Flow::Forward, slots, step, [&](const MachineInstr& call, const BitVector& inScope) {
    // Checks that fail are most of a function's calls, and worth an entry only if deferred calls run on top of them.
    if (!returns(call) && published_.none() && !function.getFunction().doesNotReturn()) return;
    byCall_.push_back({inScope, {}});
    number(call, function, byCall_.size());
  });
}

void SlotLiveness::followMerges() {
  for (auto [slot, mention] : enumerate(mentions_)) {
    if (mention == nullptr || mention->getIndex() == static_cast<int>(slot)) continue;
    if (published_[slot]) published_.set(mention->getIndex());
    for (auto& [inScope, live] : byCall_) {
      if (inScope[slot]) inScope.set(mention->getIndex());
    }
  }
}

void SlotLiveness::findLaterUses(MachineFunction& function) {
  if (byCall_.empty()) return;
  const MachineFrameInfo& frame = function.getFrameInfo();
  const int slots = frame.getObjectIndexEnd();
  const std::vector<Slots> scopes = std::exchange(byCall_, {});
  if (slots > kMostSlots) return;
  auto step = [&](const MachineInstr& instruction, BitVector& usedLater) {
    for (const MachineOperand& slot : slotsNamedBy(instruction)) {
      const bool overwrites = instruction.mayStore() && !instruction.mayLoad() && !instruction.isInlineAsm();
      usedLater[slot.getIndex()] = !(overwrites && frame.isSpillSlotObjectIndex(slot.getIndex()));
    }
  };
  solveFlow(function, Flow::Backward, slots, step, [&](const MachineInstr& call, const BitVector& usedLater) {
    if (call.getCFIType() == 0) return;
    const BitVector& inScope = scopes[call.getCFIType() - 1].inScope;
    const bool keepsVariables = callsC(call);
    BitVector& live = byCall_.emplace_back(Slots{inScope, usedLater}).live;
    for (unsigned slot = 0; slot < inScope.size(); ++slot)
      live[slot] = inScope[slot] && (live[slot] || keepsVariables || published_[slot]);
    number(call, function, byCall_.size());
  });
}

const SlotLiveness::Slots* SlotLiveness::during(const MachineInstr& call) const {
  const size_t index = size_t{call.getCFIType()} - 1;
  return index < byCall_.size() ? &byCall_[index] : nullptr;
}

}  // namespace gort::backend
