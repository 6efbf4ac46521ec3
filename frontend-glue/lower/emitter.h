// Emits one LLVM function out of Go's operations on values. It knows types but no syntax, so wrappers and equality
// functions use it as declared functions do. Each group of members has a file named emit_GROUP.cpp.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

#include "lex/token.h"
#include "lower/unit.h"
#include "lower/value.h"

namespace gort::lower {

struct Callee {
  llvm::Value* code = nullptr;
  const check::FuncType* signature = nullptr;  // receiver first
  llvm::Value* context = nullptr;
};

// The values of abi.BoundsErrorCode.
enum class Bounds : uint8_t {
  Index,
  SliceLen,
  SliceCap,
  SliceLow,
  Slice3Len,
  Slice3Cap,
  Slice3High,
  Slice3Low,
  Convert
};

// An index as a word, and whether its type was unsigned, which a panic's message shows.
struct Index {
  llvm::Value* word = nullptr;
  bool isUnsigned = false;
};

class Emitter {
 public:
  // Code without a position is a wrapper.
  Emitter(Unit& unit, Code code, llvm::StringRef displayName, Pos pos, bool isWrapper);
  Emitter(Unit& unit, Code code) : Emitter(unit, code, code.function->getName(), {}, true) {}
  Emitter(const Emitter&) = delete;
  ~Emitter();

  // Control. A block is dominated by the one that was current when it was made, unless it is a label.
  void at(Pos pos);
  llvm::BasicBlock* block(const char* name);
  llvm::BasicBlock* label(const char* name);
  void enter(llvm::BasicBlock* next, bool mayGainPredecessors = false);
  void jump(llvm::BasicBlock* target);
  void branch(llvm::Value* condition, llvm::BasicBlock* yes, llvm::BasicBlock* no);
  void stop();
  bool isReachable() const { return reachable_; }
  void when(llvm::Value* condition, llvm::function_ref<void()> body);
  Value choose(llvm::Value* condition, llvm::function_ref<Value()> yes, llvm::function_ref<Value()> no);
  void countTo(llvm::Value* count, llvm::function_ref<void(llvm::Value*)> body);
  llvm::Instruction* panicIf(llvm::Value* condition, RuntimeCall panic, llvm::ArrayRef<llvm::Value*> args = {});
  void checkNotNil(llvm::Value* pointer);
  // Notes that the address needs no nil check from here on.
  llvm::Value* addressOf(Place place);
  void checkBounds(Bounds code, Index x, llvm::Value* limit);

  // Memory.
  llvm::AllocaInst* stackSlot(uint64_t size, uint64_t align);
  Place lastingLocal(const Type* type);
  // In a loop it lasts for one iteration, as escape analysis assumes, and so does not hold garbage during the next.
  Place local(const Type* type);
  size_t beginIteration();
  void endIteration(size_t mark);
  // Lasts until releaseTemporaries is called with a mark from before it.
  Place temporary(const Type* type);
  size_t markTemporaries() const { return temporaries_.size(); }
  void releaseTemporaries(size_t mark);
  // Zeroed. Unless it escapes or is large, it is on the stack.
  Place allocate(const Type* type, bool escapes);
  llvm::Value* allocateArray(const Type* element, llvm::Value* count);
  Value zero(const Type* type);
  Value constant(const check::Constant& value, const Type* type);
  Value load(Place place);
  void store(Place place, const Value& value);
  void storePart(Place place, unsigned part, llvm::Value* value);
  llvm::Value* loadWord(llvm::Value* base, int64_t offset, llvm::Type* type);
  void storeWord(llvm::Value* base, int64_t offset, llvm::Value* value);
  llvm::Value* offset(llvm::Value* base, int64_t bytes);
  llvm::Value* elementAddress(const Type* element, llvm::Value* base, llvm::Value* index);
  Place field(Place record, unsigned index);
  Value field(const Value& record, unsigned index);
  Place element(Place array, llvm::Value* index);
  Place dereference(const Value& pointer);
  // For reading only.
  Place spill(const Value& value);
  Value stabilize(const Value& value);
  void copyElements(const Type* element, llvm::Value* to, llvm::Value* from, llvm::Value* count);
  void clearElements(const Type* element, llvm::Value* to, llvm::Value* count);
  void keepAlive(const Value& value);

  // Calls.
  llvm::Value* context() const { return function->getArg(0); }
  llvm::Value* framePointer() const { return convention.needsFrame() ? function->getArg(1) : nullptr; }
  Values parameters();
  void returnValues(llvm::ArrayRef<Value> results) { returnValues(results, framePointer()); }
  void returnValues(llvm::ArrayRef<Value> results, llvm::Value* frame);
  Values call(const Callee& callee, llvm::ArrayRef<Value> args);
  Values callC(llvm::StringRef name, const check::FuncType* signature, llvm::ArrayRef<Value> args);
  llvm::CallInst* runtime(RuntimeCall call, llvm::ArrayRef<llvm::Value*> args = {});
  Value unpack(const Type* type, llvm::Value* results);
  Callee calleeOf(const Value& func);

  // Arithmetic.
  Value unary(Token op, const Value& x);
  Value binary(Token op, const Value& x, const Value& y);
  Value convertNumber(const Value& x, const Type* target);
  Index index(const Value& x);
  Value boolean(llvm::Value* bit, const Type* type = boolType());
  llvm::Value* truth(const Value& x);

  // Comparison. The results are single bits.
  llvm::Value* compare(Token op, const Value& x, const Value& y);
  llvm::Value* equal(const Value& x, const Value& y);
  llvm::Value* equalBytes(llvm::Value* x, llvm::Value* y, llvm::Value* size);
  Value extreme(bool greatest, const Value& x, const Value& y);

  // Conversion.
  Value assignable(const Value& x, const Type* target, bool boxEscapes = true);
  Value convert(const Value& x, const Type* target, bool escapes);
  Value concatenate(llvm::ArrayRef<Value> strings, bool escapes);

  // Interfaces.
  Value toInterface(const Value& x, const Type* target, bool boxEscapes);
  Value unbox(llvm::Value* dataWord, const Type* type);
  llvm::Value* dynamicType(const Value& x);
  // What x.(target) gives if it succeeds, and whether it does. `value` may be called only where `ok` holds.
  struct TypeTest {
    llvm::Value* ok;
    std::function<Value()> value;
  };
  TypeTest testType(const Value& x, llvm::Value* dynamic, const Type* target);
  Value assertType(const Value& x, const Type* target);

  // Methods. A receiver is a place if it is a variable, so that its address can be taken.
  struct Operand {
    std::optional<Place> place;
    Value value;

    const Type* type() const { return place ? place->type : value.type; }
  };
  struct Method {
    Value receiver;
    const check::Member* member;
  };
  Value valueOf(const Operand& operand) { return operand.place ? load(*operand.place) : operand.value; }
  Operand selectPath(Operand operand, llvm::ArrayRef<uint32_t> path);
  Method selectMethod(Operand operand, check::MemberName id);
  // Changes `method.receiver` into the first argument.
  Callee calleeOf(Method& method);

  // Slices.
  Value slice(const Value& x, const Type* result, Index low, Index high, Index max);
  Value makeSlice(const Type* type, llvm::Value* length, llvm::Value* capacity, bool escapes);
  // Adds `count` unset elements. If `home` is given, it holds `x` now and the result afterwards.
  Value extend(const Value& x, llvm::Value* count, const Place* home, bool escapes = true);
  llvm::Value* onceFlag();

  // Maps.
  Value makeMap(const Type* type, llvm::Value* hint, bool escapes);
  Values mapLookup(const Value& map, const Value& key);
  Place mapSlot(const Value& map, const Value& key);
  llvm::Value* mapLength(const Value& map);

  Unit& unit;
  llvm::Function* const function;
  const Convention& convention;
  llvm::IRBuilder<> ir;
  llvm::DISubprogram* const subprogram;
  llvm::DILocalScope* scope = subprogram;
  // Whether the source at hand cannot see memory as two types.
  bool typeSafe = false;

 private:
  // Straight-line code, but for the exits that panic.
  struct Region {
    const Region* dominator;
  };

  Value integerOperation(Token op, const Value& x, const Value& y);
  Value complexOperation(Token op, const Value& x, const Value& y);
  llvm::Value* divide(Token op, const Value& x, const Value& y);
  llvm::Value* shift(Token op, const Value& x, const Value& count);
  llvm::Value* floatToInteger(llvm::Value* x, const Type* target);
  llvm::Value* equalInterfaces(const Value& x, const Value& y);
  llvm::Value* equalFields(const Value& x, const Value& y);
  llvm::Value* box(const Value& x, bool escapes);
  llvm::Value* stringBuffer(bool escapes, const Type* element);
  llvm::CallInst* mapOperation(const Value& map, const Value& key, bool assign);
  void annotate(llvm::Instruction* access, Scalar scalar);
  Place slotPlace(const Slot& slot, llvm::Value* frame);
  void send(const Slot& slot, const Value& value, llvm::Value* frame, llvm::SmallVectorImpl<llvm::Value*>& registers);
  Value receive(const Slot& slot, llvm::Value* frame, llvm::function_ref<llvm::Value*()> nextRegister);

  llvm::BasicBlock* const slots_;
  const Pos start_;
  std::vector<llvm::AllocaInst*> temporaries_;
  std::vector<llvm::AllocaInst*> iterationLocals_;
  unsigned loopDepth_ = 0;
  uint64_t frameSize_ = 0;  // of the slots that are live
  bool frameIsTooLarge_ = false;
  bool reachable_ = true;
  std::deque<Region> regions_;
  const Region* region_ = nullptr;
  llvm::DenseMap<llvm::BasicBlock*, const Region*> dominators_;
  llvm::DenseMap<llvm::Value*, const Region*> checkedPointers_;
  Pos pos_;
};

}  // namespace gort::lower
