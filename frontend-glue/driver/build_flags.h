// The flags that build, run and test share.
#pragma once

#include <map>

#include "driver/flags.h"

namespace gort::driver {

// One -gcflags. Of those whose pattern matches a package, the last counts.
struct CompilerFlags {
  std::string pattern;  // Empty: the packages on the command line.
  bool allErrors = false;
  bool noOptimization = false;
  bool noInlining = false;
  bool explainEscapes = false;
};

struct LinkerFlags {
  std::map<std::string, std::string> stringValues;  // -X, by "importpath.name".
  bool stripSymbols = false;
  bool stripDebugInfo = false;
};

struct BuildFlags {
  std::vector<std::string> tags;
  std::vector<CompilerFlags> compiler;
  LinkerFlags linker;
  std::string mod;
  unsigned jobs = 0;  // Zero if -p is not given.
  bool debugInfo = false;
  bool trimPaths = false;
  bool rebuildAll = false;
  bool listPackages = false;
  bool traceSteps = false;

  void addTo(FlagSet& flags);
  unsigned jobCount() const;
};

}  // namespace gort::driver
