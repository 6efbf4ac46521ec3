// Any bytes are evaluated, or refused, as a build constraint, as the start of a file and as a file's name.
#include "load/constraints.h"

using namespace gort::load;

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  static const Tags tags = defaultTags(2);
  llvm::StringRef text(data, size);
  llvm::consumeError(evaluateConstraint(text, tags).takeError());
  llvm::consumeError(evaluateFileConstraints(text, tags).takeError());
  fileNameMatches(text, tags);
  return 0;
}
