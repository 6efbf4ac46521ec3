#include "base/fatal.h"
#include "sync/sync.h"
#include "sync/wait_table.h"

namespace gort {
namespace {

// Lies in its goroutine's wait space.
struct TicketHolder {
  const void* list;  // First, as in an AddressWaiter.
  TicketHolder* next;
  TicketHolder* previous;
  uint32_t ticket;
};

// The tickets in [notified, issued) are outstanding, modulo 2^32. The lock is that of the list's wait bucket.
struct NotifyList {
  std::atomic<uint32_t> issued;
  std::atomic<uint32_t> notified;  // Written under the lock.
  uintptr_t unused;
  // In order of arrival, which is nearly that of the tickets.
  List<TicketHolder, &TicketHolder::next, &TicketHolder::previous> parked;

  static NotifyList& at(gort_notify_list* list) { return *reinterpret_cast<NotifyList*>(list); }
  SpinLock& lock() const { return WaitBucket::of(this).lock; }
  bool anyOutstanding() const { return notified.load() != issued.load(); }
};
static_assert(sizeof(NotifyList) == sizeof(gort_notify_list));

G* goroutineOf(TicketHolder* holder) {
  G* gp = G::ofWaitSpace(holder);
  if (gp->bubble != nullptr && (getg() == nullptr || getg()->bubble != gp->bubble))
    fatal("semaphore wake of synctest goroutine from outside bubble");
  return gp;
}

}  // namespace

uint32_t notifyListAdd(gort_notify_list* list) { return NotifyList::at(list).issued.fetch_add(1); }

void notifyListWait(gort_notify_list* opaque, uint32_t ticket) {
  syncPoint();
  G* gp = requireGoroutine("gort_notify_wait");
  NotifyList& list = NotifyList::at(opaque);
  list.lock().lock();
  if (static_cast<int32_t>(ticket - list.notified.load(std::memory_order_relaxed)) < 0) return list.lock().unlock();
  auto* self = gp->waitSpaceAs<TicketHolder>();
  self->list = &list;
  self->ticket = ticket;
  list.parked.pushBack(self);
  goparkunlock(list.lock(), GORT_WAIT_COND);
  self->list = nullptr;  // The collector would keep the object alive.
}

void notifyListNotifyOne(gort_notify_list* opaque) {
  syncPoint();
  NotifyList& list = NotifyList::at(opaque);
  if (!list.anyOutstanding()) return;
  TicketHolder* holder = nullptr;
  {
    LockGuard guard(list.lock());
    if (!list.anyOutstanding()) return;
    uint32_t ticket = list.notified.load(std::memory_order_relaxed);
    list.notified.store(ticket + 1, std::memory_order_release);
    // A holder that has not parked yet will find its ticket notified.
    for (holder = list.parked.front(); holder != nullptr && holder->ticket != ticket;) holder = holder->next;
    if (holder == nullptr) return;
    list.parked.remove(holder);
  }
  goready(goroutineOf(holder));
}

void notifyListNotifyAll(gort_notify_list* opaque) {
  syncPoint();
  NotifyList& list = NotifyList::at(opaque);
  if (!list.anyOutstanding()) return;
  TicketHolder* holder = nullptr;
  {
    LockGuard guard(list.lock());
    list.notified.store(list.issued.load(), std::memory_order_release);
    holder = list.parked.front();
    list.parked = {};
  }
  if (holder == nullptr) return;
  if (holder->next == nullptr) return goready(goroutineOf(holder));
  GList goroutines;
  for (; holder != nullptr; holder = holder->next) goroutines.push(goroutineOf(holder));
  goreadyAll(goroutines);
}

}  // namespace gort
