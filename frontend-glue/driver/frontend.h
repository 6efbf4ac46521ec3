// Runs the frontend's stages on the units of a plan. All of it is for the main thread.
#pragma once

#include "driver/plan.h"

namespace llvm {
class LLVMContext;
}

namespace gort::driver {

// A module with a context of its own, so that it can go to another thread.
struct OwnedModule {
  explicit OwnedModule(bool keepValueNames);
  OwnedModule(OwnedModule&&) noexcept;
  ~OwnedModule();

  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module;
};

// Parses, declares and checks as far as each unit needs. Prints the errors of every package whose imports have none.
llvm::Error checkUnits(Session& session, Plan& plan);

// Gives a checked or declared unit its escape summary. Its imports have had theirs.
llvm::Error summarize(Session& session, const Plan& plan, Unit& unit);

llvm::Expected<OwnedModule> lowerUnit(Session& session, Unit& unit, bool keepValueNames);

// The module that initialises the packages of a command and calls its main function.
llvm::Expected<OwnedModule> lowerEntry(Session& session, const Unit& command, const Unit& runtime);

}  // namespace gort::driver
