// Cheap measurements of a function, from which the backend decides how much work it deserves.
#pragma once

#include <llvm/ADT/SmallPtrSet.h>

namespace llvm {
class BasicBlock;
class Function;
}  // namespace llvm

namespace gort::backend {

// Whether `block` leads straight to a panic.
bool isCold(const llvm::BasicBlock& block);

// Instructions outside cold blocks. Counting stops soon after `limit`.
unsigned hotSize(const llvm::Function& function, unsigned limit);

size_t countLoops(const llvm::Function& function);

llvm::SmallPtrSet<const llvm::BasicBlock*, 32> blocksInLoops(const llvm::Function& function);

}  // namespace gort::backend
