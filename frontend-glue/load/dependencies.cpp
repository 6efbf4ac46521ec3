// How a Workspace learns its dependencies: from vendor/modules.txt, or by minimal version selection.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include <map>

#include "load/files.h"
#include "load/version.h"
#include "load/words.h"
#include "load/workspace.h"

namespace gort::load {

// The module cache must work on file systems that ignore case, so it spells "A" as "!a".
static std::string escapeCapitals(llvm::StringRef text) {
  std::string escaped;
  for (char c : text) {
    if (llvm::isUpper(c)) escaped += '!';
    escaped += llvm::toLower(c);
  }
  return escaped;
}

static const ModuleVersion& sourceOf(const Module& module) {
  return module.replacedBy.path.empty() ? module.id : module.replacedBy;
}

// Since Go 1.17 a go.mod lists all that its module needs, so the requirements of its requirements do not count.
static bool isPruned(const ModFile& file) { return goMinor(file.goVersion).value_or(0) >= 17; }

const Replacement* Workspace::replacementFor(const ModuleVersion& id) const {
  const Replacement* general = nullptr;
  for (const Replacement& replacement : replacements_) {
    if (replacement.from == id && (!general || general->base == replacement.base)) return &replacement;
    if (!general && replacement.from == ModuleVersion{id.path, ""}) general = &replacement;
  }
  return general;
}

Module Workspace::describe(const ModuleVersion& id) const {
  Module module{.id = id};
  const Replacement* replacement = replacementFor(id);
  if (replacement) module.replacedBy = replacement->to;
  const ModuleVersion& source = sourceOf(module);
  module.folder = replacement && source.version.empty()
                      ? absolutePath(replacement->base, source.path)
                      : joinPath(environment_.moduleCache, escapeCapitals(source.str()));
  module.checksum = checksums_.lookup(source.str());
  return module;
}

std::string Workspace::downloadPath(const Module& module, llvm::StringRef extension) const {
  const ModuleVersion& source = sourceOf(module);
  return environment_.moduleCache + "/cache/download/" + escapeCapitals(source.path) + "/@v/" +
         escapeCapitals(source.version) + extension.str();
}

llvm::Error Workspace::selectVersions() {
  struct Visit {
    ModuleVersion id;
    bool transitive;  // It was reached through a module that is not pruned.
  };
  std::vector<Visit> pending;
  std::map<std::string, std::string> selected;
  llvm::StringSet<> excluded;
  llvm::StringSet<> visited[2];
  llvm::StringMap<ModFile> files;

  // A go.mod that was never downloaded reads as empty: go fetches those that a build needs, and only those.
  auto fileOf = [&](const Module& module) -> llvm::Expected<const ModFile&> {
    auto [entry, isNew] = files.try_emplace(module.id.str());
    if (!isNew) return entry->second;
    std::string path = downloadPath(module, ".mod");
    if (sourceOf(module).version.empty() || !isFile(path)) path = joinPath(module.folder, "go.mod");
    if (isFile(path))
      if (llvm::Error error = readModFile(path, ModFileKind::Dependency).moveInto(entry->second)) return error;
    return entry->second;
  };
  auto require = [&](const ModFile& file, bool follow, bool transitive) {
    for (const ModuleVersion& id : file.requirements) {
      if (excluded.contains(id.str())) continue;
      std::string& version = selected[id.path];
      if (version.empty() || compareModuleVersions(version, id.version) < 0) version = id.version;
      if (follow && visited[transitive].insert(id.str()).second) pending.push_back({id, transitive});
    }
  };

  for (const ModFile& file : mainFiles_)
    for (const ModuleVersion& id : file.exclusions) excluded.insert(id.str());
  for (const ModFile& file : mainFiles_) require(file, true, !isPruned(file));
  while (!pending.empty()) {
    Visit visit = std::move(pending.back());
    pending.pop_back();
    llvm::Expected<const ModFile&> file = fileOf(describe(visit.id));
    if (!file) return file.takeError();
    bool transitive = visit.transitive || !isPruned(*file);
    require(*file, transitive, transitive);
  }

  for (const ModFile& file : mainFiles_) selected.erase(file.module);
  for (const auto& [path, version] : selected) {
    Module& module = modules_.emplace_back(describe({path, version}));
    llvm::Expected<const ModFile&> file = fileOf(module);
    if (!file) return file.takeError();
    module.goVersion = file->goVersion;
  }
  return llvm::Error::success();
}

llvm::Error Workspace::readVendorList() {
  std::string text = llvm::expectedToOptional(readFile(joinPath(vendorFolder_, "modules.txt"))).value_or("");
  llvm::StringMap<std::string> versions;
  Module* current = nullptr;
  for (llvm::StringRef line : llvm::split(withoutByteOrderMark(text), '\n')) {
    if (line.consume_front("## ")) {
      for (llvm::StringRef note : llvm::split(line, ';'))
        if (note = note.trim(); current && note.consume_front("go ")) current->goVersion = note;
    } else if (line.consume_front("# ")) {
      llvm::SmallVector<llvm::StringRef> words;
      llvm::SplitString(line, words);
      current = nullptr;
      if (words.size() < 2 || words[1] == "=>") continue;
      versions[words[0]] = words[1];
      current = &modules_.emplace_back(describe({words[0].str(), words[1].str()}));
      current->folder = joinPath(vendorFolder_, words[0]);
      current->checksum.clear();
    }
  }
  if (!workFilePath_.empty()) return llvm::Error::success();
  for (const ModuleVersion& id : mainFiles_[0].requirements)
    if (versions.lookup(id.path) != id.version && (goMinor_ >= 14 || versions.contains(id.path)))
      return failure("inconsistent vendoring in " + modules_[0].folder + ": " + id.str() +
                     " is required in go.mod, but not listed in vendor/modules.txt; run 'go mod vendor'");
  return llvm::Error::success();
}

}  // namespace gort::load
