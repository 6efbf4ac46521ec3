#include "gc/marker.h"

#include <cstring>

#include "base/intended_race.h"
#include "mem/pointer_masks.h"

namespace gort::gc {

using mem::Layout;
using mem::Slot;

namespace {

// A long object is scanned in pieces, so that the work can be paused and shared.
constexpr size_t kPieceBytes = 2048;
// The work of reaching an object, beside that of reading its pointers.
constexpr size_t kWorkPerObject = 32;
// How many objects are being fetched into the cache while one is scanned.
constexpr size_t kPrefetchDepth = 8;

}  // namespace

// Holds the marker's fields and the arena's in registers for the length of a loop. A store to a state byte could alias
// any of them otherwise.
class Marker::Session {
 public:
  GORT_ALWAYS_INLINE explicit Session(Marker& marker) : marker_(marker), top_(marker.stack_ + marker.count_) {}
  GORT_ALWAYS_INLINE ~Session() {
    marker_.count_ = top_ - marker_.stack_;
    marker_.tally.markedBytes += markedBytes_;
    marker_.tally.work += work;
  }

  GORT_ALWAYS_INLINE void operator()(uintptr_t word) {
    uintptr_t offset = word - start_;
    if (offset >= size_) return;
    Slot slot = mem::slotAtOffset(spans_, offset);
    if (!slot || slot.state() != white_) return;
    slot.setState(white_ ^ 3);
    markedBytes_ += slot.page->objectSize;
    work += kWorkPerObject;
    pushObject(slot);
  }

  GORT_ALWAYS_INLINE void pushObject(Slot slot) {
    const mem::Span& page = *slot.page;
    if (page.layout == Layout::None) return;
    uintptr_t object = start_ + (uintptr_t{page.firstPage} << mem::kPageShift) + slot.index * page.objectSize;
    push({object, page.layout == Layout::Types ? 0 : slot.mask()});
  }

  GORT_ALWAYS_INLINE void push(Grey item) {
    if (GORT_UNLIKELY(top_ == marker_.stack_ + kCapacity)) {
      marker_.count_ = kCapacity;
      marker_.giveAway(kCapacity / 2);
      top_ = marker_.stack_ + marker_.count_;
    }
    *top_++ = item;
  }
  GORT_ALWAYS_INLINE bool empty() const { return top_ == marker_.stack_; }
  GORT_ALWAYS_INLINE Grey pop() { return *--top_; }

  GORT_ALWAYS_INLINE void scan(Grey item) {
    if (GORT_LIKELY(item.mask != 0)) {
      work += mem::kWordBytes * (64 - __builtin_clzll(item.mask));
      return mem::forEachMaskedWord(item.address, item.mask, *this);
    }
    Slot slot = mem::slotAtOffset(spans_, item.address - start_);
    const gort_type* type = slot.type();
    uintptr_t object = slot.start();
    size_t from = item.address - object, to = std::min(from + kPieceBytes, slot.page->objectSize);
    if (from == 0) (*this)(reinterpret_cast<uintptr_t>(type));
    // What follows the pointers of one long element is skipped.
    size_t resume = to;
    if (type->size > kPieceBytes && to % type->size >= type->pointer_bytes) resume += type->size - to % type->size;
    if (resume < slot.page->objectSize) push({object + resume, 0});
    work += to - from;
    mem::forEachPointer(*type, object, from, to, *this);
  }

  size_t work = 0;

 private:
  // The program writes pointers meanwhile, and the barrier covers whichever value is missed. The allocator reads and
  // writes state bytes, but never makes or looks for a white one.
  [[no_unique_address]] IntendedRace race_;
  Marker& marker_;
  Grey* top_;
  size_t markedBytes_ = 0;
  const uintptr_t start_ = mem::arena.start;
  const size_t size_ = mem::arena.size.load(std::memory_order_acquire);
  const mem::Span* const spans_ = mem::arena.spans;
  const uint8_t white_ = mem::arena.white();
};

void Marker::mark(uintptr_t word) { markWords(&word, sizeof(word)); }

void Marker::markWords(const void* start, size_t size) { markStack(start, size, false); }

// Sanitizers would object to reading whole stacks.
__attribute__((no_sanitize("address", "thread"))) void Marker::markStack(const void* start, size_t size, bool pastEnd) {
  using AnyWord __attribute__((may_alias)) = uintptr_t;
  Session session(*this);
  const auto* words = static_cast<const volatile AnyWord*>(start);
  for (size_t index = 0; index < size / mem::kWordBytes; ++index) {
    uintptr_t word = words[index];
    session(word);
    if (pastEnd) session(word - 1);
  }
  session.work += size;
}

void Marker::markValues(const gort_type& type, const void* array, size_t from, size_t to) {
  Session session(*this);
  mem::forEachPointer(type, reinterpret_cast<uintptr_t>(array), from, to, session);
  session.work += to - from;
}

void Marker::markReferents(Slot object) { Session(*this).pushObject(object); }

void Marker::drain(size_t work) {
  Session session(*this);
  Grey fetching[kPrefetchDepth];
  for (size_t added = 0, scanned = 0;;) {
    for (; added - scanned < kPrefetchDepth && !session.empty() && session.work < work; ++added) {
      Grey item = session.pop();
      __builtin_prefetch(reinterpret_cast<const void*>(item.address));
      fetching[added % kPrefetchDepth] = item;
    }
    if (scanned == added) return;
    session.scan(fetching[scanned++ % kPrefetchDepth]);
  }
}

void Marker::giveAway(size_t count) {
  if (count == 0) return;
  markQueue.put(stack_, count);
  count_ -= count;
  memmove(stack_, stack_ + count, count_ * sizeof(Grey));
}

bool Marker::takeShared() {
  size_t taken = markQueue.take(stack_ + count_, std::min(kCapacity / 4, kCapacity - count_));
  count_ += taken;
  return taken != 0;
}

}  // namespace gort::gc
