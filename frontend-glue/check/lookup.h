// Fields and methods, promoted ones included.
#pragma once

#include "check/type.h"

namespace gort::check {

// A field or method of some type T. Lookup starts at T, or at its element if T is a pointer; each step along `path`
// takes a field of a struct, which may lie behind an embedded pointer.
struct Member {
  MemberName id;
  const Type* type = nullptr;     // of the field; or the method's FuncType, without its receiver
  llvm::ArrayRef<uint32_t> path;  // to the field itself, or to the embedded field that has the method
  const Type* holder = nullptr;   // the type that has the member, without a pointer. For a method: a NamedType that
                                  // gives the type arguments, or else an interface (named or not) or a type parameter
  Func* method = nullptr;         // the declaration, if it is a method of neither interface nor type parameter
  bool isField = false;
  bool indirect = false;  // T is a pointer, or the way to the holder goes through one
};

struct MemberLookup {
  const Member* member = nullptr;
  bool ambiguous = false;
};

// Finds the shallowest member of that name, whether or not a method is in the method set of `type`.
MemberLookup lookupMember(const Type* type, MemberName id);

struct MethodSet {
  llvm::ArrayRef<const Member*> methods;  // sorted by id
};

llvm::ArrayRef<const Member*> methodSet(const Type* type);

// The method of that name in the method set of `type`, or null.
const Member* findMethod(const Type* type, MemberName id);

// The first method of `interface` that `type` lacks or has with another signature, or null.
const InterfaceMethod* missingMethod(const Type* type, const InterfaceType* interface);

// Considers methods only.
inline bool implements(const Type* type, const InterfaceType* interface) { return !missingMethod(type, interface); }

}  // namespace gort::check
