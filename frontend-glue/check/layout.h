// Sizes, alignments and offsets, as gc has them on amd64. The type must not depend on a type parameter.
#pragma once

#include "check/type.h"

namespace gort::check {

// No type is this large; the size of one that would be is capped at this.
constexpr uint64_t kMaxTypeSize = uint64_t{1} << 50;

// Nor is any function's frame, or its arguments and results together.
constexpr uint64_t kMaxFrameSize = uint64_t{1} << 30;

struct TypeLayout {
  uint64_t size;
  uint64_t align;
  uint64_t pointerBytes;             // the length of the prefix that holds all pointers: abi.Type.PtrBytes
  llvm::ArrayRef<uint64_t> offsets;  // of a struct's fields or a tuple's elements
};

const TypeLayout& layoutOf(const Type* type);

inline uint64_t sizeOf(const Type* type) { return layoutOf(type).size; }
inline uint64_t alignOf(const Type* type) { return layoutOf(type).align; }
inline uint64_t offsetOf(const Type* type, unsigned field) { return layoutOf(type).offsets[field]; }
inline bool hasPointers(const Type* type) { return layoutOf(type).pointerBytes != 0; }

}  // namespace gort::check
