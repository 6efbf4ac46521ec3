#include "driver/plan.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/FormatVariadic.h>

#include "driver/installation.h"

namespace gort::driver {

const backend::Exports& Unit::exports() {
  std::call_once(exportsOnce, [this] { parsedExports.emplace(std::move(exportsBytes)); });
  return *parsedExports;
}

backend::Options backendOptionsFor(const Session& session, const CompilerFlags& flags) {
  backend::Options options{.optimize = !flags.noOptimization, .inlining = !flags.noInlining};
  if (session.environment.amd64Level != 0) options.amd64Level = session.environment.amd64Level;
  return options;
}

llvm::Error Plan::addRuntime() {
  llvm::Expected<const load::Package*> runtime = session_.loader.load("runtime");
  if (!runtime) return runtime.takeError();
  if (llvm::Error error = session_.flushDiagnostics()) return error;
  runtime_ = &unitOf(**runtime);
  return llvm::Error::success();
}

Unit& Plan::unitOf(const load::Package& package) {
  if (Unit* known = byPackage_.lookup(&package)) return *known;
  std::vector<Unit*> imports;
  for (const load::Package* imported : package.imports) imports.push_back(&unitOf(*imported));
  Unit& unit = units_.emplace_back();
  byPackage_[&package] = &unit;
  unit.package = &package;
  unit.dependencies = unit.imports = std::move(imports);
  if (runtime_) unit.dependencies.push_back(runtime_);
  unit.flags = session_.compilerFlagsFor(package);
  unit.backendOptions = backendOptionsFor(session_, unit.flags);
  for (const auto& [symbol, value] : session_.flags.linker.stringValues) {
    auto [path, name] = llvm::StringRef(symbol).rsplit('.');
    if (path == package.symbolPath() || (path == "main" && package.name == "main")) unit.stringValues[name] = value;
  }
  computeKeys(unit);
  if (unit.flags.explainEscapes) require(unit, Step::Analyze);
  return unit;
}

void Plan::computeKeys(Unit& unit) const {
  const load::Package& package = *unit.package;
  CacheKey source;
  source.add(executableBuildId());
  source.add(llvm::formatv("{0} {1} {2} {3}", package.symbolPath(), package.isPrivileged, package.hasExternalBodies,
                           package.files.size())
                 .str());
  for (const load::GoFile& file : package.files)
    source.add(session_.recordedPath(file.source->path())).add(std::to_string(file.goMinor)).add(file.source->text());
  for (const Unit* imported : unit.imports) source.add(imported->sourceKey);
  unit.sourceKey = source.str();

  CacheKey build;
  const backend::Options& options = unit.backendOptions;
  build.add(unit.sourceKey);
  build.add(
      llvm::formatv("{0} {1} {2} {3}", options.optimize, options.inlining, options.amd64Level, session_.flags.debugInfo)
          .str());
  for (const Unit* dependency : unit.dependencies) build.add(dependency->buildKey);
  for (const auto& entry : unit.stringValues) build.add("-X").add(entry.first()).add(entry.second);
  for (const load::Embed& embed : package.embeds)
    for (const load::EmbeddedFile& file : embed.files) build.add(embed.variable).add(file.name).add(file.contents);
  unit.buildKey = build.str();
}

// An import with a summary is known to be free of errors. So is the library, of which escape analysis reads on demand
// what has no summary.
void Plan::require(Unit& unit, Step step) {
  if (unit.lastStep >= step) return;
  unit.lastStep = step;
  for (Unit* imported : unit.imports) {
    bool isTrusted = step < Step::Check || imported->package->isStandard || findSummary(*imported);
    require(*imported, isTrusted ? Step::Declare : std::min(step, Step::Analyze));
  }
}

void Plan::requireObjects(Unit& unit) {
  if (std::exchange(unit.needsObject, true)) return;
  for (Unit* dependency : unit.dependencies) requireObjects(*dependency);
  if (!findObject(unit)) require(unit, Step::Lower);
}

bool Plan::findSummary(Unit& unit) const {
  if (!unit.summary && !session_.flags.rebuildAll) unit.summary = session_.cache.find(summaryName(unit));
  return unit.summary.has_value();
}

bool Plan::findObject(Unit& unit) const {
  if (session_.flags.rebuildAll) return false;
  std::optional<Cache::Entry> hash = session_.cache.find(moduleHashName(unit));
  return hash && findGenerated(unit, session_.cache, hash->contents.str());
}

bool findGenerated(Unit& unit, const Cache& cache, const std::string& moduleHash) {
  std::optional<Cache::Entry> object = cache.find(objectName(moduleHash));
  std::optional<Cache::Entry> exports = object ? cache.find(exportsName(moduleHash)) : std::nullopt;
  if (!exports) return false;
  unit.objectPath = object->path;
  unit.exportsBytes = exports->contents;
  return true;
}

std::vector<Unit*> Plan::allDependencies(const Unit& unit) {
  llvm::SetVector<Unit*> found(unit.dependencies.begin(), unit.dependencies.end());
  for (size_t i = 0; i < found.size(); ++i) found.insert_range(found[i]->dependencies);
  std::vector<Unit*> sorted(found.begin(), found.end());
  llvm::sort(sorted, [](const Unit* a, const Unit* b) { return a->package->importPath < b->package->importPath; });
  return sorted;
}

}  // namespace gort::driver
