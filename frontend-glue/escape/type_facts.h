// Questions about types that may depend on type parameters. A generic body is analysed once, so each answer about
// pointers holds for every instance.
#pragma once

#include "check/predicates.h"
#include "check/results.h"

namespace gort::escape {

bool mayHoldPointers(const check::Type* type);
bool mayHoldNonStringPointers(const check::Type* type);

// Exact, except that a type parameter counts as one word.
uint64_t estimatedSize(const check::Type* type);

// How a value is kept in an interface: in the data word, in a box that the word points to, or either way.
enum class Boxing { Direct, Boxed, Unknown };
Boxing boxingOf(const check::Type* type);

template <typename T>
const T* coreAs(const check::Type* type) {
  return llvm::dyn_cast_or_null<T>(check::coreType(type));
}

// Whether indexing or slicing a value of this type may reach into the value itself.
bool mayBeArray(const check::Type* type);

// How many pointers lie between a value of type `type` and the field that `member` denotes; or the receiver that the
// method gets, which is -1 if that is the address of (a part of) the value.
int derefsTo(const check::Member& member, const check::Type* type);

}  // namespace gort::escape
