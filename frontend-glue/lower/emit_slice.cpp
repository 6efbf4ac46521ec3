// Making, cutting and growing slices.
#include "lower/emitter.h"

namespace gort::lower {
namespace {

constexpr uint64_t kMaxAllocation = uint64_t{1} << 48;
constexpr uint64_t kMaxStackSlice = uint64_t{64} << 10;
// For a slice that does not escape, but whose size is known only at run time.
constexpr uint64_t kSmallSliceBytes = 32;

}  // namespace

// `x` is a string, a slice, or a pointer to an array that is not nil.
Value Emitter::slice(const Value& x, const Type* result, Index low, Index high, Index max) {
  bool ofSlice = isSlice(x.type);
  bool ofString = check::isString(x.type);
  const auto* array = ofSlice || ofString ? nullptr : underlyingAs<check::ArrayType>(elementOf(x.type));
  llvm::Value* length = array ? unit.word(array->length) : x.length();
  llvm::Value* limit = array ? length : x.capacity();

  if (max.word) {
    checkBounds(ofSlice ? Bounds::Slice3Cap : Bounds::Slice3Len, max, limit);
    checkBounds(Bounds::Slice3High, high, max.word);
    limit = max.word;
  } else if (high.word) {
    checkBounds(ofSlice ? Bounds::SliceCap : Bounds::SliceLen, high, limit);
  }
  if (high.word) length = high.word;
  llvm::Value* data = x.data();
  if (low.word && low.word != unit.word(0)) {
    checkBounds(max.word ? Bounds::Slice3Low : Bounds::SliceLow, low, length);
    length = ir.CreateSub(length, low.word, "", true, true);
    limit = ofString ? length : ir.CreateSub(limit, low.word, "", true, true);
    // A pointer past the end would belong to the next object.
    llvm::Value* skipped = ir.CreateSelect(ir.CreateIsNull(limit), unit.word(0), low.word);
    data = elementAddress(ofString ? byteType() : elementOf(result), data, skipped);
  }
  return ofString ? Value{result, {data, length}} : Value{result, {data, length, limit}};
}

Value Emitter::makeSlice(const Type* type, llvm::Value* length, llvm::Value* capacity, bool escapes) {
  const Type* element = elementOf(type);
  uint64_t size = sizeOf(element);
  llvm::Value* most = unit.word(size == 0 ? INT64_MAX : kMaxAllocation / size);
  panicIf(ir.CreateICmpUGT(length, most), RuntimeCall::panicmakeslicelen);
  if (capacity != length) {
    llvm::Value* tooLarge = ir.CreateICmpUGT(capacity, most);
    panicIf(ir.CreateOr(tooLarge, ir.CreateICmpUGT(length, capacity)), RuntimeCall::panicmakeslicecap);
  }

  auto withData = [&](llvm::Value* data) { return Value{type, {data, length, capacity}}; };
  auto onHeap = [&] { return withData(allocateArray(element, capacity)); };
  auto onStack = [&](uint64_t count) {
    return withData(allocate(check::ArrayType::get(element, static_cast<int64_t>(count)), false).address);
  };
  if (escapes || size == 0) return onHeap();
  if (auto* known = dyn_cast<llvm::ConstantInt>(capacity))
    return known->getZExtValue() <= kMaxStackSlice / size ? onStack(known->getZExtValue()) : onHeap();
  uint64_t small = kSmallSliceBytes / size;
  if (small == 0) return onHeap();
  return choose(ir.CreateICmpULE(capacity, unit.word(small)), [&] { return onStack(small); }, onHeap);
}

// A byte that is zero on entry to the function.
llvm::Value* Emitter::onceFlag() {
  llvm::Value* flag = stackSlot(1, 1);
  llvm::IRBuilder<> entry(slots_->getNextNode(), slots_->getNextNode()->begin());
  entry.CreateStore(entry.getInt8(0), flag);
  return flag;
}

Value Emitter::extend(const Value& x, llvm::Value* count, const Place* home, bool escapes) {
  llvm::Value* length = ir.CreateNUWAdd(x.length(), count);
  const Type* element = elementOf(x.type);
  auto onHeap = [&] {
    llvm::CallInst* grown =
        runtime(RuntimeCall::growslice, {x.data(), x.length(), x.capacity(), length, unit.layout(element)});
    grown->addFnAttr(llvm::Attribute::Cold);
    return Value{x.type, {ir.CreateExtractValue(grown, 0), length, ir.CreateExtractValue(grown, 1)}};
  };
  // A slice that stays in the function may start in a buffer on the stack, once in each call.
  auto onStackIfFirst = [&] {
    uint64_t small = kSmallSliceBytes / sizeOf(element);
    llvm::Value* used = onceFlag();
    llvm::Value* fits = ir.CreateAnd(ir.CreateIsNull(x.length()), ir.CreateICmpULE(length, unit.word(small)));
    auto onStack = [&] {
      storeWord(used, 0, ir.getInt8(1));
      Place buffer = lastingLocal(check::ArrayType::get(element, static_cast<int64_t>(small)));
      store(buffer, zero(buffer.type));
      return Value{x.type, {buffer.address, length, unit.word(small)}};
    };
    return choose(ir.CreateAnd(fits, ir.CreateIsNull(loadWord(used, 0, unit.i8))), onStack, onHeap);
  };
  auto grow = [&] {
    Value result = escapes || sizeOf(element) == 0 || sizeOf(element) > kSmallSliceBytes ? onHeap() : onStackIfFirst();
    if (home) {
      storePart(*home, 0, result.data());
      storePart(*home, 2, result.capacity());
    }
    return result;
  };
  Value result = choose(ir.CreateICmpUGT(length, x.capacity()), grow,
                        [&] { return Value{x.type, {x.data(), length, x.capacity()}}; });
  if (home) storePart(*home, 1, length);
  return result;
}

}  // namespace gort::lower
