// Source positions as LLVM's metadata, from which the backend makes tracebacks and DWARF.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DIBuilder.h>

#include "lower/lower.h"
#include "source/file_set.h"

namespace gort::lower {

class DebugInfo {
 public:
  DebugInfo(llvm::Module& module, const Options& options);

  // Generated code has the zero Pos.
  llvm::DISubprogram* describe(llvm::StringRef name, Pos pos, bool isWrapper);
  llvm::DILocation* locate(Pos pos, llvm::DISubprogram* function);
  const SourceFile* fileAt(Pos pos);
  void finish() { builder_.finalize(); }

 private:
  Location resolve(Pos pos);
  llvm::DIFile* file(llvm::StringRef path);

  const Options& options_;
  llvm::DIBuilder builder_;
  llvm::DISubroutineType* anySignature_;
  llvm::StringMap<llvm::DIFile*> files_;
  const SourceFile* lastFile_ = nullptr;
};

}  // namespace gort::lower
