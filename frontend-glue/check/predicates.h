// Questions about types. Those about kinds look at the underlying type, and are false for a type parameter.
#pragma once

#include "check/type.h"

namespace gort::check {

// BasicKind::Invalid if the underlying type is not basic.
inline BasicKind basicKindOf(const Type* type) {
  const auto* basic = underlyingAs<BasicType>(type);
  return basic ? basic->basicKind : BasicKind::Invalid;
}

template <BasicKind... kinds>
bool isBasic(const Type* type) {
  return ((1U << unsigned(kinds)) | ...) >> unsigned(basicKindOf(type)) & 1;
}

inline bool isBoolean(const Type* type) { return isBasic<BasicKind::Bool, BasicKind::UntypedBool>(type); }
inline bool isString(const Type* type) { return isBasic<BasicKind::String, BasicKind::UntypedString>(type); }
inline bool isUnsafePointer(const Type* type) { return isBasic<BasicKind::UnsafePointer>(type); }

inline bool isUnsigned(const Type* type) {
  using enum BasicKind;
  return isBasic<Uint, Uint8, Uint16, Uint32, Uint64, Uintptr>(type);
}
inline bool isInteger(const Type* type) {
  using enum BasicKind;
  return isBasic<Int, Int8, Int16, Int32, Int64, UntypedInt, UntypedRune>(type) || isUnsigned(type);
}
inline bool isFloat(const Type* type) {
  return isBasic<BasicKind::Float32, BasicKind::Float64, BasicKind::UntypedFloat>(type);
}
inline bool isComplex(const Type* type) {
  return isBasic<BasicKind::Complex64, BasicKind::Complex128, BasicKind::UntypedComplex>(type);
}
inline bool isNumeric(const Type* type) { return isInteger(type) || isFloat(type) || isComplex(type); }
inline bool isInterface(const Type* type) { return llvm::isa<InterfaceType>(underlying(type)); }

inline bool isUntyped(const Type* type) {
  const auto* basic = llvm::dyn_cast<BasicType>(type);
  return basic && basic->basicKind >= BasicKind::UntypedBool;
}

// The type that an untyped constant takes where the context gives none. Any other type is returned as it is.
const Type* defaultType(const Type* type);

// The underlying type that all types of a type parameter's set share, or null. For other types, the underlying type.
const Type* coreType(const Type* type);

// Whether == is defined. Interfaces count as comparable.
bool isComparable(const Type* type);

bool identicalIgnoringTags(const Type* a, const Type* b);

}  // namespace gort::check
