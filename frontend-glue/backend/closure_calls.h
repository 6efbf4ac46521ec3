#pragma once

namespace llvm {
class Function;
}

namespace gort::backend {

// Makes direct every call of a closure that `function` itself builds. LLVM cannot, since it does not know that a
// closure's code never changes. Returns whether it found one.
bool resolveClosureCalls(llvm::Function& function);

}  // namespace gort::backend
