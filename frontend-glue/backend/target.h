#pragma once

#include <memory>

#include "backend/backend.h"

namespace llvm {
class TargetMachine;
}

namespace gort::backend {

// Set by lowering on functions that a signal must not preempt.
inline constexpr char kNoPreemptAttribute[] = "gort-nopreempt";
// On a function whose list of deferred calls may pass through the heap.
inline constexpr char kDefersOnHeapAttribute[] = "gort-defers-on-heap";

// Owned by the calling thread.
llvm::TargetMachine& targetMachine(const Options& options);

}  // namespace gort::backend
