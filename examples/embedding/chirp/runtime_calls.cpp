#include "runtime_calls.h"

#include <gort/gort.h>

namespace chirp {

using llvm::BasicBlock;
using llvm::Constant;
using llvm::Function;
using llvm::StructType;
using llvm::Type;

namespace {

llvm::SmallVector<Type*> typesOf(llvm::ArrayRef<Value*> values) {
  return llvm::to_vector(llvm::map_range(values, [](Value* value) { return value->getType(); }));
}

}  // namespace

// Declares the function from its first use. The last `variadic` arguments are passed through "...".
Value* RuntimeCalls::call(llvm::StringRef name, Type* result, llvm::ArrayRef<Value*> arguments, size_t variadic) {
  auto* type = llvm::FunctionType::get(result, typesOf(arguments.drop_back(variadic)), variadic != 0);
  return CreateCall(module_.getOrInsertFunction(name, type), arguments);
}

Constant* RuntimeCalls::constant(Constant* value) {
  auto* global = new llvm::GlobalVariable(module_, value->getType(), true, llvm::GlobalValue::PrivateLinkage, value);
  global->setAlignment(llvm::Align(sizeof(void*)));
  return global;
}

Value* RuntimeCalls::stackSlot(Type* type) {
  BasicBlock& entry = GetInsertBlock()->getParent()->getEntryBlock();
  return IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
}

void RuntimeCalls::defineMain(Function* first) {
  // The compiler runs on the target, so it can fill in the C structure and emit its bytes.
  static gort_options options;
  options.size = sizeof options;
  options.flags = GORT_DETECT_DEADLOCK;
  options.heap = GORT_HEAP_STOPPED;
  llvm::ArrayRef bytes(reinterpret_cast<const uint8_t*>(&options), sizeof options);

  auto* main =
      Function::Create(llvm::FunctionType::get(getInt32Ty(), false), Function::ExternalLinkage, "main", module_);
  SetInsertPoint(BasicBlock::Create(Context, "", main));
  Value* status = call("gort_start", getInt32Ty(), {constant(llvm::ConstantDataArray::get(Context, bytes))});
  failIf(CreateICmpNE(status, getInt32(GORT_OK)), "cannot start the runtime");
  call("gort_run", getVoidTy(), {first, Constant::getNullValue(getPtrTy())});
  call("gort_shutdown", getVoidTy(), {});
  CreateRet(getInt32(0));
}

// gort_newproc copies a block of arguments, and starts a thunk that unpacks the copy.
void RuntimeCalls::spawn(Function* callee, llvm::ArrayRef<Value*> arguments) {
  StructType* blockType = StructType::get(Context, typesOf(arguments));
  Value* block = stackSlot(blockType);
  auto* thunkType = llvm::FunctionType::get(getVoidTy(), {getPtrTy()}, false);
  auto* thunk = Function::Create(thunkType, Function::InternalLinkage, callee->getName() + ".spawned", module_);
  IRBuilder<> inThunk(BasicBlock::Create(Context, "", thunk));
  llvm::SmallVector<Value*> copies;
  for (auto [index, argument] : llvm::enumerate(arguments)) {
    CreateStore(argument, CreateStructGEP(blockType, block, index));
    copies.push_back(
        inThunk.CreateLoad(argument->getType(), inThunk.CreateStructGEP(blockType, thunk->getArg(0), index)));
  }
  inThunk.CreateCall(callee, copies);
  inThunk.CreateRetVoid();
  call("gort_newproc", getVoidTy(), {thunk, block, getInt64(arguments.size() * sizeof(int64_t))});
}

// gort_alloc needs no layout: the collector takes any word of the cell for a possible pointer.
Value* RuntimeCalls::cons(Value* head, Value* tail) {
  Value* cell = call("gort_alloc", getPtrTy(), {getInt64(2 * sizeof(int64_t))});
  CreateStore(head, CreateStructGEP(cellType(), cell, 0));
  CreateStore(tail, CreateStructGEP(cellType(), cell, 1));
  return cell;
}

Value* RuntimeCalls::loadField(Value* list, unsigned field) {
  failIf(CreateIsNull(list), "the list is empty");
  return CreateLoad(cellType()->getElementType(field), CreateStructGEP(cellType(), list, field));
}

// A gort_type for one word, so that the collector sees the lists that wait in a channel's buffer.
Constant* RuntimeCalls::describe(Type* element) {
  bool pointer = element->isPointerTy();
  Constant* unusedByRuntime = Constant::getNullValue(llvm::ArrayType::get(getInt8Ty(), sizeof(gort_type::client)));
  return constant(llvm::ConstantStruct::getAnon(
      {getInt64(sizeof(int64_t)), getInt64(pointer ? sizeof(void*) : 0), unusedByRuntime, constant(getInt8(pointer))}));
}

Value* RuntimeCalls::makeChannel(Type* element, Value* capacity) {
  Value* channel = call("gort_chan_make", getPtrTy(), {describe(element), capacity});
  failIf(CreateIsNull(channel), "the capacity of a channel is out of range");
  return channel;
}

// Chirp never closes a channel, so it ignores the statuses.
void RuntimeCalls::send(Value* channel, Value* value) {
  Value* place = stackSlot(value->getType());
  CreateStore(value, place);
  call("gort_chan_send", getInt32Ty(), {channel, place});
}

Value* RuntimeCalls::receive(Value* channel, Type* element) {
  Value* place = stackSlot(element);
  call("gort_chan_recv", getInt32Ty(), {channel, place});
  return CreateLoad(element, place);
}

Value* RuntimeCalls::select(llvm::ArrayRef<Value*> channels, Value* place) {
  StructType* caseType = StructType::get(getPtrTy(), getPtrTy(), getInt64Ty());
  Value* cases = stackSlot(llvm::ArrayType::get(caseType, channels.size()));
  for (auto [index, channel] : llvm::enumerate(channels)) {
    Value* fields[] = {channel, place, getInt64(GORT_SELECT_RECV)};
    for (auto [field, value] : llvm::enumerate(fields))
      CreateStore(value, CreateConstGEP2_32(caseType, cases, index, field));
  }
  Type* resultType = StructType::get(getInt64Ty(), getInt32Ty());
  return CreateExtractValue(call("gort_select", resultType, {cases, getInt64(channels.size()), getInt32(true)}), 0);
}

Value* RuntimeCalls::toNanos(Value* milliseconds) {
  constexpr int64_t kLongest = int64_t{1} << 42;  // 139 years, which leaves room to add the clock.
  failIf(CreateICmpUGT(milliseconds, getInt64(kLongest)), "a duration is out of range");
  return CreateMul(milliseconds, getInt64(1'000'000));
}

// The collector frees the timer once its channel is unreachable.
Value* RuntimeCalls::after(Value* milliseconds) {
  Value* when = CreateAdd(call("gort_timer_now", getInt64Ty(), {}), toNanos(milliseconds));
  Value* timer = call("gort_timer_make_chan", getPtrTy(), {Constant::getNullValue(getPtrTy())});
  call("gort_addtimer", getVoidTy(), {timer, when, getInt64(0)});
  return call("gort_timer_chan", getPtrTy(), {timer});
}

void RuntimeCalls::print(llvm::StringRef format, llvm::ArrayRef<Value*> arguments) {
  llvm::SmallVector<Value*> all{getInt32(1), CreateGlobalString(format)};
  all.append(arguments.begin(), arguments.end());
  call("dprintf", getInt32Ty(), all, arguments.size());
}

void RuntimeCalls::failIf(Value* condition, llvm::StringRef message) {
  BasicBlock* failed = newBlock();
  BasicBlock* fine = newBlock();
  CreateCondBr(condition, failed, fine);
  SetInsertPoint(failed);
  call("errx", getVoidTy(), {getInt32(2), CreateGlobalString("%s"), CreateGlobalString(message)}, 1);
  CreateUnreachable();
  SetInsertPoint(fine);
}

}  // namespace chirp
