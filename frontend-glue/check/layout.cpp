#include "check/layout.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/MathExtras.h>

#include "check/arena.h"
#include "check/cycles.h"
#include "check/predicates.h"

namespace gort::check {
namespace {

using llvm::cast;

constexpr uint64_t kWord = 8;

TypeLayout basicLayout(const Type* type) {
  using enum BasicKind;
  switch (basicKindOf(defaultType(type))) {
    case Invalid:
    case Bool:
    case Int8:
    case Uint8: return {1, 1, 0};
    case Int16:
    case Uint16: return {2, 2, 0};
    case Int32:
    case Uint32:
    case Float32: return {4, 4, 0};
    case Complex64: return {8, 4, 0};
    case Complex128: return {16, 8, 0};
    case String: return {2 * kWord, kWord, kWord};
    case UnsafePointer:
    case UntypedNil: return {kWord, kWord, kWord};
    default: return {8, 8, 0};
  }
}

TypeLayout arrayLayout(const ArrayType* array) {
  const TypeLayout& elem = layoutOf(array->elem);
  uint64_t size = std::min(llvm::SaturatingMultiply<uint64_t>(elem.size, array->length), kMaxTypeSize);
  return {size, elem.align, size && elem.pointerBytes ? size - elem.size + elem.pointerBytes : 0};
}

TypeLayout recordLayout(TypeList fields) {
  TypeLayout record{0, 1, 0};
  llvm::SmallVector<uint64_t, 16> offsets;
  for (const Type* type : fields) {
    const TypeLayout& field = layoutOf(type);
    uint64_t offset = offsets.emplace_back(llvm::alignTo(record.size, field.align));
    if (field.pointerBytes) record.pointerBytes = offset + field.pointerBytes;
    record.align = std::max(record.align, field.align);
    record.size = std::min(offset + field.size, kMaxTypeSize);
  }
  // The address of a final empty field must not point at the next object.
  if (record.size > 0 && offsets.back() == record.size) ++record.size;
  record.size = std::min(llvm::alignTo(record.size, record.align), kMaxTypeSize);
  record.offsets = persist(offsets);
  return record;
}

TypeLayout computeLayout(const Type* type) {
  switch (type->kind()) {
    case Type::Kind::Basic: return basicLayout(type);
    case Type::Kind::Slice: return {3 * kWord, kWord, kWord};
    case Type::Kind::Interface: return {2 * kWord, kWord, 2 * kWord};
    case Type::Kind::Array: return arrayLayout(cast<ArrayType>(type));
    case Type::Kind::Tuple: return recordLayout(cast<TupleType>(type)->elems);
    case Type::Kind::Struct: {
      llvm::SmallVector<const Type*, 16> fields;
      for (const Field& field : cast<StructType>(type)->fields) fields.push_back(field.type);
      return recordLayout(fields);
    }
    case Type::Kind::Named: return isFinite(cast<NamedType>(type)) ? layoutOf(underlying(type)) : TypeLayout{1, 1, 0};
    default: return {kWord, kWord, kWord};
  }
}

}  // namespace

const TypeLayout& layoutOf(const Type* type) {
  if (!type->cachedLayout) type->cachedLayout = make<TypeLayout>(computeLayout(type));
  return *type->cachedLayout;
}

}  // namespace gort::check
