// Functions that no source declares: method wrappers, and the equality and hash functions of types.
#pragma once

#include "lower/unit.h"

namespace gort::lower {

// The method `id` as a function whose first parameter has exactly the type `receiver`.
Code methodCode(Unit& unit, const Type* receiver, check::MemberName id);

// The same, taking the data word of an interface that holds a `type`.
llvm::Function* interfaceMethodCode(Unit& unit, const Type* type, check::MemberName id);

// The code of a method value, whose closure is laid out as boundMethodRecord says.
llvm::Function* boundMethodCode(Unit& unit, const Type* receiver, const check::Member& member);
inline const Type* boundMethodRecord(const Type* receiver) { return recordOf({uintptrType(), receiver}); }

// func(x, y unsafe.Pointer) bool
const check::FuncType* equalSignature();
llvm::Function* equalFunction(Unit& unit, const Type* type);

// func(x unsafe.Pointer, seed uintptr) uintptr
llvm::Constant* hashFunction(Unit& unit, const Type* type);

}  // namespace gort::lower
