// Functions whose calls become instructions, or calls of C.
#pragma once

#include "lower/emitter.h"

namespace gort::lower {

bool isIntrinsic(const check::Func& func);

// Nothing is emitted unless `func` is one.
std::optional<Values> emitIntrinsic(Emitter& emit, check::Func& func, const check::FuncType* signature,
                                    llvm::ArrayRef<Value> args);

}  // namespace gort::lower
