// Reads the tables that compilers register. Nothing here locks or allocates, so signal handlers may call it.
#pragma once

#include <gort/code_table.h>
#include <gort/traceback.h>

namespace gort {

// What the table says about one instruction.
class CodePoint {
 public:
  explicit CodePoint(uintptr_t pc);

  bool known() const { return details_ != nullptr; }
  bool preemptible() const;
  uintptr_t faultHandler() const { return faultHandler_; }

  // In a prologue, an epilogue or a leaf, the return address is found from the stack pointer.
  bool frameless() const { return (state_ & GORT_STATE_FRAMELESS) != 0; }
  size_t returnAddressOffset() const { return (state_ >> GORT_STATE_DEPTH_SHIFT) * sizeof(uintptr_t); }

  // The current logical frame, which starts as the innermost one.
  gort_frame frame() const;

  // Moves to the frame that the current one is inlined into, if there is one.
  bool leaveInlinedFrame();

 private:
  void readRows(uintptr_t pc);
  gort_code_site site() const;

  const char* details_ = nullptr;
  uintptr_t entry_ = 0;
  uintptr_t faultHandler_ = 0;
  uint32_t site_ = 0;
  int32_t line_ = 0;
  uint32_t state_ = GORT_STATE_FRAMELESS;
  bool startsRow_ = true;
};

// Both return false when there is no room.
bool registerCode(const gort_function* first, const gort_function* end);
bool allowPreemption(const void* start, const void* end);

}  // namespace gort
