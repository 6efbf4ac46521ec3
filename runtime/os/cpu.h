// How much processor the process may use.
#pragma once

#include <cstdint>

namespace gort::os {

// The CPUs in the affinity mask.
int32_t usableCpus();

// The tightest bandwidth limit on the process's cgroup and its ancestors, in CPUs rounded up; 0 if there is none.
// `root` is put before every path that is read.
int32_t cgroupCpuLimit(const char* root = "");

}  // namespace gort::os
