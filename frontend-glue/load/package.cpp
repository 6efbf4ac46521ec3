#include "load/package.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>

#include <queue>

namespace gort::load {

std::vector<const Package*> inInitializationOrder(llvm::ArrayRef<const Package*> roots) {
  auto comesLater = [](const Package* a, const Package* b) { return a->importPath > b->importPath; };
  std::priority_queue<const Package*, std::vector<const Package*>, decltype(comesLater)> ready;
  llvm::DenseMap<const Package*, std::vector<const Package*>> importers;
  llvm::DenseMap<const Package*, size_t> awaited;
  llvm::SetVector<const Package*> all(roots.begin(), roots.end());
  for (size_t i = 0; i < all.size(); ++i) {
    const Package* package = all[i];
    awaited[package] = package->imports.size();
    if (package->imports.empty()) ready.push(package);
    for (const Package* imported : package->imports) {
      all.insert(imported);
      importers[imported].push_back(package);
    }
  }
  std::vector<const Package*> order;
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (const Package* importer : importers[order.back()])
      if (--awaited[importer] == 0) ready.push(importer);
  }
  return order;
}

}  // namespace gort::load
