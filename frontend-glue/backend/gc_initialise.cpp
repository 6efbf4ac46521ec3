// Finds the writes that initialise a new object.
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <map>

#include "backend/gc_calls.h"
#include "backend/gc_steps.h"

namespace gort::backend {
namespace {

using namespace llvm;

// Bounds the cost for each allocation.
constexpr size_t kMostBlocksFollowed = 64;

// A use that may change the object, or let others do so.
struct Touch {
  Instruction* instruction;
  uint64_t offset;
  std::optional<uint64_t> size;  // Of a write to a known place. Without it, anything may happen.
};

// Null if the use only reads.
std::optional<Touch> touchOf(Use& use, std::optional<uint64_t> offset) {
  auto* user = cast<Instruction>(use.getUser());
  if (isa<LoadInst, ICmpInst>(user)) return std::nullopt;
  std::optional<uint64_t> size;
  if (auto* store = dyn_cast<StoreInst>(user)) {
    if (use.getOperandNo() == StoreInst::getPointerOperandIndex())
      size = store->getDataLayout().getTypeStoreSize(store->getValueOperand()->getType());
  } else if (auto* call = dyn_cast<CallInst>(user); call && call->isArgOperand(&use)) {
    unsigned argument = call->getArgOperandNo(&use);
    if (call->onlyReadsMemory(argument) && call->doesNotCapture(argument)) return std::nullopt;
    if (auto* intrinsic = dyn_cast<MemIntrinsic>(call)) {
      if (auto* length = dyn_cast<ConstantInt>(intrinsic->getLength())) size = length->getZExtValue();
    } else if (auto write = asTypedWrite(*call); write && write->to == use.get()) {
      if (auto whole = write->whole()) size = whole->size;
    }
  }
  return Touch{user, offset.value_or(0), offset ? size : std::nullopt};
}

using TouchesByBlock = SmallDenseMap<BasicBlock*, SmallVector<Touch, 8>>;

TouchesByBlock findTouches(CallInst& allocation) {
  TouchesByBlock touches;
  SmallVector<std::pair<Value*, std::optional<uint64_t>>, 8> pending{{&allocation, 0}};
  while (!pending.empty()) {
    auto [pointer, offset] = pending.pop_back_val();
    for (Use& use : pointer->uses()) {
      if (auto* derived = dyn_cast<GetElementPtrInst>(use.getUser())) {
        APInt step(64, 0);
        bool known = offset && derived->accumulateConstantOffset(derived->getDataLayout(), step);
        pending.emplace_back(derived, known ? std::optional(*offset + step.getZExtValue()) : std::nullopt);
      } else if (auto touch = touchOf(use, offset)) {
        touches[touch->instruction->getParent()].push_back(*touch);
      }
    }
  }
  // Where one instruction both writes and leaks the object, the leak goes first.
  for (auto& [block, list] : touches) {
    sort(list, [](const Touch& a, const Touch& b) {
      return a.instruction == b.instruction ? a.size < b.size : a.instruction->comesBefore(b.instruction);
    });
  }
  return touches;
}

class WrittenRanges {
 public:
  // Returns false, adding nothing, if the range meets an earlier one.
  bool add(uint64_t start, uint64_t size) {
    auto next = ends_.upper_bound(start);
    if (next != ends_.end() && next->first < start + size) return false;
    if (next != ends_.begin() && std::prev(next)->second > start) return false;
    ends_[start] = start + size;
    return true;
  }

 private:
  std::map<uint64_t, uint64_t> ends_;
};

void makePlain(Instruction& write) {
  if (auto* store = dyn_cast<StoreInst>(&write)) {
    if (store->getOrdering() == AtomicOrdering::Unordered) store->setAtomic(AtomicOrdering::NotAtomic);
  } else if (auto typed = asTypedWrite(cast<CallInst>(write))) {
    replaceByPlainWrite(cast<CallInst>(write), *typed);
  }
}

}  // namespace

void markInitialisingWrites(CallInst& allocation) {
  TouchesByBlock touches = findTouches(allocation);
  WrittenRanges written;

  // A block is visited after all its predecessors, so every touch that can come before a write has been seen by then.
  SmallVector<BasicBlock*, 16> order{allocation.getParent()};
  SmallDenseMap<BasicBlock*, unsigned> edgesSeen;
  for (size_t next = 0; next < std::min(order.size(), kMostBlocksFollowed); ++next) {
    for (const Touch& touch : touches[order[next]]) {
      // A phi in the allocation's own block receives the object only after all else.
      if (next == 0 && isa<PHINode>(touch.instruction)) continue;
      if (!touch.size || !written.add(touch.offset, *touch.size)) return;
      makePlain(*touch.instruction);
    }
    for (BasicBlock* successor : successors(order[next]))
      if (successor != order[0] && successor->hasNPredecessors(++edgesSeen[successor])) order.push_back(successor);
  }
}

}  // namespace gort::backend
