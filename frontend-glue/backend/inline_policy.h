// Which calls are inlined. Code growth is compile time, so it is spent where it is likely to pay: in loops.
#pragma once

#include <llvm/IR/PassManager.h>

namespace gort::backend {

// No larger function, by hotSize, is worth offering to other packages.
inline constexpr unsigned kLargestExportedBody = 100;

// Notes which calls are in loops. The inliner's own edits would leave a loop analysis stale.
void markCallsInLoops(llvm::Function& function);

void registerInlinePolicy(llvm::ModuleAnalysisManager& analyses);

}  // namespace gort::backend
