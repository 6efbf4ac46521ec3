#include "trace/stack_walk.h"

#include "trace/code_table.h"

namespace gort {
namespace {

constexpr uintptr_t kOneFrameOut = uintptr_t{1} << GORT_LOCATION_DEPTH_SHIFT;
constexpr size_t kWord = sizeof(uintptr_t);

// Frames of other goroutines are read, so the sanitizers' idea of who owns a stack does not apply.
__attribute__((no_sanitize("address", "thread"))) uintptr_t readStack(const gort_stack_view& stack, uintptr_t address) {
  return *reinterpret_cast<const uintptr_t*>(address + stack.displacement);
}

bool holdsWords(const gort_stack_view& stack, uintptr_t lowest, uintptr_t address, size_t words) {
  return address >= lowest && address % kWord == 0 && address < stack.top && stack.top - address >= words * kWord;
}

bool visitMachineFrame(CodePoint point, uintptr_t location, uintptr_t fp, gort_frame_visitor visit, void* context) {
  if (!point.known()) {
    const gort_frame foreign = {};
    return visit(context, location, fp, &foreign);
  }
  do {
    const gort_frame frame = point.frame();
    if (!visit(context, location, fp, &frame)) return false;
    location += kOneFrameOut;
  } while (point.leaveInlinedFrame());
  return true;
}

}  // namespace

gort_stack_view callerView(const void* frame) {
  const auto* words = static_cast<const uintptr_t*>(frame);
  return {.pc = words[1], .fp = words[0], .sp = reinterpret_cast<uintptr_t>(words + 2), .top = UINTPTR_MAX};
}

void walkStack(const gort_stack_view& stack, gort_frame_visitor visit, void* context) {
  uintptr_t pc = stack.pc;
  uintptr_t fp = stack.fp;
  if (stack.interrupted) {
    const CodePoint point(pc++);
    if (point.known() && point.frameless()) {
      const uintptr_t slot = stack.sp + point.returnAddressOffset();
      if (!visitMachineFrame(point, pc, slot - kWord, visit, context) || !holdsWords(stack, stack.sp, slot, 1)) return;
      pc = readStack(stack, slot);
    }
  }
  for (uintptr_t lowest = stack.sp; pc != 0;) {
    if (!visitMachineFrame(CodePoint(pc - 1), pc, fp, visit, context) || !holdsWords(stack, lowest, fp, 2)) return;
    lowest = fp + 2 * kWord;
    pc = readStack(stack, fp + kWord) % kOneFrameOut;
    fp = readStack(stack, fp);
  }
}

size_t collectCallers(const gort_stack_view& stack, size_t skip, uintptr_t* locations, size_t capacity) {
  struct Collector {
    size_t skip;
    uintptr_t* next;
    uintptr_t* end;
  } collector{skip, locations, locations + capacity};
  const auto visit = [](void* context, uintptr_t location, uintptr_t, const gort_frame* frame) {
    auto& self = *static_cast<Collector*>(context);
    if (frame->function == nullptr || (frame->flags & GORT_FRAME_WRAPPER) != 0) return true;
    if (self.skip > 0) {
      --self.skip;
      return true;
    }
    *self.next++ = location;
    return self.next != self.end;
  };
  if (capacity > 0) walkStack(stack, visit, &collector);
  return collector.next - locations;
}

bool describeLocation(uintptr_t location, gort_frame& frame) {
  CodePoint point(location % kOneFrameOut);
  if (!point.known()) return false;
  for (uintptr_t depth = location / kOneFrameOut; depth > 0; --depth) {
    if (!point.leaveInlinedFrame()) return false;
  }
  frame = point.frame();
  return true;
}

}  // namespace gort
