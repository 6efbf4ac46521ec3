#include "backend/byte_routines.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "backend/target.h"

namespace gort::backend {
namespace {

constexpr uint64_t kLongestPlainCopy = 64 << 10;

bool mayBeLong(const llvm::MemIntrinsic& copy) {
  const auto* length = llvm::dyn_cast<llvm::ConstantInt>(copy.getLength());
  return length == nullptr || length->getZExtValue() > kLongestPlainCopy;
}

void callRuntime(llvm::MemIntrinsic& copy) {
  const auto* fill = llvm::dyn_cast<llvm::MemSetInst>(&copy);
  if (fill != nullptr && fill->getValue() != llvm::Constant::getNullValue(fill->getValue()->getType())) return;
  llvm::IRBuilder<> builder(&copy);
  llvm::SmallVector<llvm::Value*, 3> arguments = {copy.getRawDest()};
  if (fill == nullptr) arguments.push_back(llvm::cast<llvm::MemTransferInst>(copy).getRawSource());
  arguments.push_back(builder.CreateZExt(copy.getLength(), builder.getInt64Ty()));
  llvm::SmallVector<llvm::Type*, 3> types;
  for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
  builder.CreateCall(copy.getModule()->getOrInsertFunction(fill != nullptr ? "gort_memclr" : "gort_memmove",
                                                           llvm::FunctionType::get(builder.getVoidTy(), types, false)),
                     arguments);
  copy.eraseFromParent();
}

}  // namespace

void makeLongCopiesPreemptible(llvm::Module& module) {
  for (llvm::Function& intrinsic : module) {
    if (!intrinsic.isIntrinsic()) continue;
    for (llvm::User* user : llvm::make_early_inc_range(intrinsic.users())) {
      auto* copy = llvm::dyn_cast<llvm::MemIntrinsic>(user);
      if (copy == nullptr) break;
      if (mayBeLong(*copy) && !copy->getFunction()->hasFnAttribute(kNoPreemptAttribute)) callRuntime(*copy);
    }
  }
}

void useOwnComparison(llvm::Module& module) {
  llvm::Function* library = module.getFunction("bcmp");
  if (library == nullptr) return;
  for (llvm::User* user : llvm::make_early_inc_range(library->users())) {
    auto* call = llvm::cast<llvm::CallInst>(user);
    if (!llvm::isa<llvm::Constant>(call->getArgOperand(2)))
      call->setCalledFunction(module.getOrInsertFunction("gort_go_differs", library->getFunctionType()));
  }
}

}  // namespace gort::backend
