// Threads that turn lowered modules into objects, while the main thread lowers the next packages.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/thread.h>

#include <condition_variable>
#include <list>

#include "driver/frontend.h"

namespace gort::driver {

// Sets the module's target, and gives it what its dependencies offer for inlining. They all have their exports.
llvm::Error importDependencies(llvm::Module& module, llvm::ArrayRef<Unit*> dependencies,
                               const backend::Options& options);

// Fills in the unit's object and exports, through the second level of the cache, and returns the module's hash.
// `onExports` is called as soon as the exports are there.
llvm::Expected<std::string> generate(Session& session, Unit& unit, llvm::Module& module,
                                     llvm::ArrayRef<Unit*> dependencies, llvm::function_ref<void()> onExports);

class BackendPool {
 public:
  explicit BackendPool(Session& session);
  ~BackendPool() { llvm::consumeError(finish()); }

  // Units come after their dependencies. Waits while many modules are queued, which bounds memory. `lock` is released
  // once the unit is in the cache. Returns false if a job has failed.
  bool submit(Unit& unit, OwnedModule module, CacheLock lock);

  // Waits for all jobs, and returns the first failure.
  llvm::Error finish();

 private:
  struct Job {
    Unit& unit;
    OwnedModule module;
    CacheLock lock;
    std::vector<Unit*> dependencies;
  };

  void work();
  std::optional<Job> take();
  llvm::Error perform(Job job);

  Session& session_;
  const unsigned threadLimit_;
  std::vector<llvm::thread> threads_;

  std::mutex lock_;
  std::condition_variable changed_;
  std::list<Job> queue_;
  llvm::DenseSet<const Unit*> lackingExports_;  // Submitted units that hold up their dependents.
  std::string failure_;
  bool isFinishing_ = false;
};

}  // namespace gort::driver
