// What expressions evaluate to.
#pragma once

#include <llvm/IR/Value.h>

#include "lower/shape.h"

namespace gort::lower {

// A flat value has a part for each scalar of its shape. Any other has one: its address, or null if it is zero.
struct Value {
  const Type* type = nullptr;
  llvm::SmallVector<llvm::Value*, 3> parts;
  // The address is that of a variable, so the value lasts only until the next assignment or call.
  bool borrowed = false;

  llvm::Value* scalar() const { return parts[0]; }
  llvm::Value* data() const { return parts[0]; }
  llvm::Value* length() const { return parts[1]; }
  llvm::Value* capacity() const { return parts.back(); }
  llvm::Value* typeWord() const { return parts[0]; }
  llvm::Value* dataWord() const { return parts[1]; }

  Value as(const Type* other) const { return {other, parts, borrowed}; }
};

using Values = llvm::SmallVector<Value, 2>;

// Somewhere to store a value.
struct Place {
  enum class Storage : uint8_t {
    Stack,
    Result,  // on the stack, and read by a recovery from a fault at any instruction
    Fresh,   // just allocated and still zero
    Shared,  // may be in the heap or a global, so overwriting a pointer takes the barrier
  };

  const Type* type;
  llvm::Value* address;
  Storage storage = Storage::Shared;
};

}  // namespace gort::lower
