#include "gc/specials.h"

#include <bit>

#include "base/memory.h"
#include "gc/finalizers.h"
#include "gc/profile.h"
#include "mem/allocate.h"
#include "mem/heap.h"
#include "mem/sweep.h"
#include "mem/upcalls.h"

struct gort_weak {
  std::atomic<uintptr_t> address;  // 0 once the object is dead.
};

namespace gort::gc {
namespace {

using mem::Slot;
using mem::Span;
using mem::Special;
using Kind = Special::Kind;

struct alignas(kCacheLine) Stripe {
  SpinLock lock{LockRank::HeapSpecials};
};
Stripe stripes[64];

std::atomic<uint64_t> lastCleanupId;

// Holds the lock of a span's list. The lock belongs to the page, so it may be taken even if the span has been freed.
class SpecialList {
 public:
  explicit SpecialList(size_t firstPage)
      : page_(firstPage), span_(mem::arena.spans[firstPage]), guard_(stripes[firstPage % std::size(stripes)].lock) {}

  ~SpecialList() {
    std::atomic<uint64_t>& flags = mem::chunkAt(page_ / mem::kChunkPages).withSpecials;
    uint64_t bit = uint64_t{1} << page_ % mem::kChunkPages;
    if (((flags.load(std::memory_order_relaxed) & bit) != 0) != (span_.specials != nullptr))
      flags.fetch_xor(bit, std::memory_order_relaxed);
  }

  Special** first() { return &span_.specials; }

  Special** find(uintptr_t address, Kind kind, uint64_t id = 0) {
    for (Special** link = placeFor(address); *link != nullptr && (*link)->address == address; link = &(*link)->next)
      if ((*link)->kind == kind && (*link)->id == id) return link;
    return nullptr;
  }

  void add(const Special& contents) {
    Special** link = placeFor(contents.address);
    Special* special = create<Special>(contents);
    special->next = *link;
    __atomic_store_n(link, special, __ATOMIC_RELAXED);
  }

  static Special* unlink(Special** link) {
    Special* special = *link;
    __atomic_store_n(link, special->next, __ATOMIC_RELAXED);
    return special;
  }

 private:
  Special** placeFor(uintptr_t address) {
    Special** link = first();
    while (*link != nullptr && (*link)->address > address) link = &(*link)->next;
    return link;
  }

  size_t page_;
  Span& span_;
  LockGuard<SpinLock> guard_;
};

uintptr_t wordOf(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

void removeSpecial(uintptr_t address, Kind kind, uint64_t id) {
  // A cleanup's object may be dead by now, and its page in any use; then the list has no such entry.
  Slot slot = mem::slotAt(address);
  if (!slot) return;
  SpecialList list(__atomic_load_n(&slot.page->firstPage, __ATOMIC_RELAXED));
  Special** link = list.find(address, kind, id);
  if (link == nullptr) return;
  Special* special = SpecialList::unlink(link);
  mem::shade(special->argument);
  if (kind == Kind::Finalizer) mem::shade(reinterpret_cast<void*>(address));
  destroy(special);
}

// Takes out the specials of the dead object whose first one is at `link`, and returns the link after those that stay.
Special** buryObject(Special** link, Slot object, Special*& due) {
  auto belongs = [start = object.start()](Special* special) { return special != nullptr && special->address >= start; };
  bool revived = false;
  for (Special* special = *link; belongs(special); special = special->next) revived |= special->kind == Kind::Finalizer;

  while (belongs(*link)) {
    if (revived && ((*link)->kind == Kind::Cleanup || (*link)->kind == Kind::Sample)) {
      link = &(*link)->next;
      continue;
    }
    Special* special = SpecialList::unlink(link);
    if (special->kind == Kind::Weak) {
      static_cast<gort_weak*>(special->argument)->address.store(0);
      destroy(special);
    } else if (special->kind == Kind::Sample) {
      countSampleFreed(special->argument);
      destroy(special);
    } else {
      special->next = due;
      due = special;
    }
  }
  if (revived) object.setState(mem::arena.black);
  return link;
}

}  // namespace

bool setFinalizer(void* address, void (*finalizer)(void*, void*), void* argument) {
  Slot object = mem::objectAt(address);
  if (!object) return true;
  SpecialList list(object.page->firstPage);
  if (list.find(wordOf(address), Kind::Finalizer) != nullptr) return false;
  Special special{nullptr, wordOf(address), Kind::Finalizer, {finalizer}, argument, 0};
  list.add(special);
  return true;
}

void clearFinalizer(void* address) { removeSpecial(wordOf(address), Kind::Finalizer, 0); }

uint64_t addCleanup(void* address, void (*cleanup)(void*), void* argument) {
  Slot object = mem::objectAt(address);
  if (!object) return 0;
  Special special{nullptr, wordOf(address), Kind::Cleanup, {}, argument, 0};
  special.cleanup = cleanup;
  special.id = lastCleanupId.fetch_add(1, std::memory_order_relaxed) + 1;
  SpecialList(object.page->firstPage).add(special);
  return special.id;
}

void stopCleanup(uintptr_t address, uint64_t id) { removeSpecial(address, Kind::Cleanup, id); }

// An address outside the heap is its own handle.
gort_weak* makeWeak(void* address) {
  Slot object = mem::objectAt(address);
  if (!object) return static_cast<gort_weak*>(address);
  for (gort_weak* handle = nullptr;; handle = static_cast<gort_weak*>(mem::newBytes(sizeof(gort_weak)))) {
    SpecialList list(object.page->firstPage);
    if (Special** link = list.find(wordOf(address), Kind::Weak)) return static_cast<gort_weak*>((*link)->argument);
    if (handle == nullptr) continue;
    handle->address.store(wordOf(address), std::memory_order_relaxed);
    list.add({nullptr, wordOf(address), Kind::Weak, {}, handle, 0});
    return handle;
  }
}

void* resolveWeak(gort_weak* weak) {
  if (!mem::arena.contains(wordOf(weak))) return weak;
  auto* address = reinterpret_cast<void*>(weak->address.load());
  if (mem::marking()) {
    mem::shadeSlow(address);
    return address;
  }
  // The sweep may not have got to a dead object yet. It clears the handle under this lock before it frees or revives
  // the object, so a handle that holds under the lock has its span intact.
  if (address == nullptr || mem::sweepIsComplete()) return reinterpret_cast<void*>(weak->address.load());
  const Span& page = mem::arena.spans[(wordOf(address) - mem::arena.start) >> mem::kPageShift];
  SpecialList list(__atomic_load_n(&page.firstPage, __ATOMIC_RELAXED));
  if (weak->address.load() == 0) return nullptr;
  return mem::slotAt(wordOf(address)).state() == mem::arena.black ? address : nullptr;
}

void addSample(void* object, void* bucket) {
  SpecialList(mem::objectAt(object).page->firstPage).add({nullptr, wordOf(object), Kind::Sample, {}, bucket, 0});
}

void markSpecials(size_t chunk, Marker& marker) {
  uint64_t pages = mem::chunkAt(chunk).withSpecials.load(std::memory_order_relaxed);
  for (; pages != 0; pages &= pages - 1) {
    SpecialList list(chunk * mem::kChunkPages + std::countr_zero(pages));
    for (Special* special = *list.first(); special != nullptr; special = special->next) {
      marker.mark(wordOf(special->argument));
      if (special->kind == Kind::Finalizer) marker.markReferents(mem::slotAt(special->address));
    }
  }
}

void sweepSpecials(Span& span) {
  Special* due = nullptr;
  {
    SpecialList list(span.firstPage);
    for (Special** link = list.first(); *link != nullptr;) {
      Slot object = mem::slotAt((*link)->address);
      link = object.state() == mem::arena.black ? &(*link)->next : buryObject(link, object, due);
    }
  }
  if (due != nullptr) queueCalls(due);
}

void freeAllSpecials() {
  for (size_t chunk = 0; chunk < mem::arena.size.load(std::memory_order_relaxed) / mem::kChunkBytes; ++chunk) {
    uint64_t pages = mem::chunkAt(chunk).withSpecials.load(std::memory_order_relaxed);
    for (; pages != 0; pages &= pages - 1) {
      SpecialList list(chunk * mem::kChunkPages + std::countr_zero(pages));
      while (*list.first() != nullptr) destroy(SpecialList::unlink(list.first()));
    }
  }
}

}  // namespace gort::gc
