// Builds the graph of packages, from a target down to the packages that import nothing.
#pragma once

#include "load/reader.h"
#include "load/test_main.h"

namespace gort::load {

// A fault that has a position goes to the diagnostics, and leaves the graph incomplete. Others are returned.
class Loader {
 public:
  Loader(const Environment& environment, const Workspace& workspace, Reader& reader, Diagnostics& diags)
      : environment_(environment), workspace_(workspace), reader_(reader), diags_(diags) {}

  // Null if a wildcard matched a folder with nothing to build.
  llvm::Expected<const Package*> load(const Target& target);
  llvm::Expected<const Package*> load(llvm::StringRef importPath);

  struct Test {
    const Package* root = nullptr;  // Null if a wildcard matched a folder with nothing to build.
    bool hasTests = false;          // If so, `root` is the command that runs them; if not, the target itself.
  };

  // Whatever imports the target gets it with its test files, so this must be the loader's first use.
  llvm::Expected<Test> loadTest(const Target& target, TestMainOptions options);

 private:
  const Package* resolve(Draft draft);
  llvm::Expected<const Package*> resolveImport(const Package& importer, const Import& import);
  bool maySee(const Package& importer, const Package& imported) const;
  std::string describeCycle(const Package& reentered) const;

  const Environment& environment_;
  const Workspace& workspace_;
  Reader& reader_;
  Diagnostics& diags_;
  std::deque<Package> packages_;
  llvm::StringMap<const Package*> byPath_;  // Null for a package whose failure has been reported.
  std::vector<const Package*> inProgress_;
};

}  // namespace gort::load
