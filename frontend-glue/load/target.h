// From the patterns on a command line to the packages that they name.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include "load/workspace.h"

namespace gort::load {

struct Target {
  std::string importPath;
  PackageLocation location;
  std::vector<std::string> fileNames;  // If files were named rather than a package.
  bool fromWildcard = false;           // If so, it is no error that the folder has no file to build.
};

inline constexpr llvm::StringRef kCommandLinePackage = "command-line-arguments";

// In the standard library, else in the workspace.
llvm::Expected<Target> locateTarget(llvm::StringRef importPath, const Environment& environment,
                                    const Workspace& workspace);

// Takes Go files, or else import paths, folders, patterns with "...", "std" and "work". Nothing means ".".
llvm::Expected<std::vector<Target>> expandPatterns(llvm::ArrayRef<std::string> patterns, const Environment& environment,
                                                   const Workspace& workspace);

// "..." matches any text, and a final "/..." also matches nothing.
bool matchesPattern(llvm::StringRef pattern, llvm::StringRef path);

}  // namespace gort::load
