// Source positions as LLVM's metadata, from which the backend makes tracebacks and DWARF.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DIBuilder.h>

#include "check/object.h"
#include "lower/debug_types.h"
#include "lower/lower.h"
#include "source/file_set.h"

namespace gort::lower {

class DebugInfo {
 public:
  DebugInfo(llvm::Module& module, const Options& options);

  // Generated code has the zero Pos.
  llvm::DISubprogram* describe(llvm::StringRef name, Pos pos, bool isWrapper);
  llvm::DILocation* locate(Pos pos, llvm::DILocalScope* scope);

  // Only under -g. Parameters count from 1. If `isIndirect`, the slot holds the variable's address.
  llvm::DILocalScope* nestedScope(llvm::DILocalScope* outer, const llvm::DILocation* start);
  void describeLocal(const check::Var& var, const Type* type, unsigned parameter, llvm::DILocalScope* scope,
                     llvm::Value* slot, bool isIndirect, llvm::BasicBlock* block);
  void describeGlobal(const check::Var& var, llvm::GlobalVariable& global);

  const SourceFile* fileAt(Pos pos);
  void finish() { builder_.finalize(); }

 private:
  Location resolve(Pos pos);
  llvm::DIFile* file(llvm::StringRef path);

  const Options& options_;
  llvm::DIBuilder builder_;
  DebugTypes types_{builder_};
  llvm::DICompileUnit* unit_;
  llvm::DISubroutineType* anySignature_;
  llvm::StringMap<llvm::DIFile*> files_;
  const SourceFile* lastFile_ = nullptr;
};

}  // namespace gort::lower
