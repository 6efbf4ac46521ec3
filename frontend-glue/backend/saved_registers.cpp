#include "backend/saved_registers.h"

#include <gort/code_table.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

#include "backend/machine_flow.h"

namespace gort::backend {
namespace {

using namespace llvm;

struct Part {
  std::optional<uint8_t> index;
  bool whole = false;
  bool replacesAll = false;  // Writing it leaves nothing of the old value.
};

std::vector<Part> describeRegisters(const TargetRegisterInfo& target) {
  constexpr std::pair<StringLiteral, StringLiteral> kNames[GORT_SAVED_REGISTERS] = {
      {"RBX", "EBX"}, {"R12", "R12D"}, {"R13", "R13D"}, {"R14", "R14D"}, {"R15", "R15D"}};
  std::vector<Part> parts(target.getNumRegs());
  for (unsigned reg = 1; reg < parts.size(); ++reg) {
    for (auto [index, names] : enumerate(kNames)) {
      if (names.first != target.getName(reg)) continue;
      for (MCPhysReg part : target.subregs_inclusive(reg))
        parts[part] = {index, part == reg, part == reg || names.second == target.getName(part)};
    }
  }
  return parts;
}

Part partOf(const MachineFunction& function, Register reg) {
  static const std::vector<Part> parts = describeRegisters(*function.getSubtarget().getRegisterInfo());
  return parts[reg.id()];
}

void stepBack(const MachineInstr& instruction, Reads counted, BitVector& live) {
  for (const MachineOperand& written : instruction.all_defs()) {
    const Part part = partOf(*instruction.getMF(), written.getReg());
    if (part.replacesAll && !written.isImplicit()) live.reset(*part.index);
  }
  for (const MachineOperand& read : instruction.all_uses()) {
    const Part part = partOf(*instruction.getMF(), read.getReg());
    if (part.index && read.readsReg() && (part.whole || counted == Reads::All)) live.set(*part.index);
  }
}

bool mayWait(const MachineInstr& instruction) {
  constexpr StringLiteral kPrefixes[] = {"gort_select", "gort_chan_recv",  "gort_chan_send",  "gort_sleep",
                                         "gort_poll_",  "gort_semacquire", "gort_notify_wait"};
  if (!instruction.isCall() || !instruction.getOperand(0).isGlobal()) return false;
  const StringRef callee = instruction.getOperand(0).getGlobal()->getName();
  return any_of(kPrefixes, [&](StringRef prefix) { return callee.starts_with(prefix); });
}

}  // namespace

std::optional<unsigned> savedRegisterIndex(const MachineFunction& function, Register reg) {
  return partOf(function, reg).index;
}

void forEachCallWithLiveRegisters(const MachineFunction& function, Reads counted,
                                  function_ref<void(const MachineInstr&, const BitVector&)> visit) {
  auto step = [&](const MachineInstr& instruction, BitVector& live) { stepBack(instruction, counted, live); };
  solveFlow(function, Flow::Backward, GORT_SAVED_REGISTERS, step, visit);
}

void clearDeadRegistersBeforeWaits(MachineFunction& function) {
  if (none_of(function, [](const MachineBasicBlock& block) { return any_of(block, mayWait); })) return;
  SmallVector<std::pair<MachineInstr*, Register>> dead;
  forEachCallWithLiveRegisters(function, Reads::All, [&](const MachineInstr& call, const BitVector& live) {
    if (!mayWait(call)) return;
    // The others are the caller's.
    for (const CalleeSavedInfo& saved : function.getFrameInfo().getCalleeSavedInfo()) {
      const std::optional<unsigned> index = savedRegisterIndex(function, saved.getReg());
      if (index && !live[*index]) dead.emplace_back(const_cast<MachineInstr*>(&call), saved.getReg());
    }
  });
  for (auto [call, reg] : dead) {
    DebugLoc location = call->getDebugLoc();
    function.getSubtarget().getInstrInfo()->buildClearRegister(reg, *call->getParent(), call, location);
  }
}

}  // namespace gort::backend
