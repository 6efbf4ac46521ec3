// Encodes a function's frame map of <gort/code_table.h>.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <string>

#include "backend/slot_liveness.h"

namespace gort::backend {

struct FrameMap {
  // Of a function whose code is final. Empty if its frame must be scanned whole.
  static FrameMap of(const llvm::MachineFunction& function, const SlotLiveness& liveness);

  std::string layout;                                            // The header and the slots.
  llvm::DenseMap<const llvm::MachineInstr*, std::string> calls;  // What follows the address in the entry of each.
};

}  // namespace gort::backend
