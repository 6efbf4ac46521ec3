// From an operand to one of its fields or methods, promoted ones included.
#include "lower/emitter.h"

namespace gort::lower {

Emitter::Operand Emitter::selectPath(Operand operand, llvm::ArrayRef<uint32_t> path) {
  for (uint32_t step : path) {
    if (isPointer(operand.type())) operand = {dereference(valueOf(operand))};
    operand = operand.place ? Operand{field(*operand.place, step)} : Operand{std::nullopt, field(operand.value, step)};
  }
  return operand;
}

Emitter::Method Emitter::selectMethod(Operand operand, check::MemberName id) {
  const check::Member* member = check::lookupMember(operand.type(), id).member;
  operand = selectPath(operand, member->path);
  bool havePointer = isPointer(operand.type());
  bool wantPointer = member->method && member->method->hasPointerReceiver;
  if (wantPointer && !havePointer) return {{pointerTo(operand.type()), {addressOf(*operand.place)}}, member};
  if (havePointer && !wantPointer) operand = {dereference(valueOf(operand))};
  return {valueOf(operand), member};
}

Callee Emitter::calleeOf(Method& method) {
  const check::Member& member = *method.member;
  if (member.method) {
    Code code = unit.function(*member.method, cast<check::NamedType>(member.holder)->typeArgs);
    return {code.function, code.signature};
  }
  llvm::Value* itab = method.receiver.typeWord();
  int position = underlyingAs<check::InterfaceType>(method.receiver.type)->indexOf(member.id);
  checkNotNil(itab);
  auto* code = cast<llvm::Instruction>(loadWord(itab, kItabMethods + int64_t{position} * kWordSize, unit.ptr));
  code->setMetadata(llvm::LLVMContext::MD_invariant_load, unit.emptyNode);
  method.receiver = {unsafePointerType(), {method.receiver.dataWord()}};
  return {code, withReceiver(unsafePointerType(), cast<check::FuncType>(member.type))};
}

}  // namespace gort::lower
