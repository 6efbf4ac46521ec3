#include "gc/verify.h"

#include "base/fatal.h"
#include "gc/collector.h"
#include "gc/roots.h"
#include "mem/pointer_masks.h"

namespace gort::gc {
namespace {

using mem::Layout;
using mem::Slot;

void verifyPointer(uintptr_t holder, size_t holderSize, uintptr_t word) {
  Slot target = mem::slotAt(word);
  if (!target || target.state() == mem::arena.black || target.index >= target.page->head().objectCount) return;
  // The end of an array, as an empty slice may hold it.
  if (Slot before = mem::slotAt(word - 1); before && before.state() == mem::arena.black && word == target.start()) {
    if (collector.pastEndPointers.load(std::memory_order_relaxed)) return;
  }
  print("runtime: the ", holderSize, " bytes at ", Hex{holder}, " point to ", Hex{word}, ", in ",
        target.state() == mem::kFree ? "a free slot" : "an unmarked object", " of ", target.page->objectSize,
        " bytes; cycle ", collector.cycle, "\n");
  fatal("gccheck found a pointer that marking missed");
}

void verifyObject(Slot object) {
  uintptr_t start = object.start();
  size_t size = object.page->objectSize;
  auto verify = [&](uintptr_t word) { verifyPointer(start, size, word); };
  if (object.page->layout == Layout::Types)
    mem::forEachPointer(*object.type(), start, 0, size, verify);
  else
    mem::forEachMaskedWord(start, object.mask(), verify);
}

}  // namespace

void verifyMarks() {
  forEachTypedRoot([](const gort_root& root) {
    auto start = reinterpret_cast<uintptr_t>(root.address);
    mem::forEachPointer(*root.type, start, 0, root.type->pointer_bytes,
                        [&](uintptr_t word) { verifyPointer(start, root.type->size, word); });
  });
  for (size_t page = 0; page < mem::arena.size.load(std::memory_order_relaxed) / mem::kPageBytes; ++page) {
    const mem::Span& span = mem::arena.spans[page];
    if (span.sweepEpoch.load(std::memory_order_relaxed) == 0 || span.layout == Layout::None) continue;
    for (Slot slot{&span, span.states.load(std::memory_order_relaxed), 0}; slot.index < span.objectCount; ++slot.index)
      if (slot.state() == mem::arena.black) verifyObject(slot);
  }
}

}  // namespace gort::gc
