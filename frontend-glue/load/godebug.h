// The GODEBUG settings that a program starts with.
#pragma once

#include "load/package.h"
#include "load/workspace.h"

namespace gort::load {

// The old behaviours that the workspace's go line asks for, then its godebug lines, then the command's //go:debug
// lines.
llvm::Expected<std::string> defaultGodebug(const Package& command, const Workspace& workspace,
                                           const Environment& environment);

}  // namespace gort::load
