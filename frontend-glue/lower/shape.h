// How the values of a type are held and copied.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <vector>

#include "check/layout.h"
#include "check/predicates.h"

namespace gort::lower {

using check::alignOf;
using check::hasPointers;
using check::offsetOf;
using check::sizeOf;
using check::Type;
using check::TypeList;
using check::underlyingAs;
using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;

inline constexpr unsigned kWordSize = 8;
inline constexpr unsigned kIntegerSlots = 9;
inline constexpr unsigned kFloatSlots = 15;

struct Scalar {
  enum class Role : uint8_t {
    Integer,
    Float,
    Bool,
    Length,    // of a string or slice, or a capacity: never negative
    Pointer,   // that the collector follows
    TypeWord,  // the first word of an interface, which is kept alive by other means
  };

  Role role;
  uint8_t size;
  uint32_t offset;
};

// A flat value is a list of scalars. Any other value is always in memory.
struct Shape {
  bool flat = true;
  bool fitsSlots = true;  // by reflect's rule, which refuses even an empty array of length 2
  unsigned integers = 0;
  unsigned floats = 0;
  llvm::SmallVector<Scalar, 3> scalars;
};

const Shape& shapeOf(const Type* type);
inline bool isFlat(const Type* type) { return shapeOf(type).flat; }

// Whether an interface holds the value itself as its data word.
inline bool isPointerShaped(const Type* type) { return sizeOf(type) == kWordSize && hasPointers(type); }

// Whether values are equal exactly when their bytes are.
bool isRegularMemory(const Type* type);

// A bit for each word of the prefix that holds pointers, padded to whole words.
std::vector<uint8_t> pointerMask(const Type* type);

// A struct that the compiler lays out for itself: a closure, or the arguments of a deferred call.
const check::StructType* recordOf(TypeList fields);

// A map keeps its entries in groups: a control word, then the slots. A larger key or element is behind a pointer.
inline constexpr int64_t kMapGroupSlots = 8;
inline constexpr uint64_t kMaxInlineMapBytes = 128;
const Type* mapGroup(const check::MapType* map);

// Of a pointer, slice, array, map or channel.
const Type* elementOf(const Type* type);
inline const Type* fieldOf(const Type* type, unsigned index) {
  return underlyingAs<check::StructType>(type)->fields[index].type;
}

inline const Type* basicType(check::BasicKind kind) { return check::BasicType::get(kind); }
inline const Type* boolType() { return basicType(check::BasicKind::Bool); }
inline const Type* byteType() { return basicType(check::BasicKind::Uint8); }
inline const Type* runeType() { return basicType(check::BasicKind::Int32); }
inline const Type* intType() { return basicType(check::BasicKind::Int); }
inline const Type* uintptrType() { return basicType(check::BasicKind::Uintptr); }
inline const Type* stringType() { return basicType(check::BasicKind::String); }
inline const Type* unsafePointerType() { return basicType(check::BasicKind::UnsafePointer); }
inline const Type* pointerTo(const Type* type) { return check::PointerType::get(type); }

inline bool isPointer(const Type* type) { return underlyingAs<check::PointerType>(type) != nullptr; }
inline bool isSlice(const Type* type) { return underlyingAs<check::SliceType>(type) != nullptr; }
inline bool isArray(const Type* type) { return underlyingAs<check::ArrayType>(type) != nullptr; }
inline bool isMap(const Type* type) { return underlyingAs<check::MapType>(type) != nullptr; }
inline bool isEmptyInterface(const Type* type) {
  const auto* interface = underlyingAs<check::InterfaceType>(type);
  return interface && interface->methods.empty();
}

}  // namespace gort::lower
