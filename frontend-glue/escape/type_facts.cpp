#include "escape/type_facts.h"

#include <llvm/Support/MathExtras.h>

#include "check/layout.h"

namespace gort::escape {

using namespace check;
using llvm::dyn_cast;
using llvm::isa;

namespace {

constexpr uint64_t kWord = 8;

bool anyTerm(const TypeParam* param, bool (*test)(const Type*)) {
  const InterfaceType* constraint = param->constraint();
  return !constraint->hasTerms || llvm::any_of(constraint->terms, [&](const Term& term) { return test(term.type); });
}

// Applies `test` to what a struct or array is made of, or else returns `otherwise`.
bool anyPart(const Type* type, bool (*test)(const Type*), bool otherwise) {
  if (auto* array = underlyingAs<ArrayType>(type)) return array->length > 0 && test(array->elem);
  if (auto* record = underlyingAs<StructType>(type))
    return llvm::any_of(record->fields, [&](const Field& field) { return test(field.type); });
  return otherwise;
}

// A term may mention the parameter that it constrains, so its parts are not looked into.
bool termMayHoldPointers(const Type* type) { return type->hasTypeParams() || mayHoldPointers(type); }

}  // namespace

bool mayHoldPointers(const Type* type) {
  if (isa<BasicType>(type)) return isString(type) || isUnsafePointer(type);
  if (isa<TupleType>(type)) return true;
  if (!type->hasTypeParams()) return hasPointers(type);
  if (auto* param = dyn_cast<TypeParam>(type)) return anyTerm(param, termMayHoldPointers);
  return anyPart(type, mayHoldPointers, !isa<BasicType>(underlying(type)) || mayHoldPointers(underlying(type)));
}

bool mayHoldNonStringPointers(const Type* type) {
  return mayHoldPointers(type) && anyPart(type, mayHoldNonStringPointers, !isString(type));
}

uint64_t estimatedSize(const Type* type) {
  if (!type->hasTypeParams()) return sizeOf(defaultType(type));
  if (auto* array = underlyingAs<ArrayType>(type))
    return llvm::SaturatingMultiply<uint64_t>(array->length, estimatedSize(array->elem));
  auto* record = underlyingAs<StructType>(type);
  if (!record) return kWord;
  uint64_t size = 0;
  for (const Field& field : record->fields) size = llvm::SaturatingAdd(size, estimatedSize(field.type));
  return size;
}

Boxing boxingOf(const Type* type) {
  const Type* base = underlying(type);
  if (isa<PointerType, MapType, ChanType, FuncType, InterfaceType>(base) || isUnsafePointer(base))
    return Boxing::Direct;
  if (isa<BasicType, SliceType>(base)) return Boxing::Boxed;
  return type->hasTypeParams() || (sizeOf(type) == kWord && hasPointers(type)) ? Boxing::Unknown : Boxing::Boxed;
}

bool mayBeArray(const Type* type) {
  auto isArray = [](const Type* term) { return isa<ArrayType>(underlying(term)); };
  auto* param = dyn_cast<TypeParam>(type);
  return param ? anyTerm(param, isArray) : isArray(type);
}

int derefsTo(const Member& member, const Type* type) {
  int derefs = 0;
  for (uint32_t index : member.path) {
    if (auto* pointer = coreAs<PointerType>(type)) {
      type = pointer->elem;
      ++derefs;
    }
    type = coreAs<StructType>(type)->fields[index].type;
  }
  if (member.isField) return derefs;
  bool wantsPointer = member.method && member.method->hasPointerReceiver;
  return derefs + isa<PointerType>(underlying(type)) - wantsPointer;
}

}  // namespace gort::escape
