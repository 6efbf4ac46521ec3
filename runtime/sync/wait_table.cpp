#include "sync/wait_table.h"

#include <new>

#include "sched/upcalls.h"

namespace gort {
namespace {

constexpr int kBucketBits = 8;
WaitBucket buckets[1 << kBucketBits];

// One to one, so two addresses part ways at some bit.
uint64_t hashOf(const void* address) { return reinterpret_cast<uintptr_t>(address) * 0x9e3779b97f4a7c15; }

void takePlace(AddressWaiter** link, AddressWaiter* heir, const AddressWaiter* old) {
  heir->children[0] = old->children[0];
  heir->children[1] = old->children[1];
  *link = heir;
}

}  // namespace

WaitBucket& WaitBucket::of(const void* address) { return buckets[hashOf(address) >> (64 - kBucketBits)]; }

void WaitBucket::clearAll() {
  for (WaitBucket& bucket : buckets) new (&bucket) WaitBucket;
}

void semaphoresShutdown() { WaitBucket::clearAll(); }

AddressWaiter** WaitBucket::linkTo(const void* address) {
  AddressWaiter** link = &root_;
  for (uint64_t path = hashOf(address) << kBucketBits; *link != nullptr && (*link)->address != address; path <<= 1)
    link = &(*link)->children[path >> 63];
  return link;
}

G* WaitBucket::pop(const void* address) {
  AddressWaiter** link = linkTo(address);
  AddressWaiter* first = *link;
  if (first->next != nullptr) {
    first->next->last = first->last;
    takePlace(link, first->next, first);
    return first->goroutine();
  }
  // Any descendant's path passes through this place, so a leaf can fill it.
  AddressWaiter** leafLink = link;
  while ((*leafLink)->children[0] != nullptr || (*leafLink)->children[1] != nullptr)
    leafLink = &(*leafLink)->children[(*leafLink)->children[0] == nullptr];
  AddressWaiter* leaf = *leafLink;
  *leafLink = nullptr;
  if (leaf != first) takePlace(link, leaf, first);
  return first->goroutine();
}

AddressWaiter& WaitBucket::wait(const void* address, bool atFront, WaitReason reason, bool starving) {
  auto* self = getg()->waitSpaceAs<AddressWaiter>();
  *self = {address, nullptr, self, {nullptr, nullptr}, starving, false, false};
  AddressWaiter** link = linkTo(address);
  AddressWaiter* first = *link;
  if (first == nullptr) {
    *link = self;
  } else if (atFront) {
    self->next = first;
    self->last = first->last;
    takePlace(link, self, first);
  } else {
    first->last->next = self;
    first->last = self;
  }
  goparkunlock(lock, reason);
  self->address = nullptr;  // The collector would keep the object alive.
  return *self;
}

}  // namespace gort
