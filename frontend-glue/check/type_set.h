// The sets of types that constraints describe.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include "check/type.h"

namespace gort::check {

using TermList = llvm::SmallVector<Term, 4>;

// Whether every type of `inner` is one of `outer`.
bool covers(Term outer, Term inner);
bool covers(llvm::ArrayRef<Term> outer, Term inner);

inline bool hasNoTypes(const InterfaceType* interface) { return interface->hasTerms && interface->terms.empty(); }

// Keeps the terms of `terms` disjoint.
void addToUnion(TermList& terms, Term term);
TermList intersect(llvm::ArrayRef<Term> a, llvm::ArrayRef<Term> b);

// Whether `test` holds for the underlying type; or, for a type parameter, for that of each of its terms, of which it
// must have some.
bool allUnderlying(const Type* type, llvm::function_ref<bool(const Type*)> test);

// The same, but `test` sees the types themselves.
bool allTypes(const Type* type, llvm::function_ref<bool(const Type*)> test);

// Whether == is defined and never panics.
bool isStrictlyComparable(const Type* type);

// The part of `type` that makes == undefined, or null.
const Type* incomparablePart(const Type* type, bool strictly = false);

// The types that `type` is spelt with: elements, fields, signatures, terms and type arguments.
void forEachPart(const Type* type, llvm::function_ref<void(const Type*)> visit);

// Visits each type parameter that `type` mentions, once.
void forEachTypeParam(const Type* type, llvm::function_ref<void(const TypeParam*)> visit);

}  // namespace gort::check
