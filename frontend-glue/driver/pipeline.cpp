#include "driver/pipeline.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/raw_ostream.h>

#include "driver/backend_pool.h"
#include "driver/link.h"
#include "driver/output.h"

namespace gort::driver {

static bool lacksObject(const Unit& unit) { return unit.needsObject && unit.objectPath.empty(); }

llvm::Error Pipeline::build(llvm::ArrayRef<Request> requests) {
  if (llvm::any_of(requests, [](const Request& request) { return request.package->isCommand; }))
    if (llvm::Error error = plan_.addRuntime()) return error;
  session_.progress.step("search the cache");
  for (const Request& request : requests)
    if (request.package->isCommand) plan_.requireObjects(plan_.unitOf(*request.package));
  for (const Request& request : requests)
    if (Unit& unit = plan_.unitOf(*request.package); !unit.needsObject) plan_.require(unit, Step::Lower);
  if (llvm::Error error = compile()) return error;
  for (const Request& request : requests) {
    Unit& unit = plan_.unitOf(*request.package);
    if (llvm::Error error =
            request.package->isCommand ? link(unit, request.output) : compileAlone(unit, request.output))
      return error;
  }
  session_.cache.trim();
  return llvm::Error::success();
}

llvm::Error Pipeline::check(llvm::ArrayRef<const load::Package*> packages) {
  for (const load::Package* package : packages) plan_.require(plan_.unitOf(*package), Step::Check);
  return checkUnits(session_, plan_);
}

llvm::Expected<std::string> Pipeline::emit(const load::Package& package, Emission emission) {
  bool needsBackend = emission != Emission::LoweredIR;
  if (needsBackend)
    if (llvm::Error error = plan_.addRuntime()) return error;
  Unit& unit = plan_.unitOf(package);
  if (needsBackend)
    for (Unit* dependency : unit.dependencies) plan_.requireObjects(*dependency);
  plan_.require(unit, Step::Lower);
  if (llvm::Error error = compile()) return error;

  llvm::Expected<OwnedModule> lowered = lowerUnit(session_, unit, /*keepValueNames=*/true);
  if (!lowered) return lowered.takeError();
  llvm::Module& module = *lowered->module;
  if (needsBackend) {
    if (llvm::Error error = importDependencies(module, Plan::allDependencies(unit), unit.backendOptions)) return error;
    backend::optimize(module, unit.backendOptions);
  }
  switch (emission) {
    case Emission::FinalIR: return backend::emitObject(module, unit.backendOptions, backend::Output::FinalIR);
    case Emission::Assembly: return backend::emitObject(module, unit.backendOptions, backend::Output::Assembly);
    case Emission::Object: return backend::emitObject(module, unit.backendOptions, backend::Output::Object);
    default: break;
  }
  std::string text;
  llvm::raw_string_ostream out(text);
  backend::printIR(module, out);
  return text;
}

// Afterwards every unit is ready to be lowered if it must be, and has its object if it needs one.
llvm::Error Pipeline::compile() {
  llvm::scope_exit clearProgress([&] { session_.progress.clear(); });
  if (llvm::Error error = checkUnits(session_, plan_)) return error;
  session_.progress.expectPackages(llvm::count_if(plan_.units(), lacksObject));
  BackendPool pool(session_);
  for (Unit& unit : plan_.units()) {
    if (unit.lastStep == Step::None) continue;
    llvm::PrettyStackTraceFormat context("compiling package %s", unit.package->importPath.c_str());
    if (llvm::Error error = summarize(session_, plan_, unit)) return error;
    if (!lacksObject(unit)) continue;
    // Whoever holds this lock has all that it needs to finish, so builds cannot wait for each other in a circle.
    CacheLock lock = session_.cache.lock(moduleHashName(unit));
    if (plan_.findObject(unit)) {
      session_.progress.startPackage(unit.package->importPath);
      continue;
    }
    llvm::Expected<OwnedModule> module = lowerUnit(session_, unit, /*keepValueNames=*/false);
    if (!module) return module.takeError();
    if (!pool.submit(unit, std::move(*module), std::move(lock))) break;
  }
  return pool.finish();
}

// No program needs this package, so its dependencies have no code and nothing of theirs is inlined.
llvm::Error Pipeline::compileAlone(Unit& unit, const std::string& output) {
  if (!unit.needsObject) {
    llvm::Expected<OwnedModule> lowered = lowerUnit(session_, unit, /*keepValueNames=*/false);
    if (!lowered) return lowered.takeError();
    if (llvm::Error error = generate(session_, unit, *lowered->module, {}, [] {}).takeError()) return error;
  }
  if (output.empty()) return llvm::Error::success();
  if (llvm::Error error = prepareBinaryOutput(output)) return error;
  return copyFile(unit.objectPath, output);
}

llvm::Error Pipeline::link(Unit& command, const std::string& output) {
  llvm::Expected<OwnedModule> lowered = lowerEntry(session_, command, plan_.runtime());
  if (!lowered) return lowered.takeError();
  const load::Package entryPackage{.importPath = "(entry)"};
  Unit entry{.package = &entryPackage, .backendOptions = backendOptionsFor(session_, {})};
  if (llvm::Error error = generate(session_, entry, *lowered->module, {}, [] {}).takeError()) return error;

  std::vector<std::string> objects = {entry.objectPath};
  for (const Unit* dependency : Plan::allDependencies(command)) objects.push_back(dependency->objectPath);
  objects.push_back(command.objectPath);
  if (!output.empty() && !isStream(output)) return linkExecutable(session_, objects, output);
  TemporaryFile executable;
  if (llvm::Error error = executable.create("program")) return error;
  if (llvm::Error error = linkExecutable(session_, objects, executable.path())) return error;
  return output.empty() ? llvm::Error::success() : copyFile(executable.path(), output);
}

}  // namespace gort::driver
