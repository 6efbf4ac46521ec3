#include "backend/slot_liveness.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "backend/machine_flow.h"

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

// As one that defers does. Its variables may then be reached by way of the heap, where the collector does not look.
bool publishesAVariable(const Function& function) {
  return any_of(instructions(function), [](const Instruction& instruction) {
    const auto* store = dyn_cast<StoreInst>(&instruction);
    return store != nullptr && isa<AllocaInst>(getUnderlyingObject(store->getValueOperand())) &&
           !isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand()));
  });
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
  publishes_ = publishesAVariable(function.getFunction());
  solveFlow(function, Flow::Forward, slots, step, [&](const MachineInstr& call, const BitVector& inScope) {
    // Checks that fail are most of a function's calls, and worth an entry only if deferred calls run on top of them.
    if (!returns(call) && !publishes_ && !function.getFunction().doesNotReturn()) return;
    byCall_.push_back({inScope, {}});
    number(call, function, byCall_.size());
  });
}

void SlotLiveness::followMerges() {
  for (auto [slot, mention] : enumerate(mentions_)) {
    if (mention == nullptr || mention->getIndex() == static_cast<int>(slot)) continue;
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
    const bool keepsVariables = publishes_ || callsC(call);
    BitVector& live = byCall_.emplace_back(Slots{inScope, usedLater}).live;
    for (unsigned slot = 0; slot < inScope.size(); ++slot) live[slot] = inScope[slot] && (live[slot] || keepsVariables);
    number(call, function, byCall_.size());
  });
}

const SlotLiveness::Slots* SlotLiveness::during(const MachineInstr& call) const {
  const size_t index = size_t{call.getCFIType()} - 1;
  return index < byCall_.size() ? &byCall_[index] : nullptr;
}

}  // namespace gort::backend
