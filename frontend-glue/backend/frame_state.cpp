// Specific to x86-64. LLVM installs no header of its opcodes, so they are told apart by name.
#include "backend/frame_state.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/TargetFrameLowering.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

namespace gort::backend {

void FrameState::advance(const llvm::MachineInstr& instruction) {
  const bool setsUp = instruction.getFlag(llvm::MachineInstr::FrameSetup);
  if ((!setsUp && !instruction.getFlag(llvm::MachineInstr::FrameDestroy)) || instruction.isMetaInstruction()) return;
  const llvm::MachineFunction& function = *instruction.getMF();
  const llvm::TargetSubtargetInfo& target = function.getSubtarget();
  const llvm::StringRef opcode = target.getInstrInfo()->getName(instruction.getOpcode());
  const bool writesFramePointer =
      target.getFrameLowering()->hasFP(function) &&
      instruction.definesRegister(target.getRegisterInfo()->getFrameRegister(function), nullptr);
  if (writesFramePointer) {
    *this = {.frameless = !setsUp, .depth = 0};
  } else if (!frameless) {
    return;
  } else if (opcode.starts_with("PUSH64")) {
    ++depth;
  } else if (opcode.starts_with("POP64")) {
    --depth;
  } else if (opcode.starts_with("SUB64ri") || opcode.starts_with("ADD64ri")) {
    const int64_t words = instruction.getOperand(2).getImm() / 8;
    depth += opcode.starts_with("SUB") ? words : -words;
  }
}

std::vector<FrameState> frameStatesOfBlocks(const llvm::MachineFunction& function) {
  std::vector<FrameState> states(function.getNumBlockIDs());
  for (const llvm::MachineBasicBlock* block : llvm::depth_first(&function)) {
    FrameState state = states[block->getNumber()];
    for (const llvm::MachineInstr& instruction : *block) state.advance(instruction);
    for (const llvm::MachineBasicBlock* next : block->successors()) {
      if (next != block) states[next->getNumber()] = state;
    }
  }
  return states;
}

}  // namespace gort::backend
