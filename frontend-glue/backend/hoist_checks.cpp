#include "backend/hoist_checks.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include "backend/function_shape.h"

namespace gort::backend {
namespace {

using llvm::ICmpInst;
using llvm::SCEV;

constexpr size_t kLargestLoop = 200;

// A step times a count fits in 62 bits. So a value that is not negative in the first and the last iteration has not
// wrapped around, and lies between those two in every other.
constexpr unsigned kStepBits = 30;
constexpr uint64_t kMostIterations = uint64_t{1} << 32;

struct Comparison {
  ICmpInst::Predicate predicate;
  const SCEV* left;
  const SCEV* right;
  bool operator==(const Comparison&) const = default;
};
using Comparisons = llvm::SmallVector<Comparison, 8>;

struct Check {
  llvm::BranchInst* branch;
  bool passesWhen;
};

struct Plan {
  llvm::Loop* loop;
  llvm::SmallVector<Check> checks;
  llvm::Value* allPass;
};

bool leadsToPanic(const llvm::BasicBlock& exit) {
  const llvm::BasicBlock* next = exit.getUniqueSuccessor();
  return isCold(exit) || (next != nullptr && isCold(*next));
}

std::optional<Check> asCheck(const llvm::Loop& loop, llvm::BasicBlock& block) {
  auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
  if (branch == nullptr || !branch->isConditional()) return std::nullopt;
  const bool staysWhen = loop.contains(branch->getSuccessor(0));
  const llvm::BasicBlock* other = branch->getSuccessor(staysWhen ? 1 : 0);
  if (loop.contains(other) || !leadsToPanic(*other)) return std::nullopt;
  return Check{branch, staysWhen};
}

// Beside a call, the checks cost too little to be worth a second copy.
bool isTight(const llvm::Loop& loop) {
  size_t size = 0;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    for (const llvm::Instruction& instruction : *block) {
      if (++size > kLargestLoop) return false;
      if (llvm::isa<llvm::CallBase>(instruction) && !llvm::isa<llvm::IntrinsicInst>(instruction)) return false;
    }
  }
  return true;
}

class Planner {
 public:
  Planner(llvm::Loop& loop, llvm::ScalarEvolution& evolution)
      : loop_(loop), evolution_(evolution), expander_(evolution, "check"), word_(llvm::Type::getInt64Ty(context())) {}

  std::optional<Plan> plan() {
    llvm::SmallVector<llvm::BasicBlock*> exiting;
    loop_.getExitingBlocks(exiting);
    llvm::SmallVector<Check> candidates;
    for (llvm::BasicBlock* block : exiting) {
      if (auto check = asCheck(loop_, *block)) {
        candidates.push_back(*check);
      } else if (const SCEV* count = exitCount(*block, llvm::ScalarEvolution::SymbolicMaximum)) {
        lastIteration_ = count;
      }
    }
    llvm::SmallVector<Check> checks;
    Comparisons conditions;
    for (const Check& check : candidates) {
      Comparisons more;
      if (!addConditions(check, more) || !llvm::all_of(more, [&](const auto& each) { return mayHold(each); })) continue;
      checks.push_back(check);
      for (const Comparison& condition : more) {
        if (!llvm::is_contained(conditions, condition)) conditions.push_back(condition);
      }
    }
    const bool becomesStraight = checks.size() + 1 == exiting.size();
    if (checks.size() < (becomesStraight ? 1 : 2)) return std::nullopt;
    return Plan{&loop_, checks, expand(conditions)};
  }

 private:
  llvm::LLVMContext& context() const { return loop_.getHeader()->getContext(); }
  llvm::Instruction* beforeLoop() const { return loop_.getLoopPreheader()->getTerminator(); }

  const SCEV* exitCount(llvm::BasicBlock& block, llvm::ScalarEvolution::ExitCountKind kind) {
    const SCEV* count = evolution_.getExitCount(&loop_, &block, kind);
    if (llvm::isa<llvm::SCEVCouldNotCompute>(count) || evolution_.getTypeSizeInBits(count->getType()) > 64)
      return nullptr;
    return evolution_.getNoopOrZeroExtend(count, word_);
  }

  bool addConditions(const Check& check, Comparisons& conditions) {
    auto* test = llvm::dyn_cast<ICmpInst>(check.branch->getCondition());
    if (test == nullptr) return false;
    const Comparison passes = {check.passesWhen ? test->getPredicate() : test->getInversePredicate(),
                               evolution_.getSCEV(test->getOperand(0)), evolution_.getSCEV(test->getOperand(1))};
    if (evolution_.isLoopInvariant(passes.left, &loop_) && evolution_.isLoopInvariant(passes.right, &loop_)) {
      conditions.push_back(passes);
      return true;
    }
    if (lastIteration_ == nullptr) return false;
    if (const SCEV* failsAt = exitCount(*check.branch->getParent(), llvm::ScalarEvolution::Exact)) {
      conditions.push_back({ICmpInst::ICMP_ULT, lastIteration_, failsAt});
      return true;
    }
    if (test->isEquality() || passes.left->getType() != word_) return false;
    const auto left = extremes(passes.left, conditions);
    const auto right = extremes(passes.right, conditions);
    if (!left || !right) return false;
    conditions.push_back({passes.predicate, left->first, right->first});
    conditions.push_back({passes.predicate, left->second, right->second});
    return true;
  }

  // The value in the first and the last iteration, if it changes linearly under the conditions that this adds.
  std::optional<std::pair<const SCEV*, const SCEV*>> extremes(const SCEV* value, Comparisons& conditions) {
    if (evolution_.isLoopInvariant(value, &loop_)) return std::pair(value, value);
    const auto* series = llvm::dyn_cast<llvm::SCEVAddRecExpr>(value);
    if (series == nullptr || series->getLoop() != &loop_ || !series->isAffine()) return std::nullopt;
    const SCEV* step = series->getStepRecurrence(evolution_);
    const SCEV* first = series->getStart();
    const SCEV* last = evolution_.getAddExpr(first, evolution_.getMulExpr(step, lastIteration_));
    const SCEV* shiftedStep = evolution_.getAddExpr(step, evolution_.getConstant(word_, uint64_t{1} << kStepBits));
    conditions.push_back({ICmpInst::ICMP_ULT, shiftedStep, evolution_.getConstant(word_, uint64_t{2} << kStepBits)});
    conditions.push_back({ICmpInst::ICMP_ULT, lastIteration_, evolution_.getConstant(word_, kMostIterations)});
    for (const SCEV* end : {first, last}) conditions.push_back({ICmpInst::ICMP_SGE, end, evolution_.getZero(word_)});
    return std::pair(first, last);
  }

  bool mayHold(const Comparison& condition) {
    return expander_.isSafeToExpandAt(condition.left, beforeLoop()) &&
           expander_.isSafeToExpandAt(condition.right, beforeLoop()) &&
           !evolution_.isKnownPredicate(ICmpInst::getInversePredicate(condition.predicate), condition.left,
                                        condition.right);
  }

  // A check that the loop would not reach may have poison for an operand, which must not decide for the others.
  llvm::Value* expand(const Comparisons& conditions) {
    llvm::IRBuilder<> builder(beforeLoop());
    llvm::Value* all = builder.getTrue();
    for (const auto& [predicate, left, right] : conditions) {
      if (evolution_.isKnownPredicate(predicate, left, right)) continue;
      llvm::Value* first = expander_.expandCodeFor(left, nullptr, beforeLoop());
      llvm::Value* second = expander_.expandCodeFor(right, nullptr, beforeLoop());
      all = builder.CreateAnd(builder.CreateFreeze(builder.CreateICmp(predicate, first, second)), all);
    }
    return all;
  }

  llvm::Loop& loop_;
  llvm::ScalarEvolution& evolution_;
  llvm::SCEVExpander expander_;
  llvm::Type* word_;
  const SCEV* lastIteration_ = nullptr;  // An upper bound, counting from 0.
};

// Returns the header of the copy, which nothing leads to yet.
llvm::BasicBlock* copyLoop(const llvm::Loop& loop) {
  llvm::ValueToValueMapTy map;
  llvm::SmallVector<llvm::BasicBlock*> copies;
  for (llvm::BasicBlock* block : loop.blocks()) {
    copies.push_back(llvm::CloneBasicBlock(block, map, ".checked", block->getParent()));
    map[block] = copies.back();
  }
  llvm::remapInstructionsInBlocks(copies, map);
  for (auto [block, copy] : llvm::zip_equal(loop.blocks(), copies)) {
    for (llvm::BasicBlock* exit : llvm::successors(block)) {
      if (loop.contains(exit)) continue;
      for (llvm::PHINode& phi : exit->phis()) {
        llvm::Value* value = phi.getIncomingValueForBlock(block);
        llvm::Value* copied = map.lookup(value);
        phi.addIncoming(copied != nullptr ? copied : value, copy);
      }
    }
  }
  return copies.front();
}

void apply(const Plan& plan) {
  llvm::Loop& loop = *plan.loop;
  llvm::Instruction* entry = loop.getLoopPreheader()->getTerminator();
  llvm::IRBuilder<> builder(entry);
  builder.CreateCondBr(plan.allPass, loop.getHeader(), copyLoop(loop),
                       llvm::MDBuilder(entry->getContext()).createLikelyBranchWeights());
  entry->eraseFromParent();
  for (const Check& check : plan.checks) check.branch->setCondition(builder.getInt1(check.passesWhen));
}

}  // namespace

// Every loop is planned before any is copied, since copying leaves the analyses stale.
llvm::PreservedAnalyses HoistChecksPass::run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
  llvm::SmallVector<Plan, 4> plans;
  for (llvm::Loop* loop : analyses.getResult<llvm::LoopAnalysis>(function).getLoopsInPreorder()) {
    if (!loop->isInnermost() || !loop->isLoopSimplifyForm() || !isTight(*loop)) continue;
    if (auto plan = Planner(*loop, analyses.getResult<llvm::ScalarEvolutionAnalysis>(function)).plan())
      plans.push_back(std::move(*plan));
  }
  llvm::for_each(plans, apply);
  return plans.empty() ? llvm::PreservedAnalyses::all() : llvm::PreservedAnalyses::none();
}

}  // namespace gort::backend
