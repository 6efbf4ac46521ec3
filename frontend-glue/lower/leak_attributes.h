#pragma once

#include "lower/convention.h"

namespace llvm {
class Function;
}

namespace gort::check {
class Func;
}

namespace gort::lower {

// Puts the escape summary of `func` on the parameters of `function`, for the backend to use after inlining.
void describeLeaks(const check::Func& func, const Convention& convention, llvm::Function& function);

}  // namespace gort::lower
