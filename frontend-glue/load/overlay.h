// The overlay: our own Go files, which join or displace those of a package. See docs/driver.md for the format.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace gort::load {

struct OverlayRules {
  std::vector<std::string> dropped;  // Globs.
  std::vector<std::string> forced;
  std::vector<std::string> addedTags;
  std::vector<std::string> removedTags;

  bool drops(const std::string& fileName) const;
  bool forces(const std::string& fileName) const;
};

class Overlay {
 public:
  static llvm::Expected<Overlay> read(const std::string& root);

  const OverlayRules& rulesFor(llvm::StringRef importPath) const;

  // May not exist.
  std::string folderFor(llvm::StringRef importPath) const;

 private:
  std::string root_;
  llvm::StringMap<OverlayRules> rules_;
};

}  // namespace gort::load
