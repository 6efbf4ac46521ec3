#include "sched/switch_points.h"

#include <gort/code_table.h>

#include <cstdlib>
#include <cstring>
#include <utility>

#include "base/fatal.h"
#include "os/mapping.h"
#include "sched/preempt.h"
#include "trace/code.h"

extern "C" {
__attribute__((used)) void* gortSwitchPointBuffer;
GORT_HIDDEN void gortSwitchPoint();
}

namespace gort {
namespace {

void setRegisteredCodeWritable(bool writable) {
  forEachCodeRange([&](uintptr_t start, uintptr_t end) {
    start = alignDown(start, os::kPageSize);
    if (!os::setCodeWritable(reinterpret_cast<void*>(start), alignUp(end, os::kPageSize) - start, writable))
      fatal("a simulation must rewrite the program's code, which this system forbids");
  });
}

void rewriteSwitchPoints(FunctionRef<void(uintptr_t)> rewrite) {
  setRegisteredCodeWritable(true);
  forEachSwitchPoint(rewrite);
  setRegisteredCodeWritable(false);
}

}  // namespace

void enableSwitchPoints() {
  gortSwitchPointBuffer = newRegisterBuffer();
  rewriteSwitchPoints([](uintptr_t address) {
    constexpr uint8_t kCall = 0xe8;
    auto distance =
        static_cast<intptr_t>(reinterpret_cast<uintptr_t>(gortSwitchPoint) - address - GORT_SWITCH_POINT_SIZE);
    if (!std::in_range<int32_t>(distance)) fatal("a simulation needs libgort within 2 GB of code with switch points");
    *reinterpret_cast<uint8_t*>(address) = kCall;
    memcpy(reinterpret_cast<void*>(address + 1), &distance, sizeof(int32_t));
  });
}

void disableSwitchPoints() {
  rewriteSwitchPoints([](uintptr_t address) {
    constexpr uint8_t kNoOp[GORT_SWITCH_POINT_SIZE] = {0x0f, 0x1f, 0x44, 0x00, 0x00};
    memcpy(reinterpret_cast<void*>(address), kNoOp, sizeof kNoOp);
  });
  free(std::exchange(gortSwitchPointBuffer, nullptr));
}

}  // namespace gort
