#include "lower/shape.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/MathExtras.h>

#include <memory>

namespace gort::lower {
namespace {

using Role = Scalar::Role;

void add(Shape& shape, Role role, uint64_t size, uint64_t offset) {
  shape.scalars.push_back({role, static_cast<uint8_t>(size), static_cast<uint32_t>(offset)});
  ++(role == Role::Float ? shape.floats : shape.integers);
}

void addPart(Shape& shape, const Type* part, uint64_t offset) {
  const Shape& inner = shapeOf(part);
  shape.fitsSlots &=
      inner.fitsSlots && shape.integers + inner.integers <= kIntegerSlots && shape.floats + inner.floats <= kFloatSlots;
  if (!shape.fitsSlots) return;
  for (Scalar scalar : inner.scalars) add(shape, scalar.role, scalar.size, offset + scalar.offset);
}

void addBasic(Shape& shape, const Type* type) {
  uint64_t size = sizeOf(type);
  if (check::isString(type)) {
    add(shape, Role::Pointer, kWordSize, 0);
    add(shape, Role::Length, kWordSize, kWordSize);
  } else if (check::isComplex(type)) {
    add(shape, Role::Float, size / 2, 0);
    add(shape, Role::Float, size / 2, size / 2);
  } else if (check::isUnsafePointer(type)) {
    add(shape, Role::Pointer, size, 0);
  } else {
    add(shape, check::isBoolean(type) ? Role::Bool : check::isFloat(type) ? Role::Float : Role::Integer, size, 0);
  }
}

Shape measure(const Type* type) {
  Shape shape;
  if (isa<check::BasicType>(type)) {
    addBasic(shape, type);
  } else if (isa<check::SliceType>(type)) {
    add(shape, Role::Pointer, kWordSize, 0);
    add(shape, Role::Length, kWordSize, kWordSize);
    add(shape, Role::Length, kWordSize, 2 * kWordSize);
  } else if (isa<check::InterfaceType>(type)) {
    add(shape, Role::TypeWord, kWordSize, 0);
    add(shape, Role::Pointer, kWordSize, kWordSize);
  } else if (const auto* array = dyn_cast<check::ArrayType>(type)) {
    if (array->length == 1) addPart(shape, array->elem, 0);
    if (array->length > 1) shape.fitsSlots = false;
  } else if (const auto* record = dyn_cast<check::StructType>(type)) {
    for (unsigned i = 0; i < record->fields.size(); ++i) addPart(shape, record->fields[i].type, offsetOf(type, i));
  } else {
    add(shape, Role::Pointer, kWordSize, 0);
  }
  if (shape.fitsSlots) return shape;
  return {.flat = sizeOf(type) == 0, .fitsSlots = false};
}

void markPointers(std::vector<uint8_t>& mask, const Type* type, uint64_t offset) {
  if (!hasPointers(type)) return;
  if (const auto* array = underlyingAs<check::ArrayType>(type)) {
    for (int64_t i = 0; i < array->length; ++i) markPointers(mask, array->elem, offset + i * sizeOf(array->elem));
  } else if (const auto* record = underlyingAs<check::StructType>(type)) {
    for (unsigned i = 0; i < record->fields.size(); ++i)
      markPointers(mask, record->fields[i].type, offset + offsetOf(type, i));
  } else {
    uint64_t word = offset / kWordSize + (check::isInterface(type) ? 1 : 0);
    mask[word / 8] |= 1 << (word % 8);
  }
}

}  // namespace

const Shape& shapeOf(const Type* type) {
  static llvm::DenseMap<const Type*, std::unique_ptr<Shape>> shapes;
  type = check::underlying(type);
  if (auto known = shapes.find(type); known != shapes.end()) return *known->second;
  auto shape = std::make_unique<Shape>(measure(type));
  return *(shapes[type] = std::move(shape));
}

bool isRegularMemory(const Type* type) {
  type = check::underlying(type);
  if (const auto* array = dyn_cast<check::ArrayType>(type))
    return isRegularMemory(array->elem) || (array->length == 0 && check::isComparable(array->elem));
  if (const auto* record = dyn_cast<check::StructType>(type)) {
    uint64_t used = 0;
    for (const check::Field& field : record->fields) {
      if (field.id.name.isBlank() || !isRegularMemory(field.type)) return false;
      used += sizeOf(field.type);
    }
    return used == sizeOf(type);
  }
  return check::isInteger(type) || check::isBoolean(type) || check::isUnsafePointer(type) ||
         isa<check::PointerType, check::ChanType>(type);
}

std::vector<uint8_t> pointerMask(const Type* type) {
  std::vector<uint8_t> mask(llvm::alignTo(check::layoutOf(type).pointerBytes / kWordSize, 64) / 8);
  markPointers(mask, type, 0);
  return mask;
}

const check::StructType* recordOf(TypeList fields) {
  static const check::MemberName id{Name::get("F")};
  llvm::SmallVector<check::Field, 8> list;
  for (const Type* field : fields) list.push_back({id, field});
  return check::StructType::get(list);
}

const Type* mapGroup(const check::MapType* map) {
  auto stored = [](const Type* type) { return sizeOf(type) > kMaxInlineMapBytes ? unsafePointerType() : type; };
  const Type* slot = recordOf({stored(map->key), stored(map->elem)});
  return recordOf({uintptrType(), check::ArrayType::get(slot, kMapGroupSlots)});
}

const Type* elementOf(const Type* type) {
  type = check::underlying(type);
  if (const auto* pointer = dyn_cast<check::PointerType>(type)) return pointer->elem;
  if (const auto* slice = dyn_cast<check::SliceType>(type)) return slice->elem;
  if (const auto* array = dyn_cast<check::ArrayType>(type)) return array->elem;
  if (const auto* map = dyn_cast<check::MapType>(type)) return map->elem;
  return cast<check::ChanType>(type)->elem;
}

}  // namespace gort::lower
