#pragma once

#include "driver/session.h"

namespace gort::driver {

// Links a static executable from the objects, libgort and the C library.
llvm::Error linkExecutable(Session& session, llvm::ArrayRef<std::string> objects, const std::string& output);

}  // namespace gort::driver
