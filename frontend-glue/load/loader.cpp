#include "load/loader.h"

#include <llvm/ADT/STLExtras.h>

#include "diag/diagnostics.h"
#include "load/files.h"

namespace gort::load {

GORT_DIAGNOSTIC(BadImport, Error, "{0}", std::string);

llvm::Expected<const Package*> Loader::load(const Target& target) {
  if (const Package* known = byPath_.lookup(target.importPath)) return known;
  llvm::Expected<FolderContents> contents = reader_.read(target, /*withTests=*/false);
  if (!contents) return contents.takeError();
  if (!contents->internal.package.files.empty()) return resolve(std::move(contents->internal));
  if (target.fromWildcard) return nullptr;
  return failure(contents->whyEmpty);
}

llvm::Expected<const Package*> Loader::load(llvm::StringRef importPath) {
  if (auto known = byPath_.find(importPath); known != byPath_.end()) return known->second;
  byPath_[importPath] = nullptr;
  llvm::Expected<Target> target = locateTarget(importPath, environment_, workspace_);
  if (!target) return target.takeError();
  return load(*target);
}

llvm::Expected<Loader::Test> Loader::loadTest(const Target& target, TestMainOptions options) {
  llvm::Expected<FolderContents> contents = reader_.read(target, /*withTests=*/true);
  if (!contents) return contents.takeError();
  bool hasExternal = !contents->external.package.files.empty();
  const std::vector<GoFile>& files = contents->internal.package.files;
  if (files.empty() && !hasExternal) {
    if (target.fromWildcard) return Test{};
    return failure(contents->whyEmpty);
  }
  bool hasTests = hasExternal || llvm::any_of(files, [](const GoFile& file) { return file.isTest; });
  const Package* internal = resolve(std::move(contents->internal));
  const Package* external = hasExternal ? resolve(std::move(contents->external)) : nullptr;
  if (!hasTests || diags_.hasErrors()) return Test{internal, hasTests};

  Draft main{{.importPath = target.importPath + ".test",
              .name = "main",
              .folder = internal->folder,
              .module = internal->module,
              .isCommand = true,
              .godebug = internal->godebug}};
  if (external) llvm::append_range(main.package.godebug, external->godebug);
  options.fullSupport |= isFolder(joinPath(internal->folder, "testdata/fuzz"));
  if (llvm::Error error =
          reader_.addGenerated(main, "_testmain.go", generateTestMain(*internal, external, options, diags_)))
    return error;
  return Test{resolve(std::move(main)), true};
}

const Package* Loader::resolve(Draft draft) {
  Package& package = packages_.emplace_back(std::move(draft.package));
  byPath_[package.importPath] = &package;
  inProgress_.push_back(&package);
  for (const Import& import : draft.imports) {
    if (import.path == "unsafe" || package.importsBySpelling.contains(import.path)) continue;
    const Package*& imported = package.importsBySpelling[import.path];
    if (llvm::Error error = resolveImport(package, import).moveInto(imported))
      diags_.report(import.pos, BadImport, llvm::toString(std::move(error)));
    if (imported && !llvm::is_contained(package.imports, imported)) package.imports.push_back(imported);
  }
  inProgress_.pop_back();
  return &package;
}

llvm::Expected<const Package*> Loader::resolveImport(const Package& importer, const Import& import) {
  std::string path = import.path;
  if (importer.isStandard && !looksStandard(path) && !isRelativeToHere(path))
    path = (importer.importPath.starts_with("cmd/") ? "cmd/vendor/" : "vendor/") + path;
  else if (path.starts_with("vendor/") && !import.isPrivileged)
    return failure("use of vendored package " + path + " not allowed");
  llvm::Expected<const Package*> loaded = load(path);
  if (!loaded || !*loaded) return loaded;
  const Package& imported = **loaded;
  if (llvm::is_contained(inProgress_, &imported)) return failure(describeCycle(imported));
  if (imported.isCommand) return failure("import \"" + path + "\" is a program, not an importable package");
  if (!import.isPrivileged && !maySee(importer, imported))
    return failure("use of internal package " + path + " not allowed");
  return &imported;
}

// A package in or below a folder named internal belongs to the tree that starts at that folder's parent.
bool Loader::maySee(const Package& importer, const Package& imported) const {
  std::string path = "/" + imported.importPath + "/";
  size_t at = path.rfind("/internal/");
  if (at == std::string::npos) return true;
  llvm::StringRef owner = llvm::StringRef(path).slice(1, at);
  if (imported.isStandard)
    return pathWithin(importer.folder, joinPath(environment_.goroot + "/src", owner)).has_value();
  std::string importerPath =
      importer.module ? joinPath(importer.module->id.path, *pathWithin(importer.folder, importer.module->folder))
                      : llvm::expectedToOptional(workspace_.importPathOf(importer.folder)).value_or("");
  return owner.empty() || pathWithin(importerPath, owner);
}

std::string Loader::describeCycle(const Package& reentered) const {
  bool inTest = llvm::any_of(reentered.files, [](const GoFile& file) { return file.isTest; });
  std::string text = inTest ? "import cycle not allowed in test: " : "import cycle not allowed: ";
  for (const Package* package : llvm::make_range(llvm::find(inProgress_, &reentered), inProgress_.end()))
    text += package->importPath + " imports ";
  return text + reentered.importPath;
}

}  // namespace gort::load
