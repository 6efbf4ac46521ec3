// Data flow over a machine function, for facts that hold if they hold on some path.
#pragma once

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace llvm {
class MachineFunction;
class MachineInstr;
}  // namespace llvm

namespace gort::backend {

enum class Flow { Forward, Backward };

// `step` sets and clears facts for one instruction. `atCall` then sees each call with the facts that flow into it.
void solveFlow(const llvm::MachineFunction& function, Flow direction, unsigned factCount,
               llvm::function_ref<void(const llvm::MachineInstr&, llvm::BitVector&)> step,
               llvm::function_ref<void(const llvm::MachineInstr&, const llvm::BitVector&)> atCall);

}  // namespace gort::backend
