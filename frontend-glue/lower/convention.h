// Where a signature's arguments and results travel. docs/go-conventions.md gives the rule.
#pragma once

#include <llvm/IR/DerivedTypes.h>

#include "lower/shape.h"

namespace gort::lower {

// One parameter or result.
struct Slot {
  const Type* type;
  bool inFrame = false;
  uint64_t frameOffset = 0;
  // Unless in the frame, for each scalar: 0 for a register, else its negative offset from the frame pointer.
  llvm::SmallVector<int16_t, 3> spills;
};

struct Convention {
  // A receiver counts as the first parameter.
  Convention(const check::FuncType* signature, llvm::LLVMContext& context);

  bool needsFrame() const { return frameSize + spillSize != 0; }
  // The context and the frame pointer come first.
  unsigned firstParameter() const { return needsFrame() ? 2 : 1; }

  const check::FuncType* signature;
  llvm::SmallVector<Slot, 4> params;
  llvm::SmallVector<Slot, 2> results;
  uint64_t frameSize = 0;
  uint64_t spillSize = 0;  // of the words below the frame pointer
  llvm::FunctionType* type;
  llvm::AttributeList attributes;
};

llvm::Type* scalarType(Scalar scalar, llvm::LLVMContext& context);

// Void, the one type, or a struct of them all.
llvm::Type* resultType(llvm::ArrayRef<llvm::Type*> scalars, llvm::LLVMContext& context);

const check::FuncType* withReceiver(const Type* receiver, const check::FuncType* signature);

}  // namespace gort::lower
