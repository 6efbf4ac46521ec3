#include "lower/debug_types.h"

#include "lower/names.h"

namespace gort::lower {
namespace {

namespace dwarf = llvm::dwarf;

constexpr uint64_t kByteBits = 8;

unsigned encodingOf(const Type* type) {
  if (check::isBoolean(type)) return dwarf::DW_ATE_boolean;
  if (check::isFloat(type)) return dwarf::DW_ATE_float;
  if (check::isComplex(type)) return dwarf::DW_ATE_complex_float;
  return check::isUnsigned(type) ? dwarf::DW_ATE_unsigned : dwarf::DW_ATE_signed;
}

}  // namespace

llvm::DIType* DebugTypes::describe(const Type* type) {
  if (auto known = known_.find(type); known != known_.end()) return known->second;
  const std::string name = reflectName(type);
  const Type* shape = check::underlying(type);
  llvm::DIType* described = nullptr;
  if (const auto* record = dyn_cast<check::StructType>(shape)) {
    llvm::SmallVector<Member> members;
    for (auto [index, field] : llvm::enumerate(record->fields))
      members.push_back({field.id.name.text(), field.type, offsetOf(shape, index)});
    described = describeRecord(type, name, members);
  } else if (isSlice(shape)) {
    described = describeRecord(
        type, name,
        {{"array", pointerTo(elementOf(shape)), 0}, {"len", intType(), kWordSize}, {"cap", intType(), 2 * kWordSize}});
  } else if (isa<check::InterfaceType>(shape)) {
    described = describeRecord(type, name,
                               {{isEmptyInterface(shape) ? "_type" : "tab", unsafePointerType(), 0},
                                {"data", unsafePointerType(), kWordSize}});
  } else if (isa<check::BasicType>(shape)) {
    described = describeBasic(type, name);
  } else if (!isPointer(shape) && !isArray(shape)) {
    described = opaquePointer(name);
  } else if (shape != type) {
    // A type such as `type P *P` comes back to itself with no record on the way.
    if (!inProgress_.insert(type).second) return isPointer(shape) ? opaquePointer(name) : nullptr;
    described = alias(shape, name);
    inProgress_.erase(type);
  } else if (const auto* array = dyn_cast<check::ArrayType>(type)) {
    llvm::DIType* element = describe(array->elem);
    if (element == nullptr) return nullptr;
    described = builder_.createArrayType(sizeOf(type) * kByteBits, 0, element,
                                         builder_.getOrCreateArray(builder_.getOrCreateSubrange(0, array->length)));
  } else {
    described = builder_.createPointerType(describe(elementOf(type)), kWordSize * kByteBits);
  }
  known_[type].reset(described);
  return described;
}

llvm::DIType* DebugTypes::describeBasic(const Type* type, const std::string& name) {
  if (type != check::underlying(type)) return alias(check::underlying(type), name);
  if (type == unsafePointerType()) return opaquePointer(name);
  if (type == stringType())
    return describeRecord(type, name, {{"str", pointerTo(byteType()), 0}, {"len", intType(), kWordSize}});
  return builder_.createBasicType(name, sizeOf(type) * kByteBits, encodingOf(type));
}

// The record is known before its members are, which may refer to it.
llvm::DIType* DebugTypes::describeRecord(const Type* type, const std::string& name, llvm::ArrayRef<Member> members) {
  llvm::DICompositeType* record = builder_.createReplaceableCompositeType(
      dwarf::DW_TAG_structure_type, name, nullptr, nullptr, 0, 0, sizeOf(type) * kByteBits, 0, llvm::DINode::FlagZero);
  record = llvm::MDNode::replaceWithDistinct(llvm::TempDICompositeType(record));
  known_[type].reset(record);
  llvm::SmallPtrSet<const Type*, 8> outer = std::exchange(inProgress_, {});
  llvm::SmallVector<llvm::Metadata*> elements;
  for (const Member& member : members)
    elements.push_back(builder_.createMemberType(record, member.name, nullptr, 0, sizeOf(member.type) * kByteBits, 0,
                                                 member.offset * kByteBits, llvm::DINode::FlagZero,
                                                 describe(member.type)));
  inProgress_ = std::move(outer);
  builder_.replaceArrays(record, builder_.getOrCreateArray(elements));
  return record;
}

llvm::DIType* DebugTypes::alias(const Type* target, const std::string& name) {
  return builder_.createTypedef(describe(target), name, nullptr, 0, nullptr);
}

llvm::DIType* DebugTypes::opaquePointer(const std::string& name) {
  return builder_.createTypedef(builder_.createPointerType(nullptr, kWordSize * kByteBits), name, nullptr, 0, nullptr);
}

}  // namespace gort::lower
