// The collector's share of the backend.
#pragma once

#include "backend/backend.h"

namespace llvm {
class Function;
}

namespace gort::backend {

// Before the first pass, after bodies are imported: declares what the optimiser may assume of the allocator.
void prepareForCollector(llvm::Module& module, const Options& options);

// After inlining, before loops are optimised; not at all without optimisation. Returns whether `function` changed, in
// which case SROA runs again.
bool promoteAllocations(llvm::Function& function);

// After the last pass and after bodies are exported: write barriers, inline allocation, keeping base pointers alive.
void lowerForCollector(llvm::Module& module, const Options& options);

}  // namespace gort::backend
