#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "parse/ast.h"

namespace gort::ast {

// Calls `visit` for each child of `node` that is not null, in source order.
void forEachChild(Node* node, llvm::function_ref<void(Node*)> visit);

// Visits `root` and its descendants in source order, parents first, and skips the children of a node for which `visit`
// returns false. Does not recurse, so the tree may be of any depth.
void inspect(Node* root, llvm::function_ref<bool(Node*)> visit);

}  // namespace gort::ast
