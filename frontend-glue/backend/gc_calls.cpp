#include "backend/gc_calls.h"

#include <gort/base.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace gort::backend {
namespace {

using namespace llvm;

constexpr char kLayoutMetadata[] = "gort.layout";

constexpr uint64_t kLongestPlainWrite = 64 << 10;
constexpr uint64_t kLongestWordwiseWrite = 64;
constexpr int kMostWordwisePointers = 3;

StringRef calleeName(const CallInst& call) {
  const Function* callee = call.getCalledFunction();
  return callee ? callee->getName() : StringRef();
}

// Small enough that products with a size cannot overflow.
std::optional<uint64_t> smallConstant(const Value* value) {
  auto* constant = dyn_cast_or_null<ConstantInt>(value);
  if (!constant || constant->getValue().uge(1u << 31)) return std::nullopt;
  return constant->getZExtValue();
}

}  // namespace

Layout Layout::repeated(uint64_t count) const {
  Layout whole{size * count, 0, 0};
  if (pointerBytes == 0 || count == 0) return whole;
  whole.pointerBytes = whole.size - size + pointerBytes;
  for (uint64_t word = 0; word < std::min<uint64_t>(64, whole.size / kWordBytes); word += size / kWordBytes)
    whole.pointers |= pointers << word;
  return whole;
}

std::optional<Layout> constantLayout(Value* type) {
  auto* global = dyn_cast<GlobalVariable>(type);
  if (!global) return std::nullopt;
  if (MDNode* remembered = global->getMetadata(kLayoutMetadata)) {
    auto field = [&](unsigned index) {
      return mdconst::extract<ConstantInt>(remembered->getOperand(index))->getZExtValue();
    };
    return Layout{field(0), field(1), field(2)};
  }
  LLVMContext& context = global->getContext();
  auto load = [&](Constant* base, uint64_t offset, Type* loaded) {
    return ConstantFoldLoadFromConstPtr(base, loaded, APInt(64, offset), global->getDataLayout());
  };
  auto size = smallConstant(load(global, offsetof(gort_type, size), Type::getInt64Ty(context)));
  auto pointerBytes = smallConstant(load(global, offsetof(gort_type, pointer_bytes), Type::getInt64Ty(context)));
  if (!size || !pointerBytes) return std::nullopt;

  Layout layout{*size, *pointerBytes, 0};
  uint64_t words = std::min<uint64_t>(64, *pointerBytes / kWordBytes);
  if (words == 0) return layout;
  Constant* mask = load(global, offsetof(gort_type, mask), PointerType::getUnqual(context));
  if (!mask) return std::nullopt;
  for (uint64_t word = 0; word < words; word += 8) {
    auto bits = smallConstant(load(mask, word / 8, Type::getInt8Ty(context)));
    if (!bits) return std::nullopt;
    layout.pointers |= *bits << word;
  }
  layout.pointers &= maskTrailingOnes<uint64_t>(words);
  return layout;
}

void rememberLayout(Value* type) {
  auto layout = constantLayout(type);
  if (!layout) return;
  LLVMContext& context = type->getContext();
  auto field = [&](uint64_t value) {
    return ConstantAsMetadata::get(ConstantInt::get(Type::getInt64Ty(context), value));
  };
  cast<GlobalVariable>(type)->setMetadata(
      kLayoutMetadata,
      MDNode::get(context, {field(layout->size), field(layout->pointerBytes), field(layout->pointers)}));
}

bool isAllocation(const CallInst& call) {
  StringRef name = calleeName(call);
  return name == "gort_newobject" || name == "gort_newarray" || name == "gort_alloc_bytes";
}

std::optional<Layout> allocatedLayout(const CallInst& call) {
  StringRef name = calleeName(call);
  if (name == "gort_newobject") return constantLayout(call.getArgOperand(0));
  if (name == "gort_alloc_bytes") {
    if (auto size = smallConstant(call.getArgOperand(0))) return Layout{*size, 0, 0};
  } else if (name == "gort_newarray") {
    auto count = smallConstant(call.getArgOperand(1));
    if (auto element = constantLayout(call.getArgOperand(0)); element && count) return element->repeated(*count);
  }
  return std::nullopt;
}

std::optional<Layout> TypedWrite::whole() const {
  if (auto elements = smallConstant(count)) return element.repeated(*elements);
  return std::nullopt;
}

std::optional<TypedWrite> asTypedWrite(const CallInst& call) {
  StringRef name = calleeName(call);
  if (!name.consume_front("gort_typed")) return std::nullopt;
  auto element = constantLayout(call.getArgOperand(0));
  if (!element) return std::nullopt;
  Value* to = call.getArgOperand(1);
  if (name == "memclr") return TypedWrite{to, nullptr, call.getArgOperand(2), *element};
  Value* count = name == "memmove" ? ConstantInt::get(Type::getInt64Ty(call.getContext()), 1) : call.getArgOperand(3);
  return TypedWrite{to, call.getArgOperand(2), count, *element};
}

bool replaceByPlainWrite(CallInst& call, const TypedWrite& write) {
  auto whole = write.whole();
  if (!whole || whole->size > kLongestPlainWrite) return false;
  IRBuilder<> builder(&call);
  Align align(whole->pointerBytes ? kWordBytes : 1);
  if (write.from)
    builder.CreateMemMove(write.to, align, write.from, align, whole->size);
  else
    builder.CreateMemSet(write.to, builder.getInt8(0), whole->size, align);
  call.eraseFromParent();
  return true;
}

bool simplifyTypedWrite(CallInst& call) {
  auto write = asTypedWrite(call);
  if (!write) return false;
  if (write->element.pointerBytes == 0 || isOnStack(write->to)) return replaceByPlainWrite(call, *write);
  auto whole = write->whole();
  if (!whole || whole->size > kLongestWordwiseWrite || popcount(whole->pointers) > kMostWordwisePointers) return false;

  // Every load comes before the first store, since the two places may overlap.
  IRBuilder<> builder(&call);
  auto wordAt = [&](Value* base, uint64_t word) {
    return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), base, word * kWordBytes);
  };
  SmallVector<Value*, 8> words;
  for (uint64_t word = 0; word < whole->size / kWordBytes; ++word) {
    Type* type = whole->pointers >> word & 1 ? static_cast<Type*>(builder.getPtrTy()) : builder.getInt64Ty();
    if (write->from)
      words.push_back(builder.CreateAlignedLoad(type, wordAt(write->from, word), Align(kWordBytes)));
    else
      words.push_back(Constant::getNullValue(type));
  }
  for (auto [word, value] : enumerate(words)) {
    StoreInst* store = builder.CreateAlignedStore(value, wordAt(write->to, word), Align(kWordBytes));
    if (value->getType()->isPointerTy()) store->setAtomic(AtomicOrdering::Unordered);
  }
  call.eraseFromParent();
  return true;
}

bool isOnStack(const Value* pointer) {
  SmallVector<const Value*, 4> objects;
  getUnderlyingObjects(pointer, objects);
  return all_of(objects, IsaPred<AllocaInst>);
}

}  // namespace gort::backend
