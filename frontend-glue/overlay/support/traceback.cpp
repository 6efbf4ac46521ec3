#include "traceback.h"

namespace gort::go {
namespace {

constexpr size_t kFramesAtEachEnd = 50;
constexpr uintptr_t kOneFrameOut = uintptr_t{1} << GORT_LOCATION_DEPTH_SHIFT;
constexpr std::string_view kRuntime = "runtime.", kPanic = "runtime.gopanic";

bool isRuntimeInternal(std::string_view name) {
  if (!name.starts_with(kRuntime)) return false;
  name.remove_prefix(kRuntime.size());
  if (name.starts_with("(*")) name.remove_prefix(2);
  return name.empty() || name[0] < 'A' || name[0] > 'Z';
}

template <class Visitor>
void walk(const gort_stack_view* stack, Visitor visitor) {
  const auto visit = [](void* context, uintptr_t location, uintptr_t, const gort_frame* frame) {
    return (*static_cast<Visitor*>(context))(*frame, location);
  };
  gort_stack_walk(stack, visit, &visitor);
}

}  // namespace

bool Traceback::shows(const gort_frame& frame, bool isFirst) const {
  if (frame.function == nullptr) return false;
  if (showsRuntime_) return true;
  if ((frame.flags & GORT_FRAME_WRAPPER) != 0) return false;
  if (frame.function == kPanic) return !isFirst;
  // A traceback that runtime.Stack makes starts at its caller.
  return !isRuntimeInternal(frame.function) && !(isFirst && frame.function == std::string_view("runtime.Stack"));
}

void Traceback::printPosition(const gort_frame& frame, uintptr_t location) {
  out_ << "\n\t" << frame.file << ":" << frame.line;
  const uintptr_t offset = location % kOneFrameOut - frame.entry;
  if ((frame.flags & GORT_FRAME_INLINED) == 0 && offset != 0) out_ << " +" << Hex{offset};
  out_ << "\n";
}

void Traceback::printFrame(const gort_frame& frame, uintptr_t location) {
  out_ << (frame.function == kPanic ? "panic" : frame.function);
  out_ << ((frame.flags & GORT_FRAME_INLINED) != 0 ? "(...)" : "()");
  printPosition(frame, location);
}

void Traceback::printStack(const gort_stack_view* stack) {
  // Only one pass is needed over a deep stack, since the last frames seen are kept in a ring.
  uintptr_t outermost[kFramesAtEachEnd];
  size_t count = 0;
  walk(stack, [&](const gort_frame& frame, uintptr_t location) {
    if (!shows(frame, count == 0)) return true;
    if (count < kFramesAtEachEnd) printFrame(frame, location);
    outermost[count++ % kFramesAtEachEnd] = location;
    return !out_.full();
  });
  size_t next = kFramesAtEachEnd;
  if (count > 2 * kFramesAtEachEnd) {
    next = count - kFramesAtEachEnd;
    out_ << "..." << next - kFramesAtEachEnd << " frames elided...\n";
  }
  for (gort_frame frame; next < count; ++next) {
    const uintptr_t location = outermost[next % kFramesAtEachEnd];
    if (gort_frame_describe(location - 1, &frame)) printFrame(frame, location);
  }
}

void Traceback::printCreator(const gort_goroutine_info& goroutine) {
  gort_frame frame;
  for (uintptr_t location = goroutine.creator_pc; gort_frame_describe(location - 1, &frame); location += kOneFrameOut) {
    if (!shows(frame, true)) continue;
    out_ << "created by " << frame.function;
    if (goroutine.parent_id != 0) out_ << " in goroutine " << goroutine.parent_id;
    return printPosition(frame, location);
  }
}

void Traceback::printGoroutine(const gort_goroutine_info& goroutine, const gort_stack_view* stack) {
  out_ << "goroutine " << goroutine.id << " [" << goroutine.state_text;
  out_ << (goroutine.locked ? ", locked to thread]:\n" : "]:\n");
  if (stack == nullptr || stack->pc != 0) {
    printStack(stack);
  } else if (goroutine.state == GORT_STATE_RUNNING) {
    out_ << "\tgoroutine running on other thread; stack unavailable\n";
  } else if (gort_frame frame; gort_frame_describe(goroutine.entry, &frame)) {
    printFrame(frame, goroutine.entry);
  }
  printCreator(goroutine);
}

void Traceback::printAllExcept(const gort_goroutine* excluded) {
  struct Context {
    Traceback& traceback;
    const gort_goroutine* excluded;
  } context{*this, excluded};
  const auto visit = [](void* opaque, const gort_goroutine_info* goroutine) {
    auto& [self, excluded] = *static_cast<Context*>(opaque);
    if (goroutine->goroutine != excluded && (!goroutine->system || self.showsRuntime_)) {
      self.out_ << "\n";
      self.printGoroutine(*goroutine, &goroutine->stack);
    }
    return !self.out_.full();
  };
  gort_visit_goroutines(visit, &context);
}

}  // namespace gort::go

extern "C" size_t gort_go_format_stacks(char* buffer, size_t size, bool all) {
  gort::go::Text out(buffer, size);
  gort::go::Traceback traceback(out, false);
  gort_goroutine_info self;
  if (!gort_describe_self(&self)) return 0;
  traceback.printGoroutine(self, nullptr);
  if (all && !out.full()) {
    gort_stop_the_world();
    traceback.printAllExcept(self.goroutine);
    gort_start_the_world();
  }
  return out.size();
}
