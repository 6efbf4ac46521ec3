// Where the return address is at each instruction of a machine function, so that a signal can unwind from anywhere.
#pragma once

#include <cstdint>
#include <vector>

namespace llvm {
class MachineFunction;
class MachineInstr;
}  // namespace llvm

namespace gort::backend {

struct FrameState {
  bool frameless = true;
  uint32_t depth = 0;  // While frameless, words between the stack pointer and the return address.

  void advance(const llvm::MachineInstr& instruction);
};

// The state on entry to each block, by its number.
std::vector<FrameState> frameStatesOfBlocks(const llvm::MachineFunction& function);

}  // namespace gort::backend
