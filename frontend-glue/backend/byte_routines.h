// Replaces the C library's byte routines where the length is not a small constant. It runs after optimisation, which
// understands only the library's.
#pragma once

namespace llvm {
class Module;
}

namespace gort::backend {

// A signal cannot preempt the library's memmove and memset, so the runtime does long ones in pieces.
void makeLongCopiesPreemptible(llvm::Module& module);

void useOwnComparison(llvm::Module& module);

}  // namespace gort::backend
