// The steps of lowerForCollector that have files of their own.
#pragma once

namespace llvm {
class CallInst;
class Function;
}  // namespace llvm

namespace gort::backend {

// Makes the first write to each word of a new object a plain one: the word is null, so a barrier has nothing to keep.
void markInitialisingWrites(llvm::CallInst& allocation);

// Makes sure that a pointer into an object stays in a register or on the stack while pointers derived from it, which
// may lie outside it, are in use.
void keepBasePointersAlive(llvm::Function& function);

}  // namespace gort::backend
