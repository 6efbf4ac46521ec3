// A value has depth n if at most n dereferences of it give the address: 0 for the address itself, 1 for a stack
// variable that holds it. Fields are not told apart.
#include "backend/gc_reach.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "backend/gc_calls.h"
#include "backend/leak_attribute.h"

namespace gort::backend {
namespace {

using namespace llvm;

constexpr int kGreatestDepth = 3;
// Keeps the pass linear in functions where many allocations meet in one variable.
constexpr unsigned kMostUses = 512;

SmallVector<const Value*, 4> objectsOf(const Value* pointer) {
  SmallVector<const Value*, 4> objects;
  getUnderlyingObjects(pointer, objects);
  return objects;
}

// LLVM copies pointers as integers too, but never a length, which is the only word with a range.
bool mayLoadPointer(const LoadInst& load) {
  return load.getDataLayout().getTypeStoreSize(load.getType()) >= kWordBytes &&
         !load.hasMetadata(LLVMContext::MD_range) && !load.getType()->isFloatingPointTy();
}

class Tracker {
 public:
  Reach run(CallInst& allocation) {
    mark(&allocation, 0);
    for (unsigned visited = 0; !pending_.empty();) {
      const Value* value = pending_.pop_back_val();
      int depth = depths_[value];
      for (const Use& use : value->uses())
        if (depth > kGreatestDepth || ++visited > kMostUses || !follow(use, depth)) return Reach::Escapes;
    }
    return reach_;
  }

 private:
  // Returns true, for the convenience of `follow`.
  bool mark(const Value* value, int depth) {
    auto [entry, isNew] = depths_.try_emplace(value, depth);
    if (isNew || entry->second < depth) {
      entry->second = depth;
      pending_.push_back(value);
    }
    return true;
  }

  bool markHolder(const Value* pointer, int depth) {
    reach_ = Reach::Merged;
    return all_of(objectsOf(pointer),
                  [&](const Value* object) { return isa<AllocaInst>(object) && mark(object, depth); });
  }

  // Returns false if the address may escape through `use`.
  bool follow(const Use& use, int depth) {
    const User* user = use.getUser();
    if (auto* load = dyn_cast<LoadInst>(user)) return depth == 0 || !mayLoadPointer(*load) || mark(load, depth - 1);
    if (auto* store = dyn_cast<StoreInst>(user)) {
      if (use.getOperandNo() != StoreInst::getPointerOperandIndex())
        return markHolder(store->getPointerOperand(), depth + 1);
      // The summary of a function that calls a closure does not say what the closure does with its captures.
      return depth == 0 || none_of(objectsOf(store->getValueOperand()), IsaPred<Function>);
    }
    if (isa<PHINode>(user)) reach_ = Reach::Merged;
    if (isa<PHINode, SelectInst, FreezeInst, IntToPtrInst>(user)) return mark(user, depth);
    if (isa<ExtractValueInst>(user)) return !user->getType()->isPointerTy() || mark(user, depth);
    // An integer that is computed with, passed or returned is a number.
    if (use->getType()->isIntegerTy()) return !isa<InsertElementInst, BitCastInst>(user);
    if (isa<GetElementPtrInst>(user)) return mark(user, depth);
    if (auto* call = dyn_cast<CallInst>(user)) return call->isArgOperand(&use) && followArgument(*call, use, depth);
    return isa<ICmpInst>(user);
  }

  bool followArgument(const CallInst& call, const Use& use, int depth) {
    unsigned argument = call.getArgOperandNo(&use);
    if (depth == 0 && call.doesNotCapture(argument)) return true;
    if (call.isLifetimeStartOrEnd() || isa<MemSetInst>(call)) return true;
    if (auto* copy = dyn_cast<MemTransferInst>(&call)) return argument == 0 || markHolder(copy->getRawDest(), depth);
    std::optional<ParameterLeaks> leaks = ParameterLeaks::of(call, argument);
    if (!leaks || leaks->toHeap <= depth) return false;
    return leaks->toResult > depth || call.getType()->isIntegerTy() || mark(&call, depth - leaks->toResult);
  }

  Reach reach_ = Reach::Direct;
  SmallDenseMap<const Value*, int, 16> depths_;
  SmallVector<const Value*, 16> pending_;
};

}  // namespace

Reach reachOf(CallInst& allocation) { return Tracker().run(allocation); }

}  // namespace gort::backend
