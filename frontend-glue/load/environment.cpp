#include "load/environment.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

#include "load/files.h"
#include "load/version.h"

namespace gort::load {

// "1.26.3", or "" if `goroot` holds no release of Go.
static std::string releaseIn(const std::string& goroot) {
  std::string text = llvm::expectedToOptional(readFile(joinPath(goroot, "VERSION"))).value_or("");
  llvm::StringRef release = llvm::getToken(text).first;
  return release.consume_front("go") && isFolder(joinPath(goroot, "src/runtime")) ? release.str() : "";
}

static std::string gorootOnPath() {
  llvm::ErrorOr<std::string> go = llvm::sys::findProgramByName("go");
  llvm::SmallString<256> real;
  if (!go || llvm::sys::fs::real_path(*go, real)) return "";
  return llvm::sys::path::parent_path(llvm::sys::path::parent_path(real)).str();
}

llvm::Expected<Environment> Environment::detect(const Installation& installation) {
  Environment environment;
  llvm::SmallString<256> folder;
  if (std::error_code error = llvm::sys::fs::current_path(folder))
    return failure("cannot determine the current directory: " + error.message());
  environment.workingFolder = absolutePath("/", folder);
  environment.overlay = installation.overlay;
  environment.readUserSettings();
  if (llvm::Error error = environment.checkTarget()) return error;
  if (llvm::Error error = environment.findGoroot(installation)) return error;

  environment.gopath = environment.variable("GOPATH");
  if (environment.gopath.empty() && llvm::sys::path::home_directory(folder))
    environment.gopath = joinPath(folder, "go");
  environment.moduleCache = environment.variable("GOMODCACHE");
  if (environment.moduleCache.empty())
    environment.moduleCache = joinPath(llvm::StringRef(environment.gopath).split(':').first, "pkg/mod");
  environment.moduleCache = absolutePath(environment.workingFolder, environment.moduleCache);
  return environment;
}

std::string Environment::variable(llvm::StringRef name) const {
  std::string value = llvm::sys::Process::GetEnv(name).value_or("");
  return value.empty() ? userSettings_.lookup(name) : value;
}

void Environment::readUserSettings() {
  std::string path = variable("GOENV");
  if (llvm::SmallString<256> folder; path.empty() && llvm::sys::path::user_config_directory(folder))
    path = joinPath(folder, "go/env");
  if (path == "off") return;
  std::string text = llvm::expectedToOptional(readFile(path)).value_or("");
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    auto [name, value] = line.trim().split('=');
    userSettings_[name] = value;
  }
}

llvm::Error Environment::findGoroot(const Installation& installation) {
  std::string others;
  auto accept = [&](const std::string& candidate) {
    if (candidate.empty()) return false;
    goroot = absolutePath(workingFolder, candidate);
    goVersion = releaseIn(goroot);
    if (goMinor(goVersion) == kGoMinor) return true;
    if (!goVersion.empty()) others += "; " + goroot + " holds Go " + goVersion;
    return false;
  };
  if (!accept(variable("GOROOT")) && !accept(installation.goroot) && !accept(gorootOnPath()))
    return failure("cannot find the library of Go 1." + llvm::Twine(kGoMinor) +
                   ", the only version that gort compiles" + others + "; install it and set GOROOT");
  gorootIsBundled = installation.bundlesGoroot && goroot == installation.goroot;
  return llvm::Error::success();
}

llvm::Error Environment::checkTarget() {
  for (auto [name, supported] : {std::pair{"GOOS", "linux"}, {"GOARCH", "amd64"}})
    if (std::string value = variable(name); !value.empty() && value != supported)
      return failure(llvm::Twine(name) + "=" + value + " is not supported: gort builds only for linux/amd64");
  if (std::string value = variable("GOFIPS140"); !value.empty() && value != "off")
    return failure("GOFIPS140=" + value + " is not supported: gort cannot build Go's certified FIPS 140 module");
  if (std::string value = variable("GOEXPERIMENT"); !value.empty() && value != "none")
    return failure("GOEXPERIMENT=" + value + " is not supported: gort builds no experiments");
  std::string level = variable("GOAMD64");
  if (level.empty()) return llvm::Error::success();
  if (level.size() != 2 || level < "v1" || level > "v4") return failure("invalid GOAMD64: must be v1, v2, v3 or v4");
  amd64Level = level[1] - '0';
  return llvm::Error::success();
}

}  // namespace gort::load
