// gort env, version and clean.
#include <llvm/Support/JSON.h>
#include <llvm/Support/raw_ostream.h>

#include <map>

#include "config.h"
#include "driver/commands.h"
#include "driver/installation.h"
#include "driver/plan.h"
#include "driver/process.h"
#include "driver/test_json.h"

namespace gort::driver {

llvm::Error envCommand(const load::Environment& environment, Arguments arguments) {
  bool asJson = false;
  FlagSet flags;
  flags.add("json", asJson);
  if (llvm::Error error = flags.parseLeading(arguments)) return error;
  llvm::Expected<std::string> cache = cacheFolder(environment);
  if (!cache) return cache.takeError();
  // A broken go.mod must not hide where GOROOT is.
  auto workspace = llvm::expectedToOptional(load::Workspace::open(environment, "")).value_or(nullptr);
  unsigned level = environment.amd64Level != 0 ? environment.amd64Level : backend::Options().amd64Level;
  std::map<std::string, std::string> values = {
      {"CGO_ENABLED", "0"},
      {"GOAMD64", "v" + std::to_string(level)},
      {"GOARCH", "amd64"},
      {"GOBIN", environment.variable("GOBIN")},
      {"GOFLAGS", environment.variable("GOFLAGS")},
      {"GOMOD", workspace && !workspace->modFilePath().empty() ? workspace->modFilePath() : "/dev/null"},
      {"GOMODCACHE", environment.moduleCache},
      {"GOOS", "linux"},
      {"GOPATH", environment.gopath},
      {"GOROOT", environment.goroot},
      {"GORTCACHE", *cache},
      {"GORTGDB", installedFile("share/gort/gort-gdb.py")},
      {"GORTOVERLAY", environment.overlay},
      {"GOVERSION", "go" + environment.goVersion},
      {"GOWORK", workspace ? workspace->workFilePath() : ""},
  };
  std::vector<std::string> names = arguments;
  if (arguments.empty())
    for (const auto& [name, value] : values) names.push_back(name);
  llvm::json::Object object;
  for (const std::string& name : names) {
    if (asJson)
      object[jsonText(name)] = jsonText(values[name]);
    else
      llvm::outs() << (arguments.empty() ? name + "=" + shellWords({values[name]}) : values[name]) << "\n";
  }
  if (asJson) llvm::outs() << llvm::formatv("{0:2}\n", llvm::json::Value(std::move(object)));
  return llvm::Error::success();
}

llvm::Error versionCommand(const load::Environment& environment, Arguments arguments) {
  if (!arguments.empty()) return usageError("version takes no arguments");
  llvm::outs() << "gort version " << config::kVersion << " go" << environment.goVersion << " linux/amd64\n";
  return llvm::Error::success();
}

llvm::Error cleanCommand(const load::Environment& environment, Arguments arguments) {
  if (arguments.size() != 1 || arguments[0] != "-cache") return usageError("usage: gort clean -cache");
  llvm::Expected<std::string> folder = cacheFolder(environment);
  if (!folder) return folder.takeError();
  Cache(*folder, "").clear();
  return llvm::Error::success();
}

}  // namespace gort::driver
