// LLVM's pass managers behind a small interface, since their headers are slow to compile.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringMap.h>

#include <memory>

#include "backend/backend.h"

namespace llvm {
class Function;
}

namespace gort::backend {

// Pipelines are written as for `opt -passes`. Ours is called `hoist-checks`.
class PassRunner {
 public:
  using Step = llvm::function_ref<void(llvm::Function&)>;

  PassRunner(llvm::Module& module, const Options& options);
  ~PassRunner();

  void runOnModule(llvm::StringRef pipeline);

  // Only within a Step.
  void run(llvm::StringRef pipeline, llvm::Function& function);

  // Only within a Step, after editing `function` by hand.
  void forgetAnalyses(llvm::Function& function);

  // Steps see the functions that this module emits, and not the imported ones.
  void forEachFunction(Step step);

  // Visits callees before callers: inlines into a function, applies `simplify`, and infers its attributes.
  void inlineBottomUp(Step simplify);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gort::backend
