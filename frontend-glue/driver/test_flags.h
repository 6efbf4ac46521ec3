// The command line of gort test, where flags may follow the packages and unknown ones go to the test executable.
#pragma once

#include <chrono>

#include "driver/build_flags.h"
#include "load/environment.h"

namespace gort::driver {

struct TestFlags {
  static llvm::Expected<TestFlags> parse(const load::Environment& environment, Arguments arguments);

  BuildFlags build;
  std::vector<std::string> patterns;
  std::vector<std::string> forExecutable;
  std::string output;
  std::chrono::seconds timeout = std::chrono::minutes(10);  // Rounded up. Zero is none.
  unsigned seeds = 0;
  bool compileOnly = false;
  bool json = false;
  bool leaks = false;
  bool showsPassing = false;
  bool benchmarks = false;
  bool profiles = false;
  bool failFast = false;

  // The arguments without the packages and -sim, for a command that repeats one run.
  std::vector<std::string> toRepeat;
};

}  // namespace gort::driver
