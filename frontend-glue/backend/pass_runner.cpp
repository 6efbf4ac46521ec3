#include "backend/pass_runner.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/PassTimingInfo.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/IPO/FunctionAttrs.h>
#include <llvm/Transforms/IPO/Inliner.h>

#include "backend/hoist_checks.h"
#include "backend/inline_policy.h"
#include "backend/target.h"

namespace gort::backend {
namespace {

// How often a function is revisited because simplifying it turned an indirect call into a direct one.
constexpr unsigned kDevirtualizationRounds = 3;

struct StepPass : llvm::PassInfoMixin<StepPass> {
  explicit StepPass(PassRunner::Step step) : step(step) {}

  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager&) const {
    if (function.hasAvailableExternallyLinkage() || function.hasOptNone()) return llvm::PreservedAnalyses::all();
    step(function);
    return llvm::PreservedAnalyses::none();
  }

  PassRunner::Step step;
};

// No C function has a meaning that LLVM may assume or introduce, apart from these.
llvm::TargetLibraryInfoImpl libraryInfo() {
  llvm::TargetLibraryInfoImpl library{llvm::Triple(kTriple)};
  library.disableAllFunctions();
  for (auto known :
       {llvm::LibFunc_memcpy, llvm::LibFunc_memmove, llvm::LibFunc_memset, llvm::LibFunc_memcmp, llvm::LibFunc_bcmp})
    library.setAvailable(known);
  return library;
}

}  // namespace

struct PassRunner::State {
  State(llvm::Module& module, const Options& options)
      : module(module), builder(&targetMachine(options), llvm::PipelineTuningOptions(), std::nullopt, &callbacks) {}

  llvm::Module& module;
  llvm::PassInstrumentationCallbacks callbacks;
  llvm::TimePassesHandler timer;
  llvm::PassBuilder builder;
  llvm::LoopAnalysisManager loopAnalyses;
  llvm::FunctionAnalysisManager functionAnalyses;
  llvm::CGSCCAnalysisManager componentAnalyses;
  llvm::ModuleAnalysisManager moduleAnalyses;
  llvm::StringMap<llvm::FunctionPassManager> pipelines;
};

PassRunner::PassRunner(llvm::Module& module, const Options& options)
    : state_(std::make_unique<State>(module, options)) {
  State& state = *state_;
  state.timer.registerCallbacks(state.callbacks);
  state.functionAnalyses.registerPass([] { return llvm::TargetLibraryAnalysis(libraryInfo()); });
  state.builder.registerPipelineParsingCallback([](llvm::StringRef name, llvm::FunctionPassManager& passes, auto) {
    if (name != "hoist-checks") return false;
    passes.addPass(HoistChecksPass());
    return true;
  });
  registerInlinePolicy(state.moduleAnalyses);
  state.builder.registerModuleAnalyses(state.moduleAnalyses);
  state.builder.registerCGSCCAnalyses(state.componentAnalyses);
  state.builder.registerFunctionAnalyses(state.functionAnalyses);
  state.builder.registerLoopAnalyses(state.loopAnalyses);
  state.builder.crossRegisterProxies(state.loopAnalyses, state.functionAnalyses, state.componentAnalyses,
                                     state.moduleAnalyses);
}

PassRunner::~PassRunner() = default;

void PassRunner::runOnModule(llvm::StringRef pipeline) {
  llvm::ModulePassManager passes;
  llvm::cantFail(state_->builder.parsePassPipeline(passes, pipeline));
  passes.run(state_->module, state_->moduleAnalyses);
}

void PassRunner::run(llvm::StringRef pipeline, llvm::Function& function) {
  auto [entry, isNew] = state_->pipelines.try_emplace(pipeline);
  if (isNew) {
    if (llvm::Error error = state_->builder.parsePassPipeline(entry->second, pipeline))
      llvm::reportFatalInternalError(std::move(error));
  }
  entry->second.run(function, state_->functionAnalyses);
}

void PassRunner::forgetAnalyses(llvm::Function& function) {
  state_->functionAnalyses.invalidate(function, llvm::PreservedAnalyses::none());
}

void PassRunner::forEachFunction(Step step) {
  llvm::ModulePassManager passes;
  passes.addPass(llvm::createModuleToFunctionPassAdaptor(StepPass(step)));
  passes.run(state_->module, state_->moduleAnalyses);
}

void PassRunner::inlineBottomUp(Step simplify) {
  llvm::ModuleInlinerWrapperPass inliner(llvm::getInlineParams(), /*MandatoryFirst=*/false, {},
                                         llvm::InliningAdvisorMode::Default, kDevirtualizationRounds);
  inliner.getPM().addPass(llvm::createCGSCCToFunctionPassAdaptor(StepPass(simplify), /*EagerlyInvalidate=*/true,
                                                                 /*NoRerun=*/true));
  inliner.getPM().addPass(llvm::PostOrderFunctionAttrsPass());
  llvm::cantFail(
      state_->builder.parsePassPipeline(inliner.getPM(), "function(require<should-not-run-function-passes>)"));
  llvm::ModulePassManager passes;
  passes.addPass(std::move(inliner));
  passes.run(state_->module, state_->moduleAnalyses);
  // Drops the marks that keep a function from being simplified twice.
  state_->functionAnalyses.clear();
}

}  // namespace gort::backend
