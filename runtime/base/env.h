// Settings from the environment.
#pragma once

#include <cstdint>
#include <string_view>

namespace gort {

// The variable as a decimal integer; `otherwise` if it is unset or something else.
int64_t envInteger(const char* name, int64_t otherwise);

// The last value that GODEBUG gives `name`; empty if there is none.
std::string_view godebug(std::string_view name);
int64_t godebugInteger(std::string_view name, int64_t otherwise = 0);

}  // namespace gort
