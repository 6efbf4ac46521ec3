#include "load/target.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

#include "load/files.h"

namespace gort::load {
namespace {

bool isWellFormed(llvm::StringRef importPath) {
  return llvm::none_of(llvm::split(importPath, '/'), [](llvm::StringRef element) {
    return element.empty() || element.ends_with(".") ||
           element.find_first_of(llvm::StringRef("\\ \0", 3)) != element.npos;
  });
}

// Whether a line "ignore PATH" of go.mod covers the folder: "./x" at the module's root only, "x" at any depth.
bool isIgnored(const Module& module, llvm::StringRef folder) {
  std::string relative = "/" + pathWithin(folder, module.folder).value_or("").str() + "/";
  return llvm::any_of(module.ignored, [&](llvm::StringRef path) {
    bool isRooted = path.consume_front("./");
    size_t at = relative.find("/" + path.trim('/').str() + "/");
    return isRooted ? at == 0 : at != std::string::npos;
  });
}

class PatternExpander {
 public:
  PatternExpander(const Environment& environment, const Workspace& workspace)
      : environment_(environment), workspace_(workspace) {}

  llvm::Error addFiles(llvm::ArrayRef<std::string> paths) {
    Target target{.importPath = kCommandLinePackage.str()};
    for (const std::string& path : paths) {
      if (!path.ends_with(".go")) return failure("named files must be .go files: " + path);
      std::string absolute = absolutePath(environment_.workingFolder, path);
      if (!isFile(absolute)) return failure("stat " + path + ": no such file or directory");
      std::string folder = llvm::sys::path::parent_path(absolute).str();
      if (!target.fileNames.empty() && folder != target.location.folder)
        return failure("named files must all be in one directory; have " + target.location.folder + " and " + folder);
      target.location.folder = folder;
      if (std::string name = llvm::sys::path::filename(absolute).str(); !llvm::is_contained(target.fileNames, name))
        target.fileNames.push_back(name);
    }
    targets.push_back(std::move(target));
    return llvm::Error::success();
  }

  llvm::Error addPattern(llvm::StringRef pattern) {
    if (pattern.contains('@')) return failure(pattern + ": gort downloads nothing, so it takes no @version");
    if (pattern == "all" || pattern == "cmd" || pattern == "tool")
      return failure("the pattern '" + pattern + "' is not supported; use ./..., work or std");
    if (pattern == "std") return addMatches("...", /*standard=*/true, [](const Module&) { return false; });
    if (pattern == "work") return addMatches("...", false, [](const Module& module) { return module.isMain; });
    bool isWildcard = pattern.contains("...");
    if (!isRelativeToHere(pattern) && !pattern.starts_with("/")) {
      if (!isWildcard) return add(pattern.rtrim('/'), false);
      return addMatches(pattern, looksStandard(fixedPart(pattern)), [](const Module&) { return true; });
    }
    std::string absolute = absolutePath(environment_.workingFolder, pattern);
    std::string folder = isWildcard ? fixedPart(absolute).str() : absolute;
    if (!isFolder(folder)) return failure("stat " + folder + ": directory not found");
    if (!isWildcard) return addFolder(folder, false);
    llvm::Expected<std::string> inside = workspace_.importPathOf(folder);
    llvm::Error outside = inside.takeError();
    std::vector<std::string> folders;
    if (!outside) walk(folder, folders);
    // A pattern may start above the modules of a go.work.
    for (const Module& module : workspace_.modules())
      if (module.isMain && module.folder != folder && pathWithin(module.folder, folder)) walk(module.folder, folders);
    if (outside && folders.empty()) return failure("pattern " + pattern + ": " + llvm::toString(std::move(outside)));
    llvm::consumeError(std::move(outside));
    for (const std::string& found : folders)
      if (matchesPattern(absolute, found))
        if (llvm::Error error = addFolder(found, true)) return error;
    return llvm::Error::success();
  }

  std::vector<Target> targets;

 private:
  // The whole elements before the first "...".
  static llvm::StringRef fixedPart(llvm::StringRef pattern) {
    llvm::StringRef front = pattern.split("...").first;
    return front.contains('/') ? front.rsplit('/').first : "";
  }

  llvm::Error add(llvm::StringRef importPath, bool fromWildcard) {
    if (!seen_.insert(importPath).second) return llvm::Error::success();
    if (llvm::Error error = locateTarget(importPath, environment_, workspace_).moveInto(targets.emplace_back()))
      return error;
    targets.back().fromWildcard = fromWildcard;
    return llvm::Error::success();
  }

  llvm::Error addFolder(const std::string& folder, bool fromWildcard) {
    llvm::Expected<std::string> importPath = workspace_.importPathOf(folder);
    if (!importPath) return importPath.takeError();
    if (!holdsGoFiles(folder)) return failure("no Go files in " + folder);
    return add(*importPath, fromWildcard);
  }

  llvm::Error addMatches(llvm::StringRef pattern, bool standard, llvm::function_ref<bool(const Module&)> wanted) {
    std::vector<std::string> importPaths;
    auto search = [&](llvm::StringRef root, llvm::StringRef rootPath) {
      llvm::StringRef fixed = fixedPart(pattern);
      std::optional<llvm::StringRef> start = rootPath.empty() ? fixed : pathWithin(fixed, rootPath);
      if (!start && !fixed.empty() && !pathWithin(rootPath, fixed)) return;
      std::vector<std::string> folders;
      walk(joinPath(root, start.value_or("")), folders);
      for (const std::string& folder : folders) importPaths.push_back(joinPath(rootPath, *pathWithin(folder, root)));
    };
    if (standard) search(joinPath(environment_.goroot, "src"), "");
    for (const Module& module : workspace_.modules())
      if (wanted(module)) search(module.folder, module.id.path);
    for (const std::string& importPath : importPaths)
      if (importPath != "builtin" && !importPath.empty() && matchesPattern(pattern, importPath))
        if (llvm::Error error = add(importPath, true)) return error;
    return llvm::Error::success();
  }

  // Collects the folders with Go files, without leaving the module.
  void walk(const std::string& folder, std::vector<std::string>& found) const {
    for (const Module& module : workspace_.modules())
      if (module.isMain && isIgnored(module, folder)) return;
    if (holdsGoFiles(folder)) found.push_back(folder);
    for (const auto& [name, kind] : listFolder(folder)) {
      if (kind != FileKind::Folder || name[0] == '.' || name[0] == '_' || name == "testdata" || name == "vendor")
        continue;
      if (std::string inner = joinPath(folder, name); !isFile(joinPath(inner, "go.mod"))) walk(inner, found);
    }
  }

  const Environment& environment_;
  const Workspace& workspace_;
  llvm::StringSet<> seen_;
};

}  // namespace

llvm::Expected<Target> locateTarget(llvm::StringRef importPath, const Environment& environment,
                                    const Workspace& workspace) {
  if (isRelativeToHere(importPath))
    return failure("\"" + importPath + "\" is relative, but relative import paths are not supported in module mode");
  if (!isWellFormed(importPath)) return failure("malformed import path \"" + importPath + "\"");
  Target target{.importPath = importPath.str()};
  if (looksStandard(importPath)) {
    std::string folder = environment.goroot + "/src/" + target.importPath;
    if (workspace.mayProvide(importPath)
            ? holdsGoFiles(folder)
            : isFolder(folder) || isFolder(environment.overlay + "/src/" + target.importPath)) {
      target.location.folder = folder;
      return target;
    }
  }
  if (llvm::Error error = workspace.locate(importPath).moveInto(target.location)) return error;
  return target;
}

llvm::Expected<std::vector<Target>> expandPatterns(llvm::ArrayRef<std::string> patterns, const Environment& environment,
                                                   const Workspace& workspace) {
  PatternExpander expander(environment, workspace);
  // An import path may end in ".go" too.
  auto namesFile = [](const std::string& pattern) {
    return pattern.ends_with(".go") &&
           (isFile(pattern) || (!isFolder(pattern) && pattern.find('/') == std::string::npos));
  };
  if (llvm::any_of(patterns, namesFile)) {
    if (llvm::Error error = expander.addFiles(patterns)) return error;
  } else {
    const std::string here = ".";
    for (const std::string& pattern : patterns.empty() ? llvm::ArrayRef(here) : patterns)
      if (llvm::Error error = expander.addPattern(pattern)) return error;
  }
  return std::move(expander.targets);
}

bool matchesPattern(llvm::StringRef pattern, llvm::StringRef path) {
  if (pattern.ends_with("/...") && matchesPattern(pattern.drop_back(4), path)) return true;
  llvm::SmallVector<llvm::StringRef> parts;
  pattern.split(parts, "...");
  if (parts.size() == 1) return pattern == path;
  if (!path.consume_front(parts.front()) || !path.consume_back(parts.back())) return false;
  for (llvm::StringRef part : llvm::ArrayRef(parts).drop_front().drop_back()) {
    size_t at = path.find(part);
    if (at == llvm::StringRef::npos) return false;
    path = path.drop_front(at + part.size());
  }
  return true;
}

}  // namespace gort::load
