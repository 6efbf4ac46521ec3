// Allocation, loads and stores. Every pointer that compiled code writes goes through storePart, copyElements or
// clearElements, which is where the collector's barrier begins.
#include <llvm/IR/InlineAsm.h>

#include "diag/diagnostics.h"
#include "lower/emitter.h"

namespace gort::lower {
namespace {

using Storage = Place::Storage;

// Escape analysis sends larger values to the heap, but cannot know the size of a type argument.
constexpr uint64_t kMaxStackAllocation = uint64_t{128} << 10;

GORT_DIAGNOSTIC(FrameTooLarge, Error, "stack frame too large (>1GB)");

llvm::Align alignmentOf(Scalar scalar) { return llvm::Align(scalar.size); }

}  // namespace

llvm::AllocaInst* Emitter::stackSlot(uint64_t size, uint64_t align) {
  frameSize_ += size;
  if (frameSize_ >= check::kMaxFrameSize && !std::exchange(frameIsTooLarge_, true))
    unit.options.diags->report(start_ ? start_ : pos_, FrameTooLarge);
  return new llvm::AllocaInst(llvm::ArrayType::get(unit.i8, size), 0, nullptr, llvm::Align(align), "", slots_);
}

Place Emitter::lastingLocal(const Type* type) {
  if (sizeOf(type) == 0) return {type, unit.zeroBase(), Storage::Stack};
  return {type, stackSlot(sizeOf(type), alignOf(type)), Storage::Stack};
}

Place Emitter::local(const Type* type) {
  Place place = lastingLocal(type);
  if (auto* slot = dyn_cast<llvm::AllocaInst>(place.address); slot && loopDepth_ != 0) {
    ir.CreateLifetimeStart(slot);
    iterationLocals_.push_back(slot);
  }
  return place;
}

size_t Emitter::beginIteration() {
  ++loopDepth_;
  return iterationLocals_.size();
}

void Emitter::endIteration(size_t mark) {
  if (reachable_)
    for (llvm::AllocaInst* slot : llvm::drop_begin(iterationLocals_, mark)) ir.CreateLifetimeEnd(slot);
  iterationLocals_.resize(mark);
  --loopDepth_;
}

Place Emitter::temporary(const Type* type) {
  Place place = lastingLocal(type);
  if (auto* slot = dyn_cast<llvm::AllocaInst>(place.address)) {
    ir.CreateLifetimeStart(slot);
    temporaries_.push_back(slot);
  }
  return place;
}

void Emitter::releaseTemporaries(size_t mark) {
  for (; temporaries_.size() > mark; temporaries_.pop_back()) {
    frameSize_ -= temporaries_.back()->getAllocatedType()->getArrayNumElements();
    if (reachable_) ir.CreateLifetimeEnd(temporaries_.back());
  }
}

Place Emitter::allocate(const Type* type, bool escapes) {
  if (sizeOf(type) == 0) return local(type);
  if (!escapes && (sizeOf(type) <= kMaxStackAllocation || hasPointers(type))) {
    Place place = local(type);
    store(place, zero(type));
    place.storage = Storage::Fresh;
    return place;
  }
  if (const auto* array = underlyingAs<check::ArrayType>(type))
    return {type, allocateArray(array->elem, unit.word(array->length)), Storage::Fresh};
  return {type, allocateArray(type, unit.word(1)), Storage::Fresh};
}

llvm::Value* Emitter::allocateArray(const Type* element, llvm::Value* count) {
  if (sizeOf(element) == 0 || count == unit.word(0)) return unit.zeroBase();
  llvm::CallInst* object = nullptr;
  if (!hasPointers(element)) {
    object = runtime(RuntimeCall::gort_alloc_bytes, ir.CreateNUWMul(count, unit.word(sizeOf(element))));
  } else if (count == unit.word(1)) {
    object = runtime(RuntimeCall::gort_newobject, unit.layout(element));
  } else {
    object = runtime(RuntimeCall::gort_newarray, {unit.layout(element), count});
  }
  object->addRetAttr(llvm::Attribute::NonNull);
  return object;
}

Value Emitter::zero(const Type* type) {
  if (!isFlat(type)) return {type, {nullptr}};
  Value value{type};
  for (Scalar scalar : shapeOf(type).scalars)
    value.parts.push_back(llvm::Constant::getNullValue(scalarType(scalar, unit.context)));
  return value;
}

Value Emitter::constant(const check::Constant& value, const Type* type) {
  auto parts = unit.constant(value, type);
  return {type, {parts.begin(), parts.end()}};
}

void Emitter::annotate(llvm::Instruction* access, Scalar scalar) {
  if (!typeSafe) return;
  bool isNumber = scalar.role <= Scalar::Role::Bool;
  access->setMetadata(llvm::LLVMContext::MD_tbaa, isNumber ? unit.numberAccess : unit.headerAccess);
}

Value Emitter::load(Place place) {
  if (!isFlat(place.type)) return {place.type, {place.address}, true};
  Value value{place.type};
  for (Scalar scalar : shapeOf(place.type).scalars) {
    llvm::LoadInst* part = ir.CreateAlignedLoad(scalarType(scalar, unit.context), offset(place.address, scalar.offset),
                                                alignmentOf(scalar));
    if (place.storage != Storage::Stack) annotate(part, scalar);
    if (scalar.role == Scalar::Role::Length) part->setMetadata(llvm::LLVMContext::MD_range, unit.lengthRange);
    if (scalar.role == Scalar::Role::Bool && typeSafe) part->setMetadata(llvm::LLVMContext::MD_range, unit.boolRange);
    value.parts.push_back(part);
  }
  return value;
}

void Emitter::storePart(Place place, unsigned part, llvm::Value* value) {
  Scalar scalar = shapeOf(place.type).scalars[part];
  auto* known = dyn_cast<llvm::Constant>(value);
  if (place.storage == Storage::Fresh && known && known->isNullValue()) return;
  llvm::StoreInst* store = ir.CreateAlignedStore(value, offset(place.address, scalar.offset), alignmentOf(scalar));
  if (place.storage != Storage::Stack) annotate(store, scalar);
  store->setVolatile(place.storage == Storage::Result);
  if (scalar.role == Scalar::Role::Pointer && place.storage == Storage::Shared)
    store->setAtomic(llvm::AtomicOrdering::Unordered);
}

void Emitter::store(Place place, const Value& value) {
  if (isFlat(place.type)) {
    for (auto [index, part] : llvm::enumerate(value.parts)) storePart(place, index, part);
    return;
  }
  llvm::Align align(alignOf(place.type));
  llvm::Value* from = value.parts[0];
  if (place.storage == Storage::Shared && hasPointers(place.type)) {
    const auto* array = underlyingAs<check::ArrayType>(place.type);
    const Type* element = array ? array->elem : place.type;
    llvm::Value* count = unit.word(array ? array->length : 1);
    from ? copyElements(element, place.address, from, count) : clearElements(element, place.address, count);
  } else if (!from) {
    if (place.storage != Storage::Fresh) ir.CreateMemSet(place.address, ir.getInt8(0), sizeOf(place.type), align);
  } else if (value.borrowed && place.storage != Storage::Fresh) {
    ir.CreateMemMove(place.address, align, from, align, sizeOf(place.type));
  } else {
    ir.CreateMemCpy(place.address, align, from, align, sizeOf(place.type));
  }
}

void Emitter::copyElements(const Type* element, llvm::Value* to, llvm::Value* from, llvm::Value* count) {
  if (!hasPointers(element)) {
    llvm::Align align(alignOf(element));
    ir.CreateMemMove(to, align, from, align, ir.CreateNUWMul(count, unit.word(sizeOf(element))));
  } else if (count == unit.word(1)) {
    runtime(RuntimeCall::gort_typedmemmove, {unit.layout(element), to, from});
  } else {
    runtime(RuntimeCall::gort_typedslicecopy, {unit.layout(element), to, from, count});
  }
}

void Emitter::clearElements(const Type* element, llvm::Value* to, llvm::Value* count) {
  if (hasPointers(element)) {
    runtime(RuntimeCall::gort_typedmemclr, {unit.layout(element), to, count});
  } else {
    ir.CreateMemSet(to, ir.getInt8(0), ir.CreateNUWMul(count, unit.word(sizeOf(element))),
                    llvm::Align(alignOf(element)));
  }
}

llvm::Value* Emitter::loadWord(llvm::Value* base, int64_t bytes, llvm::Type* type) {
  return ir.CreateLoad(type, offset(base, bytes));
}

void Emitter::storeWord(llvm::Value* base, int64_t bytes, llvm::Value* value) {
  ir.CreateStore(value, offset(base, bytes));
}

llvm::Value* Emitter::offset(llvm::Value* base, int64_t bytes) {
  return bytes == 0 ? base : ir.CreateInBoundsPtrAdd(base, ir.getInt64(bytes));
}

llvm::Value* Emitter::elementAddress(const Type* element, llvm::Value* base, llvm::Value* index) {
  if (sizeOf(element) == 0 || index == unit.word(0)) return base;
  llvm::Type* stride =
      sizeOf(element) == 1 ? unit.i8 : static_cast<llvm::Type*>(llvm::ArrayType::get(unit.i8, sizeOf(element)));
  return ir.CreateGEP(stride, base, index, "",
                      llvm::GEPNoWrapFlags::inBounds() | llvm::GEPNoWrapFlags::noUnsignedWrap());
}

Place Emitter::field(Place record, unsigned index) {
  return {fieldOf(record.type, index), offset(record.address, static_cast<int64_t>(offsetOf(record.type, index))),
          record.storage};
}

Value Emitter::field(const Value& record, unsigned index) {
  const Type* type = fieldOf(record.type, index);
  if (!isFlat(record.type)) {
    if (!record.parts[0]) return zero(type);
    Value value = load(field(Place{record.type, record.parts[0]}, index));
    value.borrowed &= record.borrowed;
    return value;
  }
  size_t first = 0;
  for (unsigned i = 0; i < index; ++i) first += shapeOf(fieldOf(record.type, i)).scalars.size();
  return {type, llvm::to_vector<3>(llvm::ArrayRef(record.parts).slice(first, shapeOf(type).scalars.size()))};
}

Place Emitter::element(Place array, llvm::Value* index) {
  const Type* type = elementOf(array.type);
  return {type, elementAddress(type, array.address, index), array.storage};
}

Place Emitter::dereference(const Value& pointer) {
  checkNotNil(pointer.scalar());
  return {elementOf(pointer.type), pointer.scalar()};
}

Place Emitter::spill(const Value& value) {
  if (!isFlat(value.type) && value.parts[0]) return {value.type, value.parts[0]};
  Place place = temporary(value.type);
  store(place, value);
  return place;
}

Value Emitter::stabilize(const Value& value) {
  if (!value.borrowed) return value;
  Place copy = temporary(value.type);
  store(copy, {value.type, value.parts});
  return {value.type, {copy.address}};
}

void Emitter::keepAlive(const Value& value) {
  for (llvm::Value* part : isFlat(value.type) ? value.parts : Value{nullptr, {spill(value).address}}.parts) {
    if (isa<llvm::Constant>(part) || !(part->getType()->isPointerTy() || part->getType() == unit.i64)) continue;
    auto* type = llvm::FunctionType::get(ir.getVoidTy(), part->getType(), false);
    ir.CreateCall(llvm::InlineAsm::get(type, "", "r,~{memory}", true), part);
  }
}

}  // namespace gort::lower
