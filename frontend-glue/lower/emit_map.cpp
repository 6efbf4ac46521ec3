// Maps, which are those of package internal/runtime/maps.
#include "lower/emitter.h"

namespace gort::lower {
namespace {

constexpr uint64_t kMaxFastElement = 128;
constexpr int64_t kMapHeaderWords = 6;
constexpr int64_t kMapGroupField = 16;  // maps.Map.dirPtr, which points to the only group of a small map
constexpr uint64_t kAllSlotsEmpty = 0x8080808080808080;
constexpr uint64_t kMaxStackGroup = 512;

}  // namespace

Value Emitter::makeMap(const Type* type, llvm::Value* hint, bool escapes) {
  llvm::Value* header = unit.null();
  if (!escapes) header = allocate(check::ArrayType::get(uintptrType(), kMapHeaderWords), false).address;
  const Type* group = mapGroup(underlyingAs<check::MapType>(type));
  auto* count = dyn_cast<llvm::ConstantInt>(hint);
  if (!escapes && count && count->getSExtValue() <= kMapGroupSlots && sizeOf(group) <= kMaxStackGroup) {
    llvm::Value* slots = allocate(group, false).address;
    storeWord(slots, 0, unit.word(kAllSlotsEmpty));
    storeWord(header, kMapGroupField, slots);
  }
  return {type, {runtime(RuntimeCall::makemap, {unit.descriptor(type), hint, header})}};
}

llvm::CallInst* Emitter::mapOperation(const Value& map, const Value& key, bool assign) {
  using enum RuntimeCall;
  auto invoke = [&](RuntimeCall read, RuntimeCall write, llvm::ArrayRef<llvm::Value*> keyWords) {
    llvm::SmallVector<llvm::Value*, 4> args{unit.descriptor(map.type), map.scalar()};
    args.append(keyWords.begin(), keyWords.end());
    return runtime(assign ? write : read, args);
  };
  if (sizeOf(elementOf(map.type)) <= kMaxFastElement) {
    if (check::isString(key.type)) return invoke(mapaccess2_faststr, mapassign_faststr, key.parts);
    if (isFlat(key.type) && key.parts.size() == 1 && isRegularMemory(key.type)) {
      if (hasPointers(key.type))
        return invoke(mapaccess2_fast64, mapassign_fast64ptr,
                      assign ? key.scalar() : ir.CreatePtrToInt(key.scalar(), unit.i64));
      if (sizeOf(key.type) == 8) return invoke(mapaccess2_fast64, mapassign_fast64, key.parts);
      if (sizeOf(key.type) == 4) return invoke(mapaccess2_fast32, mapassign_fast32, key.parts);
    }
  }
  return invoke(mapaccess2, mapassign, spill(key).address);
}

Values Emitter::mapLookup(const Value& map, const Value& key) {
  const Type* element = elementOf(map.type);
  llvm::Value* found = mapOperation(map, key, false);
  llvm::Value* address = ir.CreateExtractValue(found, 0);
  Value present{boolType(), {ir.CreateExtractValue(found, 1)}};
  if (!isFlat(element) && sizeOf(element) <= Unit::kZeroValueSize)
    return {load({element, ir.CreateSelect(truth(present), address, unit.zeroValue())}), present};
  return {choose(truth(present), [&] { return load({element, address}); }, [&] { return zero(element); }), present};
}

Place Emitter::mapSlot(const Value& map, const Value& key) {
  return {elementOf(map.type), mapOperation(map, key, true)};
}

llvm::Value* Emitter::mapLength(const Value& map) {
  auto used = [&] { return Value{intType(), {loadWord(map.scalar(), 0, unit.i64)}}; };
  return choose(ir.CreateIsNotNull(map.scalar()), used, [&] { return zero(intType()); }).scalar();
}

}  // namespace gort::lower
