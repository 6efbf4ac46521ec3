#include "driver/build_info.h"

#include <llvm/ADT/StringExtras.h>

#include <map>

#include "driver/plan.h"
#include "lex/literal.h"

namespace gort::driver {

static std::string versionLine(const load::ModuleVersion& id) {
  return id.path + "\t" + (id.version.empty() ? "(devel)" : id.version);
}

static std::string moduleLines(const std::string& label, const load::Module& module) {
  std::string text = label + "\t" + versionLine(module.id);
  if (!module.replacedBy.path.empty()) text += "\n=>\t" + versionLine(module.replacedBy);
  return text + "\t" + module.checksum + "\n";
}

static std::string settingLine(const std::string& key, llvm::StringRef value) {
  if (value.empty()) return "";
  bool needsQuotes = value.find_first_of(" \t\r\n\"`") != llvm::StringRef::npos;
  return "build\t" + key + "=" + (needsQuotes ? quote(value) : value.str()) + "\n";
}

std::string buildInfo(const Session& session, llvm::ArrayRef<const load::Package*> packages, llvm::StringRef godebug) {
  const load::Package& command = *packages.back();
  std::string text = "path\t" + command.importPath + "\n";
  if (command.module) text += moduleLines("mod", *command.module);
  std::map<std::string, const load::Module*> dependencies;
  for (const load::Package* package : packages)
    if (package->module && package->module != command.module) dependencies[package->module->id.path] = package->module;
  for (const auto& [path, module] : dependencies) text += moduleLines("dep", *module);
  text += settingLine("-buildmode", "exe") + settingLine("-compiler", "gort");
  text += settingLine("-tags", llvm::join(session.flags.tags, ","));
  text += settingLine("-trimpath", session.flags.trimPaths ? "true" : "");
  text += settingLine("DefaultGODEBUG", godebug) + settingLine("CGO_ENABLED", "0");
  text += settingLine("GOARCH", "amd64") + settingLine("GOOS", "linux");
  text += settingLine("GOAMD64", "v" + std::to_string(backendOptionsFor(session, {}).amd64Level));
  // The library drops sixteen bytes from each end, where go puts markers for tools that search executables.
  const std::string margin(16, ' ');
  return margin + text + margin;
}

}  // namespace gort::driver
