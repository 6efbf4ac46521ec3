#pragma once

#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <vector>

namespace gort::check {

// The successors of each node.
using Graph = std::vector<llvm::SmallVector<uint32_t, 2>>;

// For each node, the node that stands for its strongly connected component.
std::vector<uint32_t> findComponents(const Graph& graph);

}  // namespace gort::check
