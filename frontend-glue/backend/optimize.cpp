// The order of optimisations. Each function gets only the passes that its shape can use: most have no loop, and a
// package's initialiser runs once.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "backend/backend.h"
#include "backend/closure_calls.h"
#include "backend/function_shape.h"
#include "backend/gc.h"
#include "backend/inline_policy.h"
#include "backend/pass_runner.h"

namespace gort::backend {
namespace {

#define COMBINE "instcombine<max-iterations=1;no-verify-fixpoint>"
#define TIDY "simplifycfg<switch-range-to-icmp>"

constexpr char kCanonicalize[] = "lower-expect,simplifycfg,sroa,early-cse";
constexpr char kAfterInlining[] = "sroa,early-cse<memssa>," COMBINE "," TIDY;
// The last pass joins loads of single bytes, once no check lies between them and before reassociation scatters them.
constexpr char kBranches[] =
    "jump-threading,correlated-propagation,constraint-elimination," TIDY ",aggressive-instcombine";
constexpr char kLoops[] =
    "reassociate,loop-mssa(loop-instsimplify,loop-simplifycfg,licm<no-allowspeculation>,loop-rotate,"
    "licm<allowspeculation>,simple-loop-unswitch)," TIDY "," COMBINE
    ",loop(loop-idiom,indvars,loop-deletion,loop-unroll-full),sroa";
constexpr char kRedundancy[] = "gvn,memcpyopt,dse,adce," COMBINE "," TIDY;
constexpr char kFinishLoops[] =
    "loop-simplify,lcssa,hoist-checks,simplifycfg,loop-mssa(licm<allowspeculation>,loop-rotate),"
    "loop(loop-idiom),loop-vectorize," COMBINE;
constexpr char kFinishFloats[] = "slp-vectorizer,vector-combine," COMBINE;
constexpr char kFinish[] = "div-rem-pairs,simplifycfg<switch-range-to-icmp;switch-to-lookup;no-keep-loops>";

// Several passes take more than linear time, so past this size a function gets only the cheapest ones.
constexpr unsigned kHugeFunction = 8000;
constexpr size_t kMostLoops = 300;
constexpr size_t kLongestBlock = 500;

bool hasLoop(const llvm::Function& function) { return countLoops(function) != 0; }

bool isHuge(const llvm::Function& function) { return hotSize(function, kHugeFunction) > kHugeFunction; }

bool isPackageInitializer(const llvm::Function& function) {
  const llvm::StringRef name = function.getName();
  return name.ends_with(".init") && name.substr(name.rfind('/') + 1).count('.') == 1;
}

bool computesFloats(const llvm::Function& function) {
  return llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& instruction) {
    return instruction.isBinaryOp() && instruction.getType()->isFloatingPointTy();
  });
}

// The code generator then takes its fast path too.
void stopOptimizing(llvm::Function& function) {
  function.removeFnAttr(llvm::Attribute::AlwaysInline);
  function.addFnAttr(llvm::Attribute::NoInline);
  function.addFnAttr(llvm::Attribute::OptimizeNone);
}

// Instruction selection takes more than linear time in the length of a block.
void splitLongBlocks(llvm::Function& function) {
  for (llvm::BasicBlock& block : llvm::make_early_inc_range(function)) {
    llvm::SmallVector<llvm::Instruction*> cuts;
    size_t length = 0;
    for (llvm::Instruction& instruction : llvm::make_range(block.getFirstNonPHIOrDbgOrAlloca(), block.end())) {
      if (++length % kLongestBlock == 0) cuts.push_back(&instruction);
    }
    for (llvm::Instruction* cut : llvm::reverse(cuts)) block.splitBasicBlock(cut);
  }
}

class Optimizer {
 public:
  Optimizer(llvm::Module& module, const Options& options) : passes_(module, options), options_(options) {}

  void run() {
    passes_.runOnModule("globaldce");
    passes_.forEachFunction([&](llvm::Function& function) { canonicalize(function); });
    passes_.inlineBottomUp([&](llvm::Function& function) { simplify(function); });
    passes_.runOnModule("elim-avail-extern,globaldce");
    passes_.forEachFunction([&](llvm::Function& function) { finish(function); });
  }

 private:
  void canonicalize(llvm::Function& function) {
    passes_.run(kCanonicalize, function);
    if (!options_.inlining && !function.hasFnAttribute(llvm::Attribute::AlwaysInline))
      function.addFnAttr(llvm::Attribute::NoInline);
    const size_t loops = countLoops(function);
    if (loops > kMostLoops || (loops == 0 && isHuge(function))) {
      giveUpOn(function);
    } else if (loops != 0) {
      markCallsInLoops(function);
    } else if (isPackageInitializer(function)) {
      stopOptimizing(function);
    }
  }

  // With short blocks, and no value in a register from one to the next, code generation takes linear time.
  void giveUpOn(llvm::Function& function) {
    splitLongBlocks(function);
    passes_.forgetAnalyses(function);
    passes_.run("reg2mem", function);
    stopOptimizing(function);
  }

  void simplify(llvm::Function& function) {
    passes_.run(kAfterInlining, function);
    if (isHuge(function)) return;
    if (resolveClosureCalls(function)) passes_.forgetAnalyses(function);
    if (promoteAllocations(function)) {
      passes_.forgetAnalyses(function);
      passes_.run("sroa", function);
    }
    if (function.size() == 1) return passes_.run("aggressive-instcombine,memcpyopt,dse", function);
    passes_.run(kBranches, function);
    if (hasLoop(function)) passes_.run(kLoops, function);
    passes_.run(kRedundancy, function);
  }

  void finish(llvm::Function& function) {
    if (isHuge(function)) return;
    if (hasLoop(function)) passes_.run(kFinishLoops, function);
    if (computesFloats(function)) passes_.run(kFinishFloats, function);
    passes_.run(kFinish, function);
  }

  PassRunner passes_;
  const Options& options_;
};

}  // namespace

void optimize(llvm::Module& module, const Options& options) {
  prepareForCollector(module, options);
  if (options.optimize) return Optimizer(module, options).run();
  PassRunner(module, options).runOnModule("always-inline,elim-avail-extern,globaldce");
}

}  // namespace gort::backend
