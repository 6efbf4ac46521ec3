#include "mem/copy.h"

#include <algorithm>

#include "sched/sched.h"

namespace gort::mem {

void writeInPieces(const gort_type* type, void* to, const void* from, size_t size) {
  bool backwards = from != nullptr && reinterpret_cast<uintptr_t>(to) - reinterpret_cast<uintptr_t>(from) < size;
  for (size_t done = 0; done < size; done += kCopyPiece) {
    if (done != 0) preemptPoint();
    size_t piece = std::min(kCopyPiece, size - done);
    size_t offset = backwards ? size - done - piece : done;
    if (marking() && type != nullptr && type->pointer_bytes != 0) shadeRangeSlow(type, to, offset, offset + piece);
    if (from != nullptr)
      memmove(static_cast<char*>(to) + offset, static_cast<const char*>(from) + offset, piece);
    else
      memset(static_cast<char*>(to) + offset, 0, piece);
  }
  // The compiler could otherwise hold only pointers past the objects' ends.
  asm volatile("" : : "r"(to), "r"(from));
}

void copyElement(const gort_type* type, void* to, const void* from) {
  shadeValues(type, to);
  shadeValues(type, from);
  memmove(to, from, type->size);
}

void clearElement(const gort_type* type, void* to) {
  shadeValues(type, to);
  memset(to, 0, type->size);
}

}  // namespace gort::mem
