// The LLVM module of one package, and everything in it that its functions share.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Module.h>

#include <deque>
#include <functional>

#include "check/results.h"
#include "lower/convention.h"
#include "lower/debug_info.h"
#include "lower/names.h"
#include "lower/static_data.h"

namespace gort::lower {

enum class RuntimeCall : uint8_t {
#define GO_CALL(name, parameters, results, effects) name,
#define C_CALL GO_CALL
#include "lower/runtime_calls.def"
};

enum class Effects : uint8_t { Any, Panics, ReadsOnly };

// Offsets in an itab, and of the hash in it and in a descriptor.
inline constexpr uint64_t kItabType = 8, kTypeHash = 16, kItabMethods = 24;

// Code with the signature that it was made for, receiver first.
struct Code {
  llvm::Function* function;
  const check::FuncType* signature;
};

class Unit {
 public:
  Unit(llvm::Module& module, const check::Package* package, const Options& options);

  // Work that adds to the module waits its turn, so that chains of references need no recursion.
  void later(std::function<void()> work) { pending_.push_back(std::move(work)); }
  void finish();

  // Functions.
  const Convention& convention(const check::FuncType* signature);
  llvm::Function* createFunction(const std::string& symbol, const check::FuncType* signature);
  // An existing function of that name may have another type, as the two sides of a linkname often do.
  llvm::Function* declareFunction(const std::string& symbol, const check::FuncType* signature);
  // A function that any package may emit. `define` runs later, and only once.
  llvm::Function* sharedFunction(const std::string& symbol, const check::FuncType* signature,
                                 std::function<void(llvm::Function*)> define);
  Code function(check::Func& func, TypeList typeArgs = {});
  llvm::FunctionCallee runtimeFunction(RuntimeCall call);
  static Effects effectsOf(RuntimeCall call);
  llvm::Constant* funcValue(llvm::Function* code);

  // Data.
  llvm::GlobalVariable* declareGlobal(const std::string& symbol, uint64_t size, uint64_t align);
  llvm::GlobalVariable* variable(const check::Var& var);
  llvm::Constant* addressOf(const check::Var& var) { return sizeOf(var.type()) == 0 ? zeroBase() : variable(var); }
  llvm::GlobalVariable* anonymousVariable(const Type* type);
  llvm::Constant* readOnly(llvm::Constant* contents, uint64_t align);
  llvm::Constant* stringData(llvm::StringRef text);
  llvm::SmallVector<llvm::Constant*, 2> constant(const check::Constant& value, const Type* type);
  llvm::Constant* zeroBase() { return declareGlobal("runtime.zerobase", kWordSize, kWordSize); }
  llvm::Constant* zeroValue() { return declareGlobal("runtime.zeroVal", kZeroValueSize, 1); }
  llvm::Constant* smallIntegers() {
    return declareGlobal("runtime.staticuint64s", uint64_t{256} * kWordSize, kWordSize);
  }
  llvm::ConstantInt* word(uint64_t value) const { return llvm::ConstantInt::get(i64, value); }
  llvm::Constant* null() const { return llvm::ConstantPointerNull::get(ptr); }
  void addRoot(llvm::GlobalVariable* global, const Type* type);
  void addTypeLink(llvm::GlobalVariable* descriptor);
  void share(llvm::GlobalObject* object);

  // What the runtime and reflect know of types. See descriptors.cpp.
  llvm::Constant* descriptor(const Type* type);
  llvm::Constant* itab(const Type* type, const Type* interface);
  // The first word of an `interface` that holds a `type`.
  llvm::Constant* typeWord(const Type* type, const Type* interface);
  // A gort_type, for allocating and copying.
  llvm::Constant* layout(const Type* type);
  static uint32_t typeHash(const Type* type);
  bool mayBeDispatched(check::MemberName id);

  static constexpr uint64_t kZeroValueSize = 1024;

  llvm::Module& module;
  llvm::LLVMContext& context;
  const check::Package* const package;
  const Options& options;
  DebugInfo debug;
  llvm::PointerType* const ptr;
  llvm::IntegerType* const i8;
  llvm::IntegerType* const i32;
  llvm::IntegerType* const i64;

  // Numbers never share memory with pointers and lengths, unless package unsafe makes them.
  llvm::MDNode* numberAccess;
  llvm::MDNode* headerAccess;
  llvm::MDNode* lengthRange;
  llvm::MDNode* boolRange;
  llvm::MDNode* emptyNode;

 private:
  void addTableEntry(llvm::StringRef section, llvm::GlobalVariable* subject, llvm::ArrayRef<llvm::Constant*> words);

  std::deque<std::function<void()>> pending_;
  size_t instanceCount_ = 0;
  llvm::DenseMap<const check::FuncType*, std::unique_ptr<Convention>> conventions_;
  llvm::DenseMap<const check::Func*, Code> functions_;
  llvm::DenseMap<const check::Var*, llvm::GlobalVariable*> variables_;
  llvm::DenseMap<llvm::Constant*, llvm::GlobalVariable*> readOnly_;
  llvm::DenseMap<const Type*, llvm::Constant*> descriptors_;
  llvm::DenseMap<const Type*, llvm::Constant*> layouts_;
  llvm::DenseMap<unsigned, llvm::FunctionCallee> runtimeFunctions_;
  std::vector<llvm::GlobalValue*> tableEntries_;
  std::optional<llvm::DenseSet<Name>> interfaceMethods_;
};

std::unique_ptr<llvm::Module> createModule(llvm::StringRef name, llvm::LLVMContext& context);

}  // namespace gort::lower
