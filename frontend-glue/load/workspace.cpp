#include "load/workspace.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "load/files.h"
#include "load/version.h"

namespace gort::load {

// Whether a go.mod cuts `subfolder` off from the module.
static bool inNestedModule(const Module& module, llvm::StringRef subfolder) {
  for (; !subfolder.empty(); subfolder = llvm::sys::path::parent_path(subfolder))
    if (isFile(joinPath(joinPath(module.folder, subfolder), "go.mod"))) return true;
  return false;
}

llvm::Expected<std::unique_ptr<Workspace>> Workspace::open(const Environment& environment, llvm::StringRef modFlag) {
  if (!llvm::is_contained({"", "mod", "readonly", "vendor"}, modFlag))
    return failure("-mod=" + modFlag + " not supported (can be '', 'mod', 'readonly', or 'vendor')");
  std::unique_ptr<Workspace> workspace(new Workspace(environment));
  if (llvm::Error error = workspace->readMainFiles()) return error;
  if (workspace->modules_.empty()) return workspace;

  llvm::StringRef rootFile = workspace->workFilePath_.empty() ? workspace->modFilePath_ : workspace->workFilePath_;
  std::string vendor = joinPath(llvm::sys::path::parent_path(rootFile), "vendor");
  if (modFlag == "vendor" || (modFlag.empty() && workspace->usesVendorByDefault(vendor)))
    workspace->vendorFolder_ = vendor;
  if (llvm::Error error = workspace->vendorFolder_.empty() ? workspace->selectVersions() : workspace->readVendorList())
    return error;
  return workspace;
}

// A module and a go.work in one folder share the name vendor, which serves only the one that it was made for.
bool Workspace::usesVendorByDefault(const std::string& vendor) const {
  if (!isFolder(vendor)) return false;
  std::string list = llvm::expectedToOptional(readFile(joinPath(vendor, "modules.txt"))).value_or("");
  bool isForWorkspace = list.starts_with("## workspace");
  if (!workFilePath_.empty()) return isForWorkspace;
  return !isForWorkspace && load::goMinor(modules_.front().goVersion).value_or(0) >= 14;
}

llvm::Error Workspace::readMainFiles() {
  goMinor_ = kGoMinor;
  // The library's own go.mod describes no module that a build could use.
  if (environment_.variable("GO111MODULE") == "off" ||
      pathWithin(environment_.workingFolder, joinPath(environment_.goroot, "src")))
    return llvm::Error::success();
  modFilePath_ = findUpwards(environment_.workingFolder, "go.mod");
  std::string chosen = environment_.variable("GOWORK");
  if (chosen.empty() || chosen == "auto")
    workFilePath_ = findUpwards(environment_.workingFolder, "go.work");
  else if (chosen != "off")
    workFilePath_ = absolutePath(environment_.workingFolder, chosen);

  if (workFilePath_.empty()) {
    if (modFilePath_.empty()) return llvm::Error::success();
    if (llvm::Error error = addMainModule(modFilePath_)) return error;
    goMinor_ = load::goMinor(mainFiles_[0].goVersion).value_or(kUnstatedGoMinor);
    godebug_ = mainFiles_[0].godebug;
    return llvm::Error::success();
  }
  llvm::Expected<ModFile> work = readModFile(workFilePath_, ModFileKind::Workspace);
  if (!work) return work.takeError();
  if (llvm::Error error = checkGoVersion(workFilePath_, work->goVersion)) return error;
  constexpr int kFirstWithWorkspaces = 18;
  goMinor_ = load::goMinor(work->goVersion).value_or(kFirstWithWorkspaces);
  godebug_ = work->godebug;
  replacements_ = work->replacements;
  for (const std::string& use : work->uses)
    if (llvm::Error error =
            addMainModule(joinPath(absolutePath(llvm::sys::path::parent_path(workFilePath_), use), "go.mod")))
      return error;
  return llvm::Error::success();
}

llvm::Error Workspace::addMainModule(const std::string& modFilePath) {
  llvm::Expected<ModFile> file = readModFile(modFilePath, ModFileKind::Main);
  if (!file) return file.takeError();
  if (llvm::Error error = checkGoVersion(modFilePath, file->goVersion)) return error;
  if (llvm::any_of(modules_, [&](const Module& other) { return other.id.path == file->module; }))
    return failure("module " + file->module + " appears multiple times in workspace");
  std::string folder = llvm::sys::path::parent_path(modFilePath).str();
  modules_.push_back({.id = {file->module, ""},
                      .folder = folder,
                      .goVersion = file->goVersion,
                      .isMain = true,
                      .ignored = file->ignored});
  llvm::append_range(replacements_, file->replacements);
  mainFiles_.push_back(std::move(*file));

  std::string sums = llvm::expectedToOptional(readFile(joinPath(folder, "go.sum"))).value_or("");
  for (llvm::StringRef line : llvm::split(sums, '\n')) {
    llvm::SmallVector<llvm::StringRef, 3> words;
    llvm::SplitString(line, words);
    if (words.size() == 3) checksums_[(words[0] + "@" + words[1]).str()] = words[2];
  }
  return llvm::Error::success();
}

llvm::Error Workspace::checkGoVersion(llvm::StringRef who, llvm::StringRef version) const {
  std::pair wanted{load::goMinor(version).value_or(0), goPatch(version)};
  if (wanted <= std::pair{kGoMinor, goPatch(environment_.goVersion)}) return llvm::Error::success();
  return failure(who + " requires go >= " + version + ", but gort compiles Go 1." + llvm::Twine(kGoMinor) +
                 " with the library of Go " + environment_.goVersion);
}

llvm::Error Workspace::checkUsable(const Module& module) const {
  if (module.isMain) return llvm::Error::success();
  if (llvm::Error error = checkGoVersion("module " + module.id.str(), module.goVersion)) return error;
  if (module.checksum.empty() || !vendorFolder_.empty()) return llvm::Error::success();
  std::string downloaded = llvm::expectedToOptional(readFile(downloadPath(module, ".ziphash"))).value_or("");
  if (downloaded.empty() || llvm::StringRef(downloaded).trim() == module.checksum) return llvm::Error::success();
  return failure("verifying " + module.id.str() + ": checksum mismatch between go.sum and the module cache");
}

bool Workspace::mayProvide(llvm::StringRef importPath) const {
  return llvm::any_of(modules_, [&](const Module& module) { return pathWithin(importPath, module.id.path); });
}

llvm::Expected<PackageLocation> Workspace::locate(llvm::StringRef importPath) const {
  std::vector<PackageLocation> found;
  const Module* absent = nullptr;
  for (const Module& module : modules_) {
    std::optional<llvm::StringRef> subfolder = pathWithin(importPath, module.id.path);
    if (!subfolder) continue;
    std::string folder = joinPath(module.folder, *subfolder);
    if (!holdsGoFiles(folder) || inNestedModule(module, *subfolder)) {
      if (vendorFolder_.empty() && !isFolder(module.folder)) absent = &module;
    } else if (found.empty() || found[0].folder != folder) {
      found.push_back({folder, &module});
    } else if (module.id.path.size() > found[0].module->id.path.size()) {
      found[0].module = &module;  // In vendor/, a nested module lies within its parent's folder.
    }
  }
  if (found.size() > 1)
    return failure("ambiguous import: found package " + importPath + " in multiple modules: " + found[0].folder +
                   " and " + found[1].folder);
  if (found.size() == 1) {
    if (llvm::Error error = checkUsable(*found[0].module)) return error;
    return found[0];
  }
  if (absent && !absent->replacedBy.path.empty() && absent->replacedBy.version.empty())
    return failure(absent->id.str() + ": replacement directory " + absent->replacedBy.path + " does not exist");
  if (absent)
    return failure("module " + absent->id.str() + ", for package " + importPath +
                   ", is not in the module cache; run 'go mod download'");
  if (looksStandard(importPath) && !mayProvide(importPath))
    return failure("package " + importPath + " is not in std (" + environment_.goroot + "/src/" + importPath + ")");
  if (!vendorFolder_.empty())
    return failure("cannot find module providing package " + importPath + " in " + vendorFolder_ +
                   "; run 'go mod vendor'");
  if (!modules_.empty())
    return failure("no required module provides package " + importPath + "; to add it, run 'go get " + importPath +
                   "'");
  if (environment_.variable("GO111MODULE") == "off")
    return failure("cannot find package " + importPath + ": GOPATH mode (GO111MODULE=off) is not supported");
  return failure("no required module provides package " + importPath +
                 ": go.mod file not found in current directory or any parent directory");
}

llvm::Expected<std::string> Workspace::importPathOf(llvm::StringRef folder) const {
  if (std::optional<llvm::StringRef> path = pathWithin(folder, joinPath(environment_.goroot, "src")))
    return path->str();
  if (modules_.empty()) return failure("go.mod file not found in current directory or any parent directory");
  if (!vendorFolder_.empty())
    if (std::optional<llvm::StringRef> path = pathWithin(folder, vendorFolder_)) return path->str();
  for (const Module& module : modules_)
    if (std::optional<llvm::StringRef> subfolder = pathWithin(folder, module.folder))
      if (!inNestedModule(module, *subfolder)) return joinPath(module.id.path, *subfolder);
  return failure("directory " + folder + " is outside " +
                 (workFilePath_.empty() ? "the main module" : "the modules listed in go.work") +
                 " and their selected dependencies");
}

}  // namespace gort::load
