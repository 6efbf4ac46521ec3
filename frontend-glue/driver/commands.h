// The verbs of the command line. Each takes the arguments that follow it.
#pragma once

#include "driver/flags.h"
#include "load/environment.h"

namespace gort::load {
struct Package;
}

namespace gort::driver {

llvm::Error buildCommand(const load::Environment& environment, Arguments arguments);
llvm::Error installCommand(const load::Environment& environment, Arguments arguments);
llvm::Error runCommand(const load::Environment& environment, Arguments arguments);
llvm::Error testCommand(const load::Environment& environment, Arguments arguments);
llvm::Error envCommand(const load::Environment& environment, Arguments arguments);
llvm::Error cleanCommand(const load::Environment& environment, Arguments arguments);
llvm::Error versionCommand(const load::Environment& environment, Arguments arguments);
llvm::Error helpCommand(Arguments arguments);

void printOverview(llvm::raw_ostream& out);

// The last element of an import path, or the one before a major version such as "v2".
std::string programName(llvm::StringRef importPath);

}  // namespace gort::driver
