// go.mod and go.work, which share a syntax.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace gort::load {

struct ModuleVersion {
  std::string path;
  std::string version;

  bool operator==(const ModuleVersion&) const = default;
  std::string str() const { return version.empty() ? path : path + "@" + version; }
};

struct Replacement {
  ModuleVersion from;  // Without a version: every version.
  ModuleVersion to;    // Without a version: a folder, relative to `base`.
  std::string base;
};

struct Setting {
  std::string key;
  std::string value;
};

struct ModFile {
  std::string module;
  std::string goVersion;  // Empty without a go line.
  std::vector<ModuleVersion> requirements;
  std::vector<ModuleVersion> exclusions;
  std::vector<Replacement> replacements;
  std::vector<Setting> godebug;
  std::vector<std::string> ignored;
  std::vector<std::string> uses;
};

enum class ModFileKind {
  Main,
  Dependency,  // Only its module, go and require lines count, and unknown directives are allowed.
  Workspace,
};

llvm::Expected<ModFile> parseModFile(llvm::StringRef path, llvm::StringRef text, ModFileKind kind);
llvm::Expected<ModFile> readModFile(const std::string& path, ModFileKind kind);

}  // namespace gort::load
