// Everything that Chirp asks of libgort and libc, as LLVM IR. This is the part that another compiler would borrow.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace chirp {

using llvm::Value;

// A Chirp value is one word: an i64, or a pointer to a list cell or a channel.
class RuntimeCalls : public llvm::IRBuilder<> {
 public:
  explicit RuntimeCalls(llvm::Module& module) : IRBuilder(module.getContext()), module_(module) {}

  // Defines C's main, which starts the runtime and runs `first` as a goroutine.
  void defineMain(llvm::Function* first);

  void spawn(llvm::Function* callee, llvm::ArrayRef<Value*> arguments);
  void safepoint() { call("gort_safepoint", getVoidTy(), {}); }

  Value* cons(Value* head, Value* tail);
  Value* head(Value* list) { return loadField(list, 0); }
  Value* tail(Value* list) { return loadField(list, 1); }

  Value* makeChannel(llvm::Type* element, Value* capacity);
  void send(Value* channel, Value* value);
  Value* receive(Value* channel, llvm::Type* element);
  // Receives into `place` from one of the channels, and gives its index.
  Value* select(llvm::ArrayRef<Value*> channels, Value* place);

  void sleep(Value* milliseconds) { call("gort_sleep", getVoidTy(), {toNanos(milliseconds)}); }
  Value* after(Value* milliseconds);

  void print(llvm::StringRef format, llvm::ArrayRef<Value*> arguments);
  // Ends the program with the message if `condition` holds.
  void failIf(Value* condition, llvm::StringRef message);

  llvm::BasicBlock* newBlock() { return llvm::BasicBlock::Create(Context, "", GetInsertBlock()->getParent()); }
  Value* stackSlot(llvm::Type* type);

 private:
  Value* call(llvm::StringRef name, llvm::Type* result, llvm::ArrayRef<Value*> arguments, size_t variadic = 0);
  llvm::Constant* constant(llvm::Constant* value);
  llvm::Constant* describe(llvm::Type* element);
  llvm::StructType* cellType() { return llvm::StructType::get(getInt64Ty(), getPtrTy()); }
  Value* loadField(Value* list, unsigned field);
  Value* toNanos(Value* milliseconds);

  llvm::Module& module_;
};

}  // namespace chirp
