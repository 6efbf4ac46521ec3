// What loading finds out about a package: its files, and the packages that they import.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>

#include <string>
#include <vector>

#include "load/mod_file.h"

namespace gort {
class SourceFile;
}

namespace gort::load {

struct Module;

struct GoFile {
  SourceFile* source;
  int goMinor;  // Its language version.
  bool isTest;
};

struct EmbeddedFile {
  std::string name;  // Relative to the package's folder.
  std::string contents;
};

struct Embed {
  std::string variable;
  std::vector<EmbeddedFile> files;
};

struct Package {
  std::string importPath;
  std::string name;
  std::string folder;
  const Module* module = nullptr;
  bool isStandard = false;
  bool isCommand = false;  // Named main, and not compiled into its own tests.
  bool hasExternalBodies = false;
  bool isPrivileged = false;  // It is standard or has files of the overlay, and so may use reserved directives.

  std::vector<GoFile> files;
  std::vector<Embed> embeds;
  std::vector<Setting> godebug;
  std::vector<std::string> skippedCgoFiles;

  // Distinct, without unsafe.
  std::vector<const Package*> imports;
  llvm::StringMap<const Package*> importsBySpelling;

  // What qualifies its symbols.
  std::string symbolPath() const { return isCommand ? "main" : importPath; }
};

// The packages that `roots` depend on and the roots themselves, in the order in which Go initialises them: always the
// first by import path of those whose imports are done.
std::vector<const Package*> inInitializationOrder(llvm::ArrayRef<const Package*> roots);

}  // namespace gort::load
