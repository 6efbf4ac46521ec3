// Operations on numbers. Go defines the cases that LLVM leaves undefined; where Go leaves one to the machine, the
// result is gc's on amd64.
#include <llvm/IR/IntrinsicsX86.h>

#include "lower/emitter.h"

namespace gort::lower {

Value Emitter::boolean(llvm::Value* bit, const Type* type) { return {type, {ir.CreateZExt(bit, unit.i8)}}; }

llvm::Value* Emitter::truth(const Value& x) {
  if (auto* widened = dyn_cast<llvm::ZExtInst>(x.scalar())) return widened->getOperand(0);
  return ir.CreateIsNotNull(x.scalar());
}

Index Emitter::index(const Value& x) {
  bool isUnsigned = check::isUnsigned(x.type);
  return {ir.CreateIntCast(x.scalar(), unit.i64, !isUnsigned), isUnsigned};
}

Value Emitter::unary(Token op, const Value& x) {
  Value result = x;
  for (llvm::Value*& part : result.parts) {
    if (op == Token::Not) part = ir.CreateXor(part, 1);
    if (op == Token::Xor) part = ir.CreateNot(part);
    if (op == Token::Sub) part = check::isInteger(x.type) ? ir.CreateNeg(part) : ir.CreateFNeg(part);
  }
  return result;
}

Value Emitter::binary(Token op, const Value& x, const Value& y) {
  if (check::isInteger(x.type)) return integerOperation(op, x, y);
  if (check::isString(x.type)) return concatenate({x, y}, true);
  if (check::isComplex(x.type)) return complexOperation(op, x, y);
  auto code = op == Token::Add   ? llvm::Instruction::FAdd
              : op == Token::Sub ? llvm::Instruction::FSub
              : op == Token::Mul ? llvm::Instruction::FMul
                                 : llvm::Instruction::FDiv;
  return {x.type, {ir.CreateBinOp(code, x.scalar(), y.scalar())}};
}

Value Emitter::integerOperation(Token op, const Value& x, const Value& y) {
  llvm::Value* a = x.scalar();
  llvm::Value* b = y.scalar();
  switch (op) {
    case Token::Add: return {x.type, {ir.CreateAdd(a, b)}};
    case Token::Sub: return {x.type, {ir.CreateSub(a, b)}};
    case Token::Mul: return {x.type, {ir.CreateMul(a, b)}};
    case Token::And: return {x.type, {ir.CreateAnd(a, b)}};
    case Token::Or: return {x.type, {ir.CreateOr(a, b)}};
    case Token::Xor: return {x.type, {ir.CreateXor(a, b)}};
    case Token::AndNot: return {x.type, {ir.CreateAnd(a, ir.CreateNot(b))}};
    case Token::Div:
    case Token::Rem: return {x.type, {divide(op, x, y)}};
    default: return {x.type, {shift(op, x, y)}};
  }
}

llvm::Value* Emitter::divide(Token op, const Value& x, const Value& y) {
  llvm::Value* a = x.scalar();
  llvm::Value* b = y.scalar();
  panicIf(ir.CreateIsNull(b), RuntimeCall::panicdivide);
  if (check::isUnsigned(x.type)) return op == Token::Div ? ir.CreateUDiv(a, b) : ir.CreateURem(a, b);
  // The least integer divided by -1 overflows, which traps.
  llvm::Value* byMinusOne = ir.CreateICmpEQ(b, llvm::Constant::getAllOnesValue(b->getType()));
  auto negated = [&] { return op == Token::Div ? unary(Token::Sub, x) : zero(x.type); };
  auto divided = [&] { return Value{x.type, {op == Token::Div ? ir.CreateSDiv(a, b) : ir.CreateSRem(a, b)}}; };
  return choose(byMinusOne, negated, divided).scalar();
}

llvm::Value* Emitter::shift(Token op, const Value& x, const Value& count) {
  llvm::Type* type = x.scalar()->getType();
  unsigned width = type->getIntegerBitWidth();
  if (!check::isUnsigned(count.type)) panicIf(ir.CreateIsNeg(count.scalar()), RuntimeCall::panicshift);
  llvm::Value* inRange = ir.CreateICmpULT(count.scalar(), llvm::ConstantInt::get(count.scalar()->getType(), width));
  llvm::Value* amount = ir.CreateZExtOrTrunc(count.scalar(), type);
  auto unlessTooFar = [&](llvm::Value* usual, uint64_t other) {
    return inRange == ir.getTrue() ? usual : ir.CreateSelect(inRange, usual, llvm::ConstantInt::get(type, other));
  };
  if (op == Token::Shr && !check::isUnsigned(x.type)) return ir.CreateAShr(x.scalar(), unlessTooFar(amount, width - 1));
  return unlessTooFar(op == Token::Shl ? ir.CreateShl(x.scalar(), amount) : ir.CreateLShr(x.scalar(), amount), 0);
}

Value Emitter::complexOperation(Token op, const Value& x, const Value& y) {
  if (op == Token::Add) return {x.type, {ir.CreateFAdd(x.parts[0], y.parts[0]), ir.CreateFAdd(x.parts[1], y.parts[1])}};
  if (op == Token::Sub) return {x.type, {ir.CreateFSub(x.parts[0], y.parts[0]), ir.CreateFSub(x.parts[1], y.parts[1])}};
  const Type* wide = basicType(check::BasicKind::Complex128);
  auto a = convertNumber(x, wide).parts;
  auto b = convertNumber(y, wide).parts;
  if (op == Token::Div)
    return convertNumber(unpack(wide, runtime(RuntimeCall::complex128div, {a[0], a[1], b[0], b[1]})), x.type);
  llvm::Value* products[] = {ir.CreateFMul(a[0], b[0]), ir.CreateFMul(a[1], b[1]), ir.CreateFMul(a[0], b[1]),
                             ir.CreateFMul(a[1], b[0])};
  return convertNumber({wide, {ir.CreateFSub(products[0], products[1]), ir.CreateFAdd(products[2], products[3])}},
                       x.type);
}

llvm::Value* Emitter::floatToInteger(llvm::Value* x, const Type* target) {
  bool isDouble = x->getType()->isDoubleTy();
  auto truncate = [&](llvm::Value* value, bool wide) {
    llvm::Intrinsic::ID id = isDouble
                                 ? (wide ? llvm::Intrinsic::x86_sse2_cvttsd2si64 : llvm::Intrinsic::x86_sse2_cvttsd2si)
                                 : (wide ? llvm::Intrinsic::x86_sse_cvttss2si64 : llvm::Intrinsic::x86_sse_cvttss2si);
    auto* vector = llvm::FixedVectorType::get(value->getType(), isDouble ? 2 : 4);
    return ir.CreateIntrinsic(id, ir.CreateInsertElement(vector, value, uint64_t{0}));
  };
  uint64_t size = sizeOf(target);
  bool isUnsigned = check::isUnsigned(target);
  if (size < 8 || !isUnsigned)
    return ir.CreateTrunc(truncate(x, size == 8 || (size == 4 && isUnsigned)), ir.getIntNTy(size * 8));
  llvm::Constant* half = llvm::ConstantFP::get(x->getType(), 0x1p63);
  llvm::Value* low = truncate(x, true);
  llvm::Value* high = ir.CreateOr(truncate(ir.CreateFSub(x, half), true), uint64_t{1} << 63);
  return ir.CreateSelect(ir.CreateFCmpOLT(x, half), low, high);
}

Value Emitter::convertNumber(const Value& x, const Type* target) {
  llvm::Type* type = scalarType(shapeOf(target).scalars[0], unit.context);
  bool isUnsigned = check::isUnsigned(x.type);
  Value result{target};
  for (llvm::Value* part : x.parts) {
    if (!check::isInteger(x.type)) {
      result.parts.push_back(check::isInteger(target) ? floatToInteger(part, target) : ir.CreateFPCast(part, type));
    } else if (check::isInteger(target)) {
      result.parts.push_back(ir.CreateIntCast(part, type, !isUnsigned));
    } else {
      result.parts.push_back(isUnsigned ? ir.CreateUIToFP(part, type) : ir.CreateSIToFP(part, type));
    }
  }
  return result;
}

}  // namespace gort::lower
