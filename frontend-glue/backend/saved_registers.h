// Which callee-saved registers hold something that is needed after a call.
#pragma once

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/CodeGen/Register.h>

#include <optional>

namespace llvm {
class MachineFunction;
class MachineInstr;
}  // namespace llvm

namespace gort::backend {

// In the order of gort_frame_map.saved.
std::optional<unsigned> savedRegisterIndex(const llvm::MachineFunction& function, llvm::Register reg);

// A register that holds a byte may have the rest of an old pointer above it.
enum class Reads { All, WholeWords };

void forEachCallWithLiveRegisters(const llvm::MachineFunction& function, Reads counted,
                                  llvm::function_ref<void(const llvm::MachineInstr&, const llvm::BitVector&)> visit);

// The runtime's frames have no maps, so a dead pointer that they save would keep its object for as long as a goroutine
// waits. This zeroes such registers before the calls that may wait. It runs once the prologue is in place.
void clearDeadRegistersBeforeWaits(llvm::MachineFunction& function);

}  // namespace gort::backend
