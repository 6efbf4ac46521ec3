// The modules of a build: the main ones, and the version of each dependency with the folder that holds it.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <deque>

#include "load/environment.h"
#include "load/mod_file.h"

namespace gort::load {

struct Module {
  ModuleVersion id;
  ModuleVersion replacedBy;
  std::string folder;
  std::string goVersion;
  std::string checksum;  // From go.sum.
  bool isMain = false;
  std::vector<std::string> ignored;  // Folders that "..." skips.
};

struct PackageLocation {
  std::string folder;
  const Module* module = nullptr;  // Null in the standard library.
};

class Workspace {
 public:
  // Reads go.work or go.mod, from the working folder upwards. `modFlag` is the value of -mod.
  static llvm::Expected<std::unique_ptr<Workspace>> open(const Environment& environment, llvm::StringRef modFlag);

  // Finds a package outside the standard library.
  llvm::Expected<PackageLocation> locate(llvm::StringRef importPath) const;

  // Whether the path of some module is a prefix of `importPath`.
  bool mayProvide(llvm::StringRef importPath) const;

  // The import path of the package in `folder`.
  llvm::Expected<std::string> importPathOf(llvm::StringRef folder) const;

  const std::deque<Module>& modules() const { return modules_; }
  const std::string& modFilePath() const { return modFilePath_; }
  const std::string& workFilePath() const { return workFilePath_; }

  // What the default GODEBUG is made from.
  int goMinor() const { return goMinor_; }
  const std::vector<Setting>& godebug() const { return godebug_; }

 private:
  explicit Workspace(const Environment& environment) : environment_(environment) {}

  llvm::Error readMainFiles();
  llvm::Error addMainModule(const std::string& modFilePath);
  llvm::Error checkGoVersion(llvm::StringRef who, llvm::StringRef version) const;
  bool usesVendorByDefault(const std::string& vendor) const;
  llvm::Error readVendorList();
  llvm::Error selectVersions();
  llvm::Error checkUsable(const Module& module) const;
  const Replacement* replacementFor(const ModuleVersion& id) const;
  Module describe(const ModuleVersion& id) const;
  std::string downloadPath(const Module& module, llvm::StringRef extension) const;

  const Environment& environment_;
  std::string modFilePath_;
  std::string workFilePath_;
  std::string vendorFolder_;  // Empty unless dependencies come from there.
  std::deque<Module> modules_;
  std::vector<ModFile> mainFiles_;
  std::vector<Replacement> replacements_;   // Those of go.work come first, and win.
  llvm::StringMap<std::string> checksums_;  // By "path@version".
  std::vector<Setting> godebug_;
  int goMinor_ = 0;
};

// Paths whose first element has no dot are reserved for the standard library and for modules that are never published.
inline bool looksStandard(llvm::StringRef importPath) { return !importPath.split('/').first.contains('.'); }

// The language version of a module without a go line.
inline constexpr int kUnstatedGoMinor = 16;

}  // namespace gort::load
