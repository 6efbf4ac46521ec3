// A Go package, and the ways to check it. None of this may be used from two threads.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <memory>
#include <string>
#include <vector>

#include "check/object.h"

namespace gort {
class Diagnostics;
}

namespace gort::check {

struct PackageState;

// Sets `vars` from `value`, which has a tuple type if there are several. A variable may be blank.
struct Initializer {
  llvm::SmallVector<Var*, 1> vars;
  ast::Expr* value;
};

struct PackageOptions {
  bool isStandard = false;          // may use the directives that are reserved to the standard library
  bool allowMissingBodies = false;  // functions may be defined elsewhere, such as in assembly
  bool allowUnusedImports = false;  // bodies that used them may have been dropped
};

class Package {
 public:
  // Gives the package that an import denotes, or null after reporting why there is none. Is not asked for "unsafe".
  using Importer = llvm::function_ref<Package*(const ast::ImportSpec&)>;

  // Enters the names that `files` declare, and resolves none of them. That is enough for the package to be imported.
  // The files are free of syntax errors; they and `diags` must outlive every use of the result.
  static Package* declare(std::string path, llvm::ArrayRef<ast::File*> files, Importer importer, Diagnostics& diags,
                          PackageOptions options = {});
  static Package* unsafe();

  // Checks every declaration and body that has not been checked, parsing bodies that were skipped, and fills in
  // `initializers`. Returns whether the package is free of errors.
  bool checkAll();

  Object* lookup(Name name) const { return scope.lookup(name); }

  std::string path;
  Name name;
  std::vector<ast::File*> files;
  std::vector<Package*> imports;  // direct and distinct, without unsafe
  llvm::DenseMap<Name, Object*> scope;
  // In source order, with methods, init functions and blank names.
  std::vector<Object*> objects;
  std::vector<Func*> initFuncs;
  // In the order in which they run. A variable without a value has none.
  std::vector<Initializer> initializers;
  uint32_t initVarCount = 0;  // above every Var::id in the initializers

  PackageState* state = nullptr;
};

// Parses and checks one body, unless that has been done. Returns whether it is free of errors.
bool checkBody(Func& func);

}  // namespace gort::check
