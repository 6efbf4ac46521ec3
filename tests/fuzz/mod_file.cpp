// Any bytes are read, or refused, as go.mod and as go.work.
#include "load/mod_file.h"

using namespace gort::load;

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  for (ModFileKind kind : {ModFileKind::Main, ModFileKind::Dependency, ModFileKind::Workspace})
    llvm::consumeError(parseModFile("go.mod", {data, size}, kind).takeError());
  return 0;
}
