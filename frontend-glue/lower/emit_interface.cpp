// Putting values into interfaces and taking them out.
#include "lower/emitter.h"

namespace gort::lower {
namespace {

// A larger box goes to the heap, so that frames stay small.
constexpr uint64_t kMaxStackBox = 1024;
constexpr uint64_t kSmallIntegers = 256;

}  // namespace

// The data word for `x`. As with gc, constants, small integers and empty strings and slices need no allocation.
llvm::Value* Emitter::box(const Value& x, bool escapes) {
  const Shape& shape = shapeOf(x.type);
  if (isPointerShaped(x.type)) return shape.flat ? x.scalar() : loadWord(spill(x).address, 0, unit.ptr);
  if (sizeOf(x.type) == 0) return unit.zeroBase();
  if (shape.flat && llvm::all_of(x.parts, llvm::IsaPred<llvm::Constant>)) {
    StaticData data(unit.context, sizeOf(x.type));
    for (auto [scalar, part] : llvm::zip_equal(shape.scalars, x.parts))
      data.put(scalar.offset, cast<llvm::Constant>(part));
    return unit.readOnly(data.finish(), alignOf(x.type));
  }

  auto word = [&](llvm::Value* address) { return Value{unsafePointerType(), {address}}; };
  auto copy = [&] {
    bool onStack = !escapes && (sizeOf(x.type) <= kMaxStackBox || hasPointers(x.type));
    Place place = onStack ? local(x.type) : allocate(x.type, true);
    store(place, x);
    return word(place.address);
  };
  if (!escapes) return copy().scalar();
  if (shape.flat && x.parts.size() == 1 && x.scalar()->getType()->isIntegerTy() && sizeOf(x.type) <= kWordSize) {
    llvm::Value* number = ir.CreateZExt(x.scalar(), unit.i64);
    llvm::Value* isSmall = sizeOf(x.type) == 1 ? ir.getTrue() : ir.CreateICmpULT(number, unit.word(kSmallIntegers));
    return choose(
               isSmall, [&] { return word(elementAddress(intType(), unit.smallIntegers(), number)); }, copy)
        .scalar();
  }
  if (check::isString(x.type) || isSlice(x.type)) {
    llvm::Value* isZero = ir.CreateIsNull(isSlice(x.type) ? x.data() : x.length());
    return choose(isZero, [&] { return word(unit.zeroValue()); }, copy).scalar();
  }
  return copy().scalar();
}

Value Emitter::unbox(llvm::Value* dataWord, const Type* type) {
  if (!isPointerShaped(type)) return {type, load({type, dataWord}).parts};
  if (isFlat(type)) return {type, {dataWord}};
  return {type, {spill({unsafePointerType(), {dataWord}}).address}};
}

Value Emitter::toInterface(const Value& x, const Type* target, bool boxEscapes) {
  if (!check::isInterface(x.type)) return {target, {unit.typeWord(x.type, target), box(x, boxEscapes)}};
  if (check::underlying(x.type) == check::underlying(target)) return x.as(target);
  llvm::Value* word = dynamicType(x);
  if (!isEmptyInterface(target)) word = runtime(RuntimeCall::getitab, {unit.descriptor(target), word});
  return {target, {word, x.dataWord()}};
}

llvm::Value* Emitter::dynamicType(const Value& x) {
  if (isEmptyInterface(x.type)) return x.typeWord();
  auto fromItab = [&] {
    auto* type = cast<llvm::Instruction>(loadWord(x.typeWord(), kItabType, unit.ptr));
    type->setMetadata(llvm::LLVMContext::MD_invariant_load, unit.emptyNode);
    return Value{unsafePointerType(), {type}};
  };
  return choose(ir.CreateIsNotNull(x.typeWord()), fromItab, [&] { return zero(unsafePointerType()); }).scalar();
}

Emitter::TypeTest Emitter::testType(const Value& x, llvm::Value* dynamic, const Type* target) {
  llvm::Value* data = x.dataWord();
  if (!check::isInterface(target))
    return {ir.CreateICmpEQ(dynamic, unit.descriptor(target)), [this, data, target] { return unbox(data, target); }};
  llvm::Value* word = dynamic;
  if (check::underlying(x.type) == check::underlying(target)) {
    word = x.typeWord();
  } else if (!isEmptyInterface(target)) {
    word = runtime(RuntimeCall::getitab, {unit.descriptor(target), dynamic});
  }
  return {ir.CreateIsNotNull(word), [word, data, target] { return Value{target, {word, data}}; }};
}

Value Emitter::assertType(const Value& x, const Type* target) {
  llvm::Value* dynamic = dynamicType(x);
  if (check::isInterface(target) && !isEmptyInterface(target)) {
    return {
        target,
        {runtime(RuntimeCall::assertitab, {unit.descriptor(target), dynamic, unit.descriptor(x.type)}), x.dataWord()}};
  }
  TypeTest test = testType(x, dynamic, target);
  panicIf(ir.CreateNot(test.ok), RuntimeCall::panicdottype,
          {dynamic, unit.descriptor(target), unit.descriptor(x.type)});
  return test.value();
}

}  // namespace gort::lower
