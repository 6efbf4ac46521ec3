// Both sides of a call.
#include "lower/emitter.h"

namespace gort::lower {
namespace {

llvm::Value* resultPart(llvm::IRBuilder<>& ir, llvm::Value* results, unsigned index) {
  return results->getType()->isStructTy() ? ir.CreateExtractValue(results, index) : results;
}

}  // namespace

Place Emitter::slotPlace(const Slot& slot, llvm::Value* frame) {
  return {slot.type, offset(frame, static_cast<int64_t>(slot.frameOffset)), Place::Storage::Stack};
}

void Emitter::send(const Slot& slot, const Value& value, llvm::Value* frame,
                   llvm::SmallVectorImpl<llvm::Value*>& registers) {
  if (slot.inFrame) return store(slotPlace(slot, frame), {value.type, value.parts});
  for (auto [spill, part] : llvm::zip_equal(slot.spills, value.parts)) {
    if (spill == 0) {
      registers.push_back(part);
    } else {
      storeWord(frame, spill, part);
    }
  }
}

Value Emitter::receive(const Slot& slot, llvm::Value* frame, llvm::function_ref<llvm::Value*()> nextRegister) {
  if (slot.inFrame) return {slot.type, load(slotPlace(slot, frame)).parts};
  Value value{slot.type};
  for (auto [spill, scalar] : llvm::zip_equal(slot.spills, shapeOf(slot.type).scalars))
    value.parts.push_back(spill == 0 ? nextRegister() : loadWord(frame, spill, scalarType(scalar, unit.context)));
  return value;
}

Values Emitter::parameters() {
  if (convention.needsFrame()) function->addParamAttr(1, llvm::Attribute::NoAlias);
  Values values;
  unsigned next = convention.firstParameter();
  for (const Slot& slot : convention.params) {
    values.push_back(receive(slot, framePointer(), [&] { return function->getArg(next++); }));
    for (auto [part, scalar] : llvm::zip(values.back().parts, shapeOf(slot.type).scalars)) {
      if (auto* length = dyn_cast<llvm::Argument>(part); length && scalar.role == Scalar::Role::Length)
        length->addAttr(llvm::Attribute::get(unit.context, llvm::Attribute::Range,
                                             llvm::getConstantRangeFromMetadata(*unit.lengthRange)));
    }
  }
  return values;
}

void Emitter::returnValues(llvm::ArrayRef<Value> results, llvm::Value* frame) {
  llvm::SmallVector<llvm::Value*, 8> registers;
  for (auto [slot, value] : llvm::zip_equal(convention.results, results)) send(slot, value, frame, registers);
  if (registers.empty()) {
    ir.CreateRetVoid();
  } else if (registers.size() == 1) {
    ir.CreateRet(registers[0]);
  } else {
    ir.CreateAggregateRet(registers.data(), registers.size());
  }
  stop();
}

Values Emitter::call(const Callee& callee, llvm::ArrayRef<Value> args) {
  const Convention& assigned = unit.convention(callee.signature);
  llvm::SmallVector<llvm::Value*, 12> registers{callee.context ? callee.context : llvm::PoisonValue::get(unit.ptr)};
  llvm::Value* frame = nullptr;
  if (assigned.needsFrame()) {
    auto words = static_cast<int64_t>((assigned.spillSize + assigned.frameSize) / kWordSize);
    frame = offset(temporary(check::ArrayType::get(uintptrType(), words)).address,
                   static_cast<int64_t>(assigned.spillSize));
    registers.push_back(frame);
  }
  for (auto [slot, value] : llvm::zip_equal(assigned.params, args)) send(slot, value, frame, registers);

  llvm::CallInst* results = ir.CreateCall(assigned.type, callee.code, registers);
  results->setCallingConv(llvm::CallingConv::Swift);
  results->setAttributes(assigned.attributes);
  results->setDoesNotThrow();
  Values values;
  unsigned next = 0;
  for (const Slot& slot : assigned.results)
    values.push_back(receive(slot, frame, [&] { return resultPart(ir, results, next++); }));
  return values;
}

Values Emitter::callC(llvm::StringRef name, const check::FuncType* signature, llvm::ArrayRef<Value> args) {
  llvm::SmallVector<llvm::Value*, 8> scalars;
  llvm::SmallVector<llvm::Type*, 8> parameterTypes;
  llvm::AttributeList attributes;
  for (const Value& arg : args) {
    for (llvm::Value* part : arg.parts) {
      if (part->getType()->isIntegerTy() && part->getType()->getIntegerBitWidth() < 32) {
        bool isSigned = check::isInteger(arg.type) && !check::isUnsigned(arg.type);
        attributes = attributes.addParamAttribute(unit.context, scalars.size(),
                                                  isSigned ? llvm::Attribute::SExt : llvm::Attribute::ZExt);
      }
      scalars.push_back(part);
      parameterTypes.push_back(part->getType());
    }
  }
  Values values;
  llvm::SmallVector<llvm::Type*, 2> resultTypes;
  for (const Type* type : signature->results) {
    values.push_back(zero(type));
    for (llvm::Value* part : values.back().parts) resultTypes.push_back(part->getType());
  }
  auto* type = llvm::FunctionType::get(resultType(resultTypes, unit.context), parameterTypes, false);
  llvm::FunctionCallee callee = unit.module.getOrInsertFunction(name, type);
  cast<llvm::GlobalValue>(callee.getCallee())->setDSOLocal(true);
  llvm::CallInst* results = ir.CreateCall(callee, scalars);
  results->setAttributes(attributes);
  results->setDoesNotThrow();
  unsigned next = 0;
  for (Value& value : values)
    for (llvm::Value*& part : value.parts) part = resultPart(ir, results, next++);
  return values;
}

llvm::CallInst* Emitter::runtime(RuntimeCall which, llvm::ArrayRef<llvm::Value*> args) {
  llvm::FunctionCallee callee = unit.runtimeFunction(which);
  auto* declared = cast<llvm::Function>(callee.getCallee());
  bool isGo = declared->getCallingConv() == llvm::CallingConv::Swift;
  llvm::SmallVector<llvm::Value*, 8> all;
  if (isGo) all.push_back(llvm::PoisonValue::get(unit.ptr));
  all.append(args.begin(), args.end());
  llvm::CallInst* call = ir.CreateCall(callee, all);
  call->setCallingConv(declared->getCallingConv());
  if (isGo) call->addParamAttr(0, llvm::Attribute::Nest);
  if (Unit::effectsOf(which) == Effects::ReadsOnly) {
    call->setMemoryEffects(llvm::MemoryEffects::argMemOnly(llvm::ModRefInfo::Ref));
    call->addFnAttr(llvm::Attribute::WillReturn);
  }
  return call;
}

Value Emitter::unpack(const Type* type, llvm::Value* results) {
  Value value{type};
  for (unsigned i = 0; i < shapeOf(type).scalars.size(); ++i) value.parts.push_back(resultPart(ir, results, i));
  return value;
}

Callee Emitter::calleeOf(const Value& func) {
  const auto* signature = underlyingAs<check::FuncType>(func.type);
  auto* block = dyn_cast<llvm::GlobalVariable>(func.scalar());
  if (block && block->isConstant() && block->hasInitializer()) return {block->getInitializer(), signature};
  checkNotNil(func.scalar());
  return {loadWord(func.scalar(), 0, unit.ptr), signature, func.scalar()};
}

}  // namespace gort::lower
