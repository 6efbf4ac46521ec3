// Takes bounds and nil checks out of inner loops, which then have one exit and can be vectorised.
//
// A test before the loop decides whether any check could fail in any iteration. If none can, a copy without the checks
// runs; otherwise the loop runs as written, so that a panic comes after the same side effects.
#pragma once

#include <llvm/IR/PassManager.h>

namespace gort::backend {

// Needs loops in simplified and closed form.
struct HoistChecksPass : llvm::PassInfoMixin<HoistChecksPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace gort::backend
