#include "lower/convention.h"

#include <llvm/IR/Attributes.h>

namespace gort::lower {
namespace {

struct Registers {
  unsigned integers;
  unsigned floats;
};
constexpr Registers kParameterRegisters{kIntegerSlots, 8};
constexpr Registers kResultRegisters{4, 4};

// Returns the scalars that LLVM passes.
llvm::SmallVector<llvm::Type*, 8> assign(Convention& convention, TypeList types, Registers registers,
                                         llvm::SmallVectorImpl<Slot>& slots, llvm::LLVMContext& context) {
  llvm::SmallVector<llvm::Type*, 8> passed;
  unsigned integers = 0;
  unsigned floats = 0;
  for (const Type* type : types) {
    const Shape& shape = shapeOf(type);
    Slot& slot = slots.emplace_back(Slot{type});
    slot.inFrame = !shape.flat || integers + shape.integers > kIntegerSlots || floats + shape.floats > kFloatSlots;
    if (slot.inFrame || sizeOf(type) == 0) {
      slot.frameOffset = llvm::alignTo(convention.frameSize, alignOf(type));
      convention.frameSize = slot.frameOffset + sizeOf(type);
      continue;
    }
    for (Scalar scalar : shape.scalars) {
      unsigned wordsBelow = 0;
      if (scalar.role == Scalar::Role::Float) {
        if (floats >= registers.floats) wordsBelow = floats + 2;
        ++floats;
      } else {
        if (integers >= registers.integers) wordsBelow = integers - 3;
        ++integers;
      }
      slot.spills.push_back(static_cast<int16_t>(-static_cast<int>(wordsBelow * kWordSize)));
      convention.spillSize = std::max<uint64_t>(convention.spillSize, uint64_t{wordsBelow} * kWordSize);
      if (wordsBelow == 0) passed.push_back(scalarType(scalar, context));
    }
  }
  convention.frameSize = llvm::alignTo(convention.frameSize, kWordSize);
  return passed;
}

}  // namespace

Convention::Convention(const check::FuncType* signature, llvm::LLVMContext& context) : signature(signature) {
  auto passed = assign(*this, signature->params, kParameterRegisters, params, context);
  auto returned = assign(*this, signature->results, kResultRegisters, results, context);
  passed.insert(passed.begin(), firstParameter(), llvm::PointerType::get(context, 0));
  type = llvm::FunctionType::get(resultType(returned, context), passed, false);
  attributes = attributes.addParamAttribute(context, 0, llvm::Attribute::Nest);
  if (needsFrame()) attributes = attributes.addParamAttribute(context, 1, llvm::Attribute::SwiftSelf);
}

llvm::Type* scalarType(Scalar scalar, llvm::LLVMContext& context) {
  switch (scalar.role) {
    case Scalar::Role::Pointer:
    case Scalar::Role::TypeWord: return llvm::PointerType::get(context, 0);
    case Scalar::Role::Float:
      return scalar.size == 4 ? llvm::Type::getFloatTy(context) : llvm::Type::getDoubleTy(context);
    default: return llvm::IntegerType::get(context, scalar.size * 8);
  }
}

llvm::Type* resultType(llvm::ArrayRef<llvm::Type*> scalars, llvm::LLVMContext& context) {
  if (scalars.empty()) return llvm::Type::getVoidTy(context);
  return scalars.size() == 1 ? scalars[0] : llvm::StructType::get(context, scalars);
}

const check::FuncType* withReceiver(const Type* receiver, const check::FuncType* signature) {
  llvm::SmallVector<const Type*, 8> params{receiver};
  params.append(signature->params.begin(), signature->params.end());
  return check::FuncType::get(params, signature->results, signature->variadic);
}

}  // namespace gort::lower
