// Where Go's library, the overlay and the module cache are, and the settings that come from the environment.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Error.h>

#include <string>

namespace gort::load {

// The files that come with gort, in its build tree or where it was installed.
struct Installation {
  std::string overlay;
  std::string goroot;  // The Go that gort was built or installed with; may be absent.
  bool bundlesGoroot = false;
};

class Environment {
 public:
  // Fails if there is no Go of the right version, or if a setting asks for what gort cannot build.
  static llvm::Expected<Environment> detect(const Installation& installation);

  // From the process's environment, else from the file that `go env -w` writes.
  std::string variable(llvm::StringRef name) const;

  std::string workingFolder;
  std::string goroot;
  std::string goVersion;  // Of GOROOT, as in "1.26.3".
  bool gorootIsBundled = false;
  std::string overlay;
  std::string gopath;
  std::string moduleCache;
  unsigned amd64Level = 0;  // GOAMD64, or 0 if it is not set.

 private:
  void readUserSettings();
  llvm::Error findGoroot(const Installation& installation);
  llvm::Error checkTarget();

  llvm::StringMap<std::string> userSettings_;
};

}  // namespace gort::load
