// The packages of a build, each with its cache keys and the work that it needs.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <deque>
#include <mutex>

#include "backend/backend.h"
#include "driver/session.h"

namespace gort::ast {
struct File;
}
namespace gort::check {
class Package;
}

namespace gort::driver {

// Each step needs those before it.
enum class Step { None, Declare, Check, Analyze, Lower };

struct Unit {
  const load::Package* package = nullptr;
  std::vector<Unit*> imports;
  std::vector<Unit*> dependencies;  // The imports, and runtime unless that imports this package.
  CompilerFlags flags;
  backend::Options backendOptions;
  llvm::StringMap<std::string> stringValues;

  std::string sourceKey;  // Covers what the escape summary depends on.
  std::string buildKey;   // Covers what the object depends on.

  Step lastStep = Step::None;
  bool needsObject = false;

  // Only the main thread touches these.
  std::vector<ast::File*> files;
  check::Package* checked = nullptr;
  std::optional<Cache::Entry> summary;

  // Set once, by the thread that finds or makes them. BackendPool orders that before any use by another thread.
  std::string objectPath;
  std::string exportsBytes;

  // Built on first use, since a build that compiles nothing needs none.
  const backend::Exports& exports();
  std::once_flag exportsOnce;
  std::optional<backend::Exports> parsedExports;
};

class Plan {
 public:
  explicit Plan(Session& session) : session_(session) {}

  // Loads package runtime. Comes before the other calls, if any package is to have an object.
  llvm::Error addRuntime();

  Unit& unitOf(const load::Package& package);
  Unit& runtime() { return *runtime_; }

  // Asks for a step of the frontend, whatever the cache holds.
  void require(Unit& unit, Step step);
  // Asks for the objects of the unit and of its dependencies.
  void requireObjects(Unit& unit);

  // Fills in the unit's object and exports from the first level of the cache.
  bool findObject(Unit& unit) const;
  bool findSummary(Unit& unit) const;

  // Direct or not, by import path.
  static std::vector<Unit*> allDependencies(const Unit& unit);

  // A unit comes after its dependencies.
  std::deque<Unit>& units() { return units_; }

 private:
  void computeKeys(Unit& unit) const;

  Session& session_;
  std::deque<Unit> units_;
  llvm::DenseMap<const load::Package*, Unit*> byPackage_;
  Unit* runtime_ = nullptr;
};

// Fills in the unit's object and exports from the second level of the cache.
bool findGenerated(Unit& unit, const Cache& cache, const std::string& moduleHash);

// The names of a package's entries in the cache.
inline std::string summaryName(const Unit& unit) { return unit.sourceKey + ".summary"; }
inline std::string moduleHashName(const Unit& unit) { return unit.buildKey + ".hash"; }
inline std::string objectName(const std::string& moduleHash) { return moduleHash + ".o"; }
inline std::string exportsName(const std::string& moduleHash) { return moduleHash + ".exports"; }

backend::Options backendOptionsFor(const Session& session, const CompilerFlags& flags);

}  // namespace gort::driver
