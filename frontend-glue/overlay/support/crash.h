// What a Go program prints when it dies, under the control of GOTRACEBACK.
#pragma once

#include <string_view>

namespace gort::go {

void installCrashReporter();

// Prints "fatal error: TEXT" and the current goroutine, and ends the process.
[[noreturn]] void fatal(std::string_view text);

}  // namespace gort::go
