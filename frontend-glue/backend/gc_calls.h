// Recognises the calls that compiled Go makes to the heap.
#pragma once

#include <cstdint>
#include <optional>

namespace llvm {
class CallInst;
class Value;
}  // namespace llvm

namespace gort::backend {

inline constexpr uint64_t kWordBytes = 8;

struct Layout {
  uint64_t size = 0;
  uint64_t pointerBytes = 0;
  uint64_t pointers = 0;  // One bit for each of the first 64 words.

  Layout repeated(uint64_t count) const;
};

// The contents of a constant gort_type.
std::optional<Layout> constantLayout(llvm::Value* type);

// Lets constantLayout go on working once the optimiser has dropped an initialiser that another package provides.
void rememberLayout(llvm::Value* type);

bool isAllocation(const llvm::CallInst& call);

// The layout of the whole object, if `call` is an allocation of a known size.
std::optional<Layout> allocatedLayout(const llvm::CallInst& call);

// A call of gort_typedmemmove, gort_typedslicecopy or gort_typedmemclr.
struct TypedWrite {
  llvm::Value* to;
  llvm::Value* from;   // Null when clearing.
  llvm::Value* count;  // Of elements.
  Layout element;

  // The layout of all that is written, if the count is constant.
  std::optional<Layout> whole() const;
};
std::optional<TypedWrite> asTypedWrite(const llvm::CallInst& call);

// Replaces a typed write that needs no barrier by an intrinsic. Long ones stay, since only the runtime's copy can be
// preempted. Returns whether `call` is gone.
bool replaceByPlainWrite(llvm::CallInst& call, const TypedWrite& write);

// Rewrites a typed write to the stack, or a short one, in terms that SROA understands. Returns whether `call` is gone.
bool simplifyTypedWrite(llvm::CallInst& call);

// Whether every object that `pointer` may point into is on the stack.
bool isOnStack(const llvm::Value* pointer);

}  // namespace gort::backend
