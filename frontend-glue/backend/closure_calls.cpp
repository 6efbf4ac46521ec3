#include "backend/closure_calls.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace gort::backend {
namespace {

llvm::Function* codeOf(llvm::Value* closure) {
  if (!llvm::isa<llvm::AllocaInst>(closure) && !llvm::isNoAliasCall(closure)) return nullptr;
  llvm::Function* code = nullptr;
  for (llvm::User* user : closure->users()) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    if (store == nullptr || store->getPointerOperand() != closure) continue;
    auto* stored = llvm::dyn_cast<llvm::Function>(store->getValueOperand());
    if (stored == nullptr || (code != nullptr && code != stored)) return nullptr;
    code = stored;
  }
  return code;
}

}  // namespace

bool resolveClosureCalls(llvm::Function& function) {
  bool changed = false;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    auto* firstWord = call != nullptr ? llvm::dyn_cast<llvm::LoadInst>(call->getCalledOperand()) : nullptr;
    if (firstWord == nullptr ||
        call->getArgOperandWithAttribute(llvm::Attribute::Nest) != firstWord->getPointerOperand())
      continue;
    llvm::Function* code = codeOf(firstWord->getPointerOperand());
    if (code == nullptr || code->getFunctionType() != call->getFunctionType()) continue;
    call->setCalledFunction(code);
    changed = true;
  }
  return changed;
}

}  // namespace gort::backend
