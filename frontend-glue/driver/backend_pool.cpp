#include "driver/backend_pool.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/PrettyStackTrace.h>

#include "load/files.h"

namespace gort::driver {

llvm::Error importDependencies(llvm::Module& module, llvm::ArrayRef<Unit*> dependencies,
                               const backend::Options& options) {
  std::vector<const backend::Exports*> exports;
  for (Unit* dependency : dependencies) exports.push_back(&dependency->exports());
  backend::prepare(module, options);
  return backend::importBodies(module, exports, options);
}

llvm::Expected<std::string> generate(Session& session, Unit& unit, llvm::Module& module,
                                     llvm::ArrayRef<Unit*> dependencies, llvm::function_ref<void()> onExports) {
  const std::string& path = unit.package->importPath;
  llvm::PrettyStackTraceFormat context("generating code for package %s", path.c_str());
  const backend::Options& options = unit.backendOptions;
  if (llvm::Error error = importDependencies(module, dependencies, options)) return error;
  std::string hash = backend::hashModule(module, options);
  CacheLock lock = session.cache.lock(objectName(hash));
  if (!session.flags.rebuildAll && findGenerated(unit, session.cache, hash)) {
    onExports();
    return hash;
  }

  session.progress.step("optimize " + path);
  backend::optimize(module, options);
  unit.exportsBytes = backend::exportBodies(module, options);
  if (llvm::Error error = session.cache.store(exportsName(hash), unit.exportsBytes).takeError()) return error;
  onExports();
  session.progress.step("emit " + path);
  llvm::Expected<std::string> object = backend::emitObject(module, options);
  if (!object) return object.takeError();
  if (llvm::Error error = session.cache.store(objectName(hash), *object).moveInto(unit.objectPath)) return error;
  return hash;
}

BackendPool::BackendPool(Session& session) : session_(session), threadLimit_(session.flags.jobCount()) {}

bool BackendPool::submit(Unit& unit, OwnedModule module, CacheLock lock) {
  std::vector<Unit*> dependencies = Plan::allDependencies(unit);
  std::unique_lock hold(lock_);
  changed_.wait(hold, [&] { return queue_.size() < 2 * threadLimit_ + 4 || !failure_.empty(); });
  if (!failure_.empty()) return false;
  lackingExports_.insert(&unit);
  queue_.push_back({unit, std::move(module), std::move(lock), std::move(dependencies)});
  // LLVM recurses along chains of values, which generated code makes long.
  constexpr std::optional<unsigned> kStackBytes = 128U << 20;
  if (threads_.size() < threadLimit_) threads_.emplace_back(kStackBytes, [this] { work(); });
  changed_.notify_all();
  return true;
}

llvm::Error BackendPool::finish() {
  {
    std::scoped_lock hold(lock_);
    isFinishing_ = true;
  }
  changed_.notify_all();
  for (llvm::thread& thread : threads_) thread.join();
  threads_.clear();
  return failure_.empty() ? llvm::Error::success() : load::failure(failure_);
}

void BackendPool::work() {
  while (std::optional<Job> job = take()) {
    const std::string& path = job->unit.package->importPath;
    if (llvm::Error error = perform(std::move(*job))) {
      std::string message = path + ": " + llvm::toString(std::move(error));
      std::scoped_lock hold(lock_);
      if (failure_.empty()) failure_ = message;
      changed_.notify_all();
    }
  }
}

std::optional<BackendPool::Job> BackendPool::take() {
  std::unique_lock hold(lock_);
  for (; failure_.empty() && !(isFinishing_ && queue_.empty()); changed_.wait(hold)) {
    auto ready = llvm::find_if(queue_, [&](const Job& job) {
      return llvm::none_of(job.dependencies, [&](const Unit* unit) { return lackingExports_.contains(unit); });
    });
    if (ready == queue_.end()) continue;
    Job job = std::move(*ready);
    queue_.erase(ready);
    changed_.notify_all();
    return job;
  }
  return std::nullopt;
}

llvm::Error BackendPool::perform(Job job) {
  session_.progress.startPackage(job.unit.package->importPath);
  llvm::Expected<std::string> hash = generate(session_, job.unit, *job.module.module, job.dependencies, [&] {
    std::scoped_lock hold(lock_);
    lackingExports_.erase(&job.unit);
    changed_.notify_all();
  });
  if (!hash) return hash.takeError();
  return session_.cache.store(moduleHashName(job.unit), *hash).takeError();
}

}  // namespace gort::driver
