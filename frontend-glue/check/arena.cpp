#include "check/arena.h"

#include <llvm/Support/Allocator.h>

namespace gort::check {

void* allocatePermanent(size_t size, size_t align) {
  static auto* arena = new llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, 1 << 16>;
  return arena->Allocate(size, align);
}

}  // namespace gort::check
