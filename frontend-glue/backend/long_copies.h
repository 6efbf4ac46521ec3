#pragma once

namespace llvm {
class Module;
}

namespace gort::backend {

// The C library's memmove cannot be preempted, so copies and clears that may be long call the runtime's own.
void makeLongCopiesPreemptible(llvm::Module& module);

}  // namespace gort::backend
