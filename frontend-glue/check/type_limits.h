#pragma once

#include "check/report.h"

namespace gort::check {

// A few lines of generic code can ask for exponentially many types, or for exponentially deep ones.
constexpr size_t kMaxTypeCount = 2'000'000;
constexpr uint32_t kMaxTypeDepth = 100'000;

// Returns `instance`; or, past a limit, reports that and returns the invalid type.
const Type* limitInstance(const Type* instance, Place place, Reporter& report);

}  // namespace gort::check
