// Turns optimised IR into what the collector needs: barriers on pointer stores, and the cheapest allocation calls.
#include <gort/heap.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>

#include "backend/gc.h"
#include "backend/gc_calls.h"
#include "backend/gc_steps.h"

namespace gort::backend {
namespace {

using namespace llvm;

// One piece of assembly, because preemption never splits one: a collection must not begin between test and store.
constexpr char kBarrierStore[] =
    "cmpb $$0, gort_gc_marking(%rip)\n\t"
    "je 1f\n\t"
    "movq $0, %r11\n\t"
    "callq gort_shade_r11\n"
    "1:\tmovq $1, $0";

void addBarrier(StoreInst& store) {
  IRBuilder<> builder(&store);
  Value* value = store.getValueOperand();
  if (isa<ConstantPointerNull>(value)) value = builder.getInt64(0);
  auto* type = FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), value->getType()}, false);
  auto* code = InlineAsm::get(type, kBarrierStore, "*m,re,~{r11},~{flags},~{memory}", /*hasSideEffects=*/true);
  CallInst* call = builder.CreateCall(code, {store.getPointerOperand(), value});
  call->addParamAttr(0, Attribute::get(store.getContext(), Attribute::ElementType, builder.getPtrTy()));
  store.eraseFromParent();
}

// LLVM turns a loop that copies pointers into this intrinsic.
void replacePointerCopy(AnyMemTransferInst& copy) {
  IRBuilder<> builder(&copy);
  Type* pointer = builder.getPtrTy();
  FunctionCallee callee = copy.getModule()->getOrInsertFunction("gort_memmove_pointers", builder.getVoidTy(), pointer,
                                                                pointer, builder.getInt64Ty());
  builder.CreateCall(
      callee, {copy.getRawDest(), copy.getRawSource(), builder.CreateZExt(copy.getLength(), builder.getInt64Ty())});
  copy.eraseFromParent();
}

GlobalVariable* siteFor(Module& module, const Layout& layout) {
  std::string name = formatv("gort.site.{0}.{1:x-}", layout.size, layout.pointers);
  if (GlobalVariable* site = module.getNamedGlobal(name)) return site;
  IRBuilder<> builder(module.getContext());
  Constant* contents =
      ConstantStruct::getAnon({builder.getInt32(0), builder.getInt32(layout.size), builder.getInt64(layout.pointers)});
  auto* site = new GlobalVariable(module, contents->getType(), false, GlobalValue::LinkOnceODRLinkage, contents, name);
  site->setComdat(module.getOrInsertComdat(name));
  site->setDSOLocal(true);
  return site;
}

void replaceAllocator(CallInst& allocation, StringRef allocator, Value* argument) {
  IRBuilder<> builder(&allocation);
  FunctionCallee callee =
      allocation.getModule()->getOrInsertFunction(allocator, builder.getPtrTy(), argument->getType());
  CallInst* call = builder.CreateCall(callee, {argument});
  call->takeName(&allocation);
  allocation.replaceAllUsesWith(call);
  allocation.eraseFromParent();
}

// Whether the first use of the `size` bytes from `allocation` is to copy as many over them.
bool isOverwrittenAtOnce(CallInst& allocation, Value* size) {
  constexpr int kMostInstructionsFollowed = 32;
  Instruction* user = allocation.getNextNode();
  for (int step = 0; user && !is_contained(user->operands(), &allocation); user = user->getNextNode())
    if (++step == kMostInstructionsFollowed) return false;
  auto* copy = dyn_cast_or_null<CallInst>(user);
  Function* callee = copy ? copy->getCalledFunction() : nullptr;
  if (!callee || !(isa<MemTransferInst>(copy) || callee->getName() == "gort_memmove")) return false;
  return copy->getArgOperand(0) == &allocation && copy->getArgOperand(1) != &allocation &&
         copy->getArgOperand(2) == size;
}

void specialiseAllocation(CallInst& allocation) {
  auto layout = allocatedLayout(allocation);
  if (layout && layout->size > 0 && layout->size <= GORT_SITE_MAX_SIZE)
    return replaceAllocator(allocation, "gort_alloc_site", siteFor(*allocation.getModule(), *layout));
  Value* size = allocation.getArgOperand(0);
  if (allocation.getCalledFunction()->getName() == "gort_alloc_bytes" && isOverwrittenAtOnce(allocation, size))
    replaceAllocator(allocation, "gort_alloc_bytes_uncleared", size);
}

void lowerFunction(Function& function, const Options& options) {
  SmallVector<CallInst*, 16> allocations;
  for (Instruction& instruction : instructions(function))
    if (auto* call = dyn_cast<CallInst>(&instruction); call && isAllocation(*call)) allocations.push_back(call);
  for (CallInst* allocation : allocations) {
    markInitialisingWrites(*allocation);
    specialiseAllocation(*allocation);
  }
  if (options.optimize) keepBasePointersAlive(function);

  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (auto* store = dyn_cast<StoreInst>(&instruction); store && store->getOrdering() == AtomicOrdering::Unordered) {
      if (isOnStack(store->getPointerOperand()))
        store->setAtomic(AtomicOrdering::NotAtomic);
      else
        addBarrier(*store);
    } else if (auto* copy = dyn_cast<AnyMemTransferInst>(&instruction); copy && copy->isAtomic()) {
      replacePointerCopy(*copy);
    }
  }
}

}  // namespace

void lowerForCollector(Module& module, const Options& options) {
  for (Function& function : module)
    if (!function.isDeclarationForLinker()) lowerFunction(function, options);
}

}  // namespace gort::backend
