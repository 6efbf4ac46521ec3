#pragma once

#include "parse/ast.h"

namespace gort {
class Diagnostics;
}

namespace gort::ast {

// Finds the target of each branch in a function's body, leaving out its function literals, and reports the branches
// and labels that are wrong.
void resolveBranches(BlockStmt* body, Diagnostics& diags);

}  // namespace gort::ast
