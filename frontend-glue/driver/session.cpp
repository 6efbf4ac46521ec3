#include "driver/session.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include "driver/installation.h"
#include "load/files.h"

namespace gort::driver {

static load::Tags buildTags(const load::Environment& environment, const BuildFlags& flags) {
  load::Tags tags = load::defaultTags(std::max(environment.amd64Level, 1U));
  tags.insert_range(flags.tags);
  return tags;
}

int report(llvm::Error error, llvm::raw_ostream& out) {
  int status = error.isA<UsageError>() ? 2 : error ? 1 : 0;
  llvm::handleAllErrors(
      std::move(error), [](const ReportedError&) {},
      [&](const llvm::ErrorInfoBase& other) { out << "gort: " << other.message() << "\n"; });
  return status;
}

llvm::Expected<std::string> cacheFolder(const load::Environment& environment) {
  std::string chosen = environment.variable("GORTCACHE");
  if (chosen == "off") return load::failure("GORTCACHE=off is not supported: gort links from its cache");
  if (!chosen.empty()) return load::absolutePath(environment.workingFolder, chosen);
  llvm::SmallString<128> folder;
  if (!llvm::sys::path::cache_directory(folder))
    return load::failure("found no folder for the build cache; set GORTCACHE");
  return load::joinPath(folder, "gort/build");
}

Session::Session(const load::Environment& environment, const BuildFlags& flags,
                 std::unique_ptr<load::Workspace> openWorkspace, load::Overlay overlay, Cache cache)
    : environment(environment),
      flags(flags),
      workspace(std::move(openWorkspace)),
      cache(std::move(cache)),
      progress(flags.listPackages, flags.traceSteps),
      reader(environment, std::move(overlay), buildTags(environment, flags), files, diags),
      loader(environment, *workspace, reader, diags),
      messages(&llvm::errs()) {}

llvm::Expected<Session&> Session::open(const load::Environment& environment, const BuildFlags& flags) {
  auto workspace = load::Workspace::open(environment, flags.mod);
  if (!workspace) return workspace.takeError();
  llvm::Expected<load::Overlay> overlay = load::Overlay::read(environment.overlay);
  if (!overlay) return overlay.takeError();
  llvm::Expected<std::string> folder = cacheFolder(environment);
  if (!folder) return folder.takeError();
  return *new Session(environment, flags, std::move(*workspace), std::move(*overlay),
                      Cache(*folder, installedFile("lib/gort/prebuilt")));
}

llvm::Expected<std::vector<load::Target>> Session::expand(Arguments patterns) {
  auto targets = load::expandPatterns(patterns, environment, *workspace);
  if (!targets) return targets;
  for (const load::Target& target : *targets) named_.insert(target.importPath);
  return targets;
}

llvm::Expected<std::vector<const load::Package*>> Session::load(Arguments patterns) {
  llvm::Expected<std::vector<load::Target>> targets = expand(patterns);
  if (!targets) return targets.takeError();
  std::vector<const load::Package*> packages;
  for (const load::Target& target : *targets) {
    if (target.importPath == "unsafe") continue;
    llvm::Expected<const load::Package*> package = loader.load(target);
    if (!package) return llvm::joinErrors(flushDiagnostics(), package.takeError());
    if (*package) packages.push_back(*package);
  }
  if (llvm::Error error = flushDiagnostics()) return error;
  return packages;
}

llvm::Error Session::flushDiagnostics(const load::Package* package) {
  if (diags.errorCount() == errorsPrinted_) return llvm::Error::success();
  errorsPrinted_ = diags.errorCount();
  progress.clear();
  if (package) *messages << "# " << package->importPath << "\n";
  bool all = llvm::any_of(flags.compiler, [](const CompilerFlags& compiler) { return compiler.allErrors; });
  diags.flush(*messages, all, environment.workingFolder);
  if (package && !package->skippedCgoFiles.empty())
    *messages << "note: " << package->skippedCgoFiles.front() << " was left out because cgo is not supported\n";
  return llvm::make_error<ReportedError>();
}

CompilerFlags Session::compilerFlagsFor(const load::Package& package) const {
  auto applies = [&](llvm::StringRef pattern) {
    if (pattern.empty()) {
      llvm::StringRef path = package.importPath;
      return named_.contains(path) || (path.consume_back("_test") && named_.contains(path));
    }
    if (load::isRelativeToHere(pattern))
      return load::matchesPattern(load::absolutePath(environment.workingFolder, pattern), package.folder);
    return pattern == "all" || (pattern == "std" && package.isStandard) ||
           load::matchesPattern(pattern, package.importPath);
  };
  for (const CompilerFlags& compiler : llvm::reverse(flags.compiler))
    if (applies(compiler.pattern)) return compiler;
  // A debugger must find every variable of the user's own code.
  bool isDebugged = flags.debugInfo && !package.isStandard && (!package.module || package.module->isMain);
  return {.noOptimization = isDebugged, .noInlining = isDebugged};
}

std::string Session::recordedPath(llvm::StringRef path) const {
  if (flags.debugInfo && !flags.trimPaths) return path.str();
  std::string library = environment.goroot + "/src";
  std::optional<llvm::StringRef> inside = load::pathWithin(path, environment.overlay + "/src");
  if (!inside) inside = load::pathWithin(path, library);
  if (inside)
    return load::joinPath(flags.trimPaths ? "" : environment.gorootIsBundled ? "$GOROOT/src" : library, *inside);
  if (!flags.trimPaths || !path.starts_with("/")) return path.str();
  const load::Module* owner = nullptr;
  for (const load::Module& module : workspace->modules())
    if (load::pathWithin(path, module.folder) && (!owner || module.folder.size() > owner->folder.size()))
      owner = &module;
  if (!owner) return "./" + llvm::sys::path::filename(path).str();
  return load::joinPath(owner->id.str(), *load::pathWithin(path, owner->folder));
}

}  // namespace gort::driver
