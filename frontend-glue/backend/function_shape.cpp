#include "backend/function_shape.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>

namespace gort::backend {

bool isCold(const llvm::BasicBlock& block) { return llvm::isa<llvm::UnreachableInst>(block.getTerminator()); }

unsigned hotSize(const llvm::Function& function, unsigned limit) {
  unsigned size = 0;
  for (const llvm::BasicBlock& block : function) {
    size += isCold(block) ? 0 : block.size();
    if (size > limit) break;
  }
  return size;
}

size_t countLoops(const llvm::Function& function) {
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> backEdges;
  llvm::FindFunctionBackedges(function, backEdges);
  return backEdges.size();
}

llvm::SmallPtrSet<const llvm::BasicBlock*, 32> blocksInLoops(const llvm::Function& function) {
  llvm::SmallPtrSet<const llvm::BasicBlock*, 32> blocks;
  for (auto component = llvm::scc_begin(&function); !component.isAtEnd(); ++component) {
    if (component.hasCycle()) blocks.insert_range(*component);
  }
  return blocks;
}

}  // namespace gort::backend
