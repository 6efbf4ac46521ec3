#include "sched/signal_queue.h"

#include <linux/futex.h>
#include <sys/syscall.h>

#include <bit>

#include "os/syscall.h"
#include "sched/syscall.h"

namespace gort {
namespace {

// All of it is seq_cst; signals are rare.
struct SignalQueue {
  std::atomic<uint64_t> wanted{0};
  std::atomic<uint64_t> pending{0};
  std::atomic<uint32_t> deliveries{0};  // The receiver sleeps until this changes.
  std::atomic<uint32_t> handlers{0};    // Inside sigsend.
  std::atomic<bool> receiverWaits{false};
} queue;

uint64_t bitOf(uint32_t number) { return uint64_t{1} << (number - 1); }

uintptr_t futexWord() { return reinterpret_cast<uintptr_t>(&queue.deliveries); }

void wakeReceiver() {
  queue.deliveries.fetch_add(1);
  os::rawSyscall(SYS_futex, futexWord(), FUTEX_WAKE_PRIVATE, 1);
}

}  // namespace

void openSignalQueue() { new (&queue) SignalQueue; }

void closeSignalQueue() { wakeReceiver(); }

void setSignalWanted(uint32_t number, bool wanted) {
  wanted ? queue.wanted.fetch_or(bitOf(number)) : queue.wanted.fetch_and(~bitOf(number));
}

bool signalWanted(uint32_t number) { return (queue.wanted.load() & bitOf(number)) != 0; }

bool sigsend(uint32_t number) {
  queue.handlers.fetch_add(1);
  bool wanted = signalWanted(number);
  if (wanted) {
    queue.pending.fetch_or(bitOf(number));
    wakeReceiver();
  }
  queue.handlers.fetch_sub(1);
  return wanted;
}

uint32_t receiveSignal() {
  for (;;) {
    uint32_t deliveries = queue.deliveries.load();
    if (uint64_t pending = queue.pending.load(); pending != 0) {
      uint32_t number = std::countr_zero(pending) + 1;
      queue.receiverWaits.store(false);
      queue.pending.fetch_and(~bitOf(number));
      return number;
    }
    queue.receiverWaits.store(true);
    const uintptr_t wait[7] = {SYS_futex, futexWord(), FUTEX_WAIT_PRIVATE, deliveries};
    expectToBlock(SYS_futex);
    blockingSyscall(wait);
  }
}

void waitUntilSignalsIdle() {
  while (queue.handlers.load() != 0 || queue.pending.load() != 0 || !queue.receiverWaits.load()) gosched();
}

}  // namespace gort
