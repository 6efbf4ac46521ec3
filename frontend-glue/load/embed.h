// The files that //go:embed names.
#pragma once

#include "load/package.h"

namespace gort {
class Diagnostics;
}
namespace gort::ast {
struct File;
}

namespace gort::load {

// Adds the variables of `file` to the package's embeds.
void resolveEmbeds(const ast::File& file, Package& package, Diagnostics& diags);

}  // namespace gort::load
