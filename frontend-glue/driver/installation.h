// gort's own files. The build tree and an installed tree have one layout, so all is found from the executable.
#pragma once

#include <string>

#include "load/environment.h"

namespace gort::driver {

// `relative` is a path such as "lib/libgort.a".
std::string installedFile(llvm::StringRef relative);

load::Installation findInstallation();

// Differs between any two builds of gort that differ.
llvm::StringRef executableBuildId();

}  // namespace gort::driver
