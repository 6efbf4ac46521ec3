#include "backend/inline_policy.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/InlineAdvisor.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/IntrinsicInst.h>

#include "backend/function_shape.h"

namespace gort::backend {
namespace {

constexpr char kInLoop[] = "gort.loop";

// In LLVM's units: 5 for an instruction.
constexpr int kColdThreshold = 0;
constexpr int kPlainThreshold = 90;
constexpr int kLoopThreshold = 325;
constexpr int kCallbackThreshold = 700;

// Past this many blocks a caller takes only what makes it no larger, which keeps compile time linear.
constexpr size_t kLargeCaller = 1500;

// Each call inlined within a cycle of functions makes LLVM walk the whole cycle again.
constexpr int kLargeCycle = 100;

// A function that is handed a closure or a function can call it directly once inlined, and then inline it too. This is
// how a range over a function becomes a plain loop.
bool passesKnownFunction(const llvm::CallBase& call) {
  const llvm::Function& callee = *call.getCalledFunction();
  return llvm::any_of(callee.args(), [&](const llvm::Argument& parameter) {
    if (!llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(call.getArgOperand(parameter.getArgNo()))) return false;
    return llvm::any_of(parameter.users(), [&](const llvm::User* user) {
      const auto* inner = llvm::dyn_cast<llvm::CallBase>(user);
      return inner != nullptr && inner->isIndirectCall() && inner->arg_size() > 0 &&
             inner->getArgOperand(0) == &parameter;
    });
  });
}

// LLVM charges in full for the calls that panic, though they leave the hot path as short as it was.
int refundForChecks(const llvm::Function& callee) {
  constexpr int kCostOfCheck = 40;
  constexpr size_t kMostBlocks = 24;
  size_t blocks = 0;
  int refund = 0;
  for (const llvm::BasicBlock& block : callee) {
    if (++blocks > kMostBlocks) return 0;
    if (isCold(block)) refund += kCostOfCheck;
  }
  return std::min(refund, 8 * kCostOfCheck);
}

// Lowering passes a context only to a closure, which is usually called from this one place.
bool callsClosure(const llvm::CallBase& call) {
  return call.arg_size() > 0 && call.paramHasAttr(0, llvm::Attribute::Nest) &&
         llvm::isa<llvm::AllocaInst>(call.getArgOperand(0));
}

class Advisor final : public llvm::InlineAdvisor {
 public:
  Advisor(llvm::Module& module, llvm::FunctionAnalysisManager& analyses) : InlineAdvisor(module, analyses) {}

 private:
  std::unique_ptr<llvm::InlineAdvice> getAdviceImpl(llvm::CallBase& call) override {
    return std::make_unique<llvm::InlineAdvice>(this, call, getCallerORE(call), shouldInline(call));
  }

  void onPassEntry(llvm::LazyCallGraph::SCC* component) override {
    caller_ = nullptr;
    largeCycle_.clear();
    if (component == nullptr || component->size() <= kLargeCycle) return;
    for (const llvm::LazyCallGraph::Node& node : *component) largeCycle_.insert(&node.getFunction());
  }

  int threshold(const llvm::CallBase& call) const {
    if (isCold(*call.getParent()) || callerBlocks_ > kLargeCaller) return kColdThreshold;
    if (callsClosure(call) || passesKnownFunction(call)) return kCallbackThreshold;
    return (call.getMetadata(kInLoop) != nullptr ? kLoopThreshold : kPlainThreshold) +
           refundForChecks(*call.getCalledFunction());
  }

  bool shouldInline(llvm::CallBase& call) {
    if (call.getCaller()->hasAvailableExternallyLinkage() || largeCycle_.contains(call.getCalledFunction()))
      return false;
    if (caller_ != call.getCaller()) {
      caller_ = call.getCaller();
      callerBlocks_ = caller_->size();
    }
    llvm::Function& callee = *call.getCalledFunction();
    llvm::InlineParams parameters;
    parameters.DefaultThreshold = threshold(call);
    parameters.HintThreshold = isCold(*call.getParent()) ? kColdThreshold : kLoopThreshold;
    parameters.ColdThreshold = kColdThreshold;
    const llvm::InlineCost cost = llvm::getInlineCost(
        call, parameters, FAM.getResult<llvm::TargetIRAnalysis>(callee),
        [&](llvm::Function& function) -> auto& { return FAM.getResult<llvm::AssumptionAnalysis>(function); },
        [&](llvm::Function& function) -> const auto& { return FAM.getResult<llvm::TargetLibraryAnalysis>(function); });
    if (!cost) return false;
    callerBlocks_ += callee.size() - 1;
    return true;
  }

  const llvm::Function* caller_ = nullptr;
  size_t callerBlocks_ = 0;
  llvm::SmallPtrSet<const llvm::Function*, 4> largeCycle_;
};

}  // namespace

void markCallsInLoops(llvm::Function& function) {
  const auto blocks = blocksInLoops(function);
  const unsigned kind = function.getContext().getMDKindID(kInLoop);
  for (llvm::BasicBlock& block : function) {
    if (!blocks.contains(&block)) continue;
    for (llvm::Instruction& instruction : block) {
      if (llvm::isa<llvm::CallInst>(instruction) && !llvm::isa<llvm::IntrinsicInst>(instruction))
        instruction.setMetadata(kind, llvm::MDNode::get(function.getContext(), {}));
    }
  }
}

void registerInlinePolicy(llvm::ModuleAnalysisManager& analyses) {
  analyses.registerPass([] {
    return llvm::PluginInlineAdvisorAnalysis(
        [](llvm::Module& module, llvm::FunctionAnalysisManager& functions, llvm::InlineParams,
           llvm::InlineContext) -> llvm::InlineAdvisor* { return new Advisor(module, functions); });
  });
}

}  // namespace gort::backend
