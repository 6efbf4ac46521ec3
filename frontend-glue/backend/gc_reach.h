// Follows the address of an allocation through one function.
#pragma once

namespace llvm {
class CallInst;
}

namespace gort::backend {

enum class Reach {
  Direct,   // Only by values computed from the latest result of the call.
  Merged,   // Also through a phi or a stack variable, which in a loop may still hold an earlier result.
  Escapes,  // Perhaps by the heap, a caller or another goroutine.
};

Reach reachOf(llvm::CallInst& allocation);

}  // namespace gort::backend
