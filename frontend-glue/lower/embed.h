#pragma once

#include "lower/unit.h"

namespace gort::lower {

// The initial value of a string, []byte or embed.FS variable that //go:embed fills.
llvm::Constant* embeddedValue(Unit& unit, const Type* type, llvm::ArrayRef<EmbeddedFile> files);

}  // namespace gort::lower
