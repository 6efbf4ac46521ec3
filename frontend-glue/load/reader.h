// Chooses the files of one package, from its folder and the overlay, and reads them as far as their imports.
#pragma once

#include <deque>

#include "load/constraints.h"
#include "load/overlay.h"
#include "load/package.h"
#include "load/target.h"
#include "source/pos.h"

namespace gort {
class Diagnostics;
class FileSet;
}  // namespace gort

namespace gort::load {

struct Import {
  std::string path;
  Pos pos;
  bool isPrivileged;  // In a file of gort's own, which may import any internal package.
};

// A package whose imports are not resolved yet.
struct Draft {
  Package package;
  std::vector<Import> imports;
};

struct FolderContents {
  Draft internal;  // With the package's own test files, if tests were asked for.
  Draft external;  // Package NAME_test.
  std::string whyEmpty;
};

class Reader {
 public:
  Reader(const Environment& environment, Overlay overlay, Tags tags, FileSet& files, Diagnostics& diags)
      : environment_(environment), overlay_(std::move(overlay)), tags_(std::move(tags)), files_(files), diags_(diags) {}

  // Faults within a file go to the diagnostics.
  llvm::Expected<FolderContents> read(const Target& target, bool withTests);

  // Adds a file that exists only in memory.
  llvm::Error addGenerated(Draft& draft, std::string name, std::string text);

 private:
  struct Candidate;
  struct Selection;

  std::vector<Candidate> listCandidates(const Target& target, bool isStandard, const OverlayRules& rules) const;
  llvm::Error consider(const Candidate& candidate, Selection& selection);
  llvm::Error addGoFile(const Candidate& candidate, SourceFile& source, int goMinor, Selection& selection);
  llvm::Error checkCgo(const Selection& selection) const;
  llvm::Expected<SourceFile&> keep(std::string path, std::string text);

  const Environment& environment_;
  Overlay overlay_;
  Tags tags_;
  FileSet& files_;
  Diagnostics& diags_;
  std::deque<std::string> texts_;
};

}  // namespace gort::load
