// Lowering: from a checked, escape-analysed package to unoptimised LLVM IR. See docs/go-conventions.md.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace gort {
class Diagnostics;
class FileSet;
}  // namespace gort

namespace gort::check {
class Package;
}

namespace gort::lower {

struct EmbeddedFile {
  std::string name;  // Relative to the package's folder, with forward slashes.
  std::string contents;
};

struct Options {
  bool debugInfo = false;

  const FileSet* files = nullptr;
  // Takes code that is past a limit. The module is then incomplete.
  Diagnostics* diags = nullptr;
  // The name under which a source file appears in tracebacks. Without it, the file's own.
  std::function<std::string(llvm::StringRef path)> tracebackPath;

  // By the name of a package-level variable: the value that -X gives it, and the files that //go:embed names.
  llvm::StringMap<std::string> stringValues;
  llvm::StringMap<std::vector<EmbeddedFile>> embeds;
};

// Symbols are qualified by the package's path; the driver gives the package of a command the path "main".
std::unique_ptr<llvm::Module> lowerPackage(check::Package& package, llvm::LLVMContext& context, const Options& options);

// The module that starts a program. Both lists hold package paths in initialisation order: first runtime with what it
// imports, then all others.
std::unique_ptr<llvm::Module> lowerEntry(llvm::ArrayRef<std::string> runtimePackages,
                                         llvm::ArrayRef<std::string> programPackages, llvm::LLVMContext& context);

}  // namespace gort::lower
