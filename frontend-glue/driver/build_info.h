#pragma once

#include "driver/session.h"

namespace gort::driver {

// The text that runtime/debug.ReadBuildInfo parses. The command is the last of `packages`.
std::string buildInfo(const Session& session, llvm::ArrayRef<const load::Package*> packages, llvm::StringRef godebug);

}  // namespace gort::driver
