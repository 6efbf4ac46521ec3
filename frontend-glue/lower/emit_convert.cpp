// Conversions, written and implied, and the other ways to make a string.
#include "lower/emitter.h"

namespace gort::lower {
namespace {

constexpr int64_t kStringBufferLength = 32;

// Go lets unsafe.Pointer(uintptr(p) + n) point only into p's object, and LLVM optimises better when it knows.
llvm::Value* toPointer(llvm::IRBuilder<>& ir, llvm::Value* address) {
  llvm::SmallVector<llvm::Value*, 2> offsets;
  llvm::Value* base = address;
  for (; isa<llvm::AddOperator>(base); base = cast<llvm::User>(base)->getOperand(0))
    offsets.push_back(cast<llvm::User>(base)->getOperand(1));
  auto* origin = dyn_cast<llvm::PtrToIntOperator>(base);
  if (!origin) return ir.CreateIntToPtr(address, ir.getPtrTy());
  llvm::Value* pointer = origin->getPointerOperand();
  for (llvm::Value* bytes : llvm::reverse(offsets)) pointer = ir.CreatePtrAdd(pointer, bytes);
  return pointer;
}

}  // namespace

Value Emitter::assignable(const Value& x, const Type* target, bool boxEscapes) {
  if (x.type == target) return x;
  if (check::isBasic<check::BasicKind::UntypedNil>(x.type)) return zero(target);
  return check::isInterface(target) ? toInterface(x, target, boxEscapes) : x.as(target);
}

llvm::Value* Emitter::stringBuffer(bool escapes, const Type* element) {
  return escapes ? unit.null() : local(check::ArrayType::get(element, kStringBufferLength)).address;
}

Value Emitter::convert(const Value& x, const Type* target, bool escapes) {
  const Type* source = x.type;
  if (check::isInterface(target) || check::isUntyped(source)) return assignable(x, target, escapes);
  if (check::isNumeric(source) && check::isNumeric(target)) return convertNumber(x, target);
  if (check::isUnsafePointer(source) && check::isInteger(target))
    return {target, {ir.CreatePtrToInt(x.scalar(), unit.i64)}};
  if (check::isInteger(source) && check::isUnsafePointer(target)) return {target, {toPointer(ir, x.scalar())}};

  if (check::isString(target) && !check::isString(source)) {
    llvm::Value* buffer = stringBuffer(escapes, byteType());
    if (check::isInteger(source)) return unpack(target, runtime(RuntimeCall::intstring, {buffer, index(x).word}));
    if (sizeOf(elementOf(source)) == 1)
      return unpack(target, runtime(RuntimeCall::slicebytetostring, {buffer, x.data(), x.length()}));
    return unpack(target, runtime(RuntimeCall::slicerunetostring, {buffer, x.data(), x.length(), x.capacity()}));
  }
  if (check::isString(source) && isSlice(target)) {
    const Type* element = elementOf(target);
    if (auto* length = dyn_cast<llvm::ConstantInt>(x.length()); length && sizeOf(element) == 1) {
      Value bytes = makeSlice(target, length, length, escapes);
      if (!length->isZero()) copyElements(element, bytes.data(), x.data(), length);
      return bytes;
    }
    return unpack(target,
                  runtime(sizeOf(element) == 1 ? RuntimeCall::stringtoslicebyte : RuntimeCall::stringtoslicerune,
                          {stringBuffer(escapes, element), x.data(), x.length()}));
  }
  if (isSlice(source) && !isSlice(target)) {
    const auto* array = underlyingAs<check::ArrayType>(isPointer(target) ? elementOf(target) : target);
    checkBounds(Bounds::Convert, {unit.word(array->length)}, x.length());
    return isPointer(target) ? Value{target, {x.data()}} : load({target, x.data()});
  }
  return x.as(target);
}

Value Emitter::concatenate(llvm::ArrayRef<Value> strings, bool escapes) {
  const Type* type = strings[0].type;
  llvm::Value* buffer = stringBuffer(escapes, byteType());
  if (strings.size() == 2) {
    return unpack(type, runtime(RuntimeCall::concatstring2, {buffer, strings[0].data(), strings[0].length(),
                                                             strings[1].data(), strings[1].length()}));
  }
  Place list = temporary(check::ArrayType::get(stringType(), static_cast<int64_t>(strings.size())));
  for (auto [position, text] : llvm::enumerate(strings)) store(element(list, unit.word(position)), text);
  return unpack(type, runtime(RuntimeCall::concatstrings, {buffer, list.address, unit.word(strings.size())}));
}

}  // namespace gort::lower
