// Versions of Go ("1.26.3") and of modules ("v1.2.3-pre+meta").
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace gort::load {

// gort compiles the language and the library of Go 1.kGoMinor.
inline constexpr int kGoMinor = 26;

// 21 for "1.21", "1.21.3" and "1.21rc1"; nothing if `version` is no Go 1 version.
std::optional<int> goMinor(llvm::StringRef version);

// 3 for "1.21.3", else 0.
int goPatch(llvm::StringRef version);

// Semantic versioning's order: negative if `a` is older than `b`, zero if neither is.
int compareModuleVersions(llvm::StringRef a, llvm::StringRef b);

}  // namespace gort::load
