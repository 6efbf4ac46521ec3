// The main package that runs a package's tests.
#pragma once

#include "load/package.h"

namespace gort {
class Diagnostics;
}

namespace gort::load {

struct TestMainOptions {
  // Link Go's own testing/internal/testdeps, which writes profiles and reads fuzz corpora. It brings some forty
  // packages that take longer to compile than most tests do.
  bool fullSupport = false;
};

// Go source that calls the tests, benchmarks, fuzz targets and examples of the two packages. `external` may be null.
std::string generateTestMain(const Package& internal, const Package* external, TestMainOptions options,
                             Diagnostics& diags);

}  // namespace gort::load
