// What the checker knows about a package beyond its public results.
#pragma once

#include <functional>

#include "check/package.h"
#include "check/report.h"

namespace gort::check {

class Checker;

struct FileScope {
  FileScope(Package* package, ast::File* file) : package(package), file(file) {}

  Package* package;
  ast::File* file;
  llvm::SmallDenseMap<Name, Object*, 16> names;  // imported packages, and what dot imports bring in
  llvm::SmallVector<PkgName*, 8> imports;
};

// The type parameter `from` is part of a type argument for `to`.
struct TypeFlow {
  const TypeParam* from;
  const TypeParam* to;
  bool grows;  // the argument is more than `from` itself
  Pos pos;
};

struct PackageState {
  // A check that needs finished types, so that running it in the middle of a declaration could find a false cycle.
  struct Deferred {
    FileScope* scope;
    std::function<void(Checker&)> run;
  };

  PackageState(Diagnostics& diags, Package* package, PackageOptions options)
      : report(diags, package), options(options) {}

  Reporter report;
  PackageOptions options;
  std::vector<FileScope*> fileScopes;
  std::vector<Deferred> deferred;
  // The variables and functions of this package that each initializer or body mentions.
  llvm::DenseMap<const Object*, llvm::SmallVector<Object*, 2>> references;
  std::vector<TypeFlow> typeFlows;
  llvm::DenseMap<const ast::TypeSpec*, uint32_t> localTypeNumbers;
  bool checkedAll = false;
};

// Steps of Package::checkAll.
void orderInitializers(Package& package);
void checkInstantiationCycles(Package& package);

}  // namespace gort::check
