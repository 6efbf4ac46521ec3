// Every interleaving of the real TimerHeap code, for each pair of operations on one timer beside its heap's owner.
//
// The sources are compiled a second time here, in another namespace and with model atomics.
#include <gort/barrier.h>
#include <gort/timer.h>
#include <gtest/gtest.h>
#include <sys/mman.h>

#include <algorithm>
#include <string_view>

#include "support/interleavings.h"

namespace {

// A bug that a test can plant beneath the code: a status swap that is a load and then a store.
bool splitStatusSwaps = false;

template <class T>
struct PlantableAtomic : model::Atomic<T> {
  using model::Atomic<T>::Atomic;

  bool compare_exchange_strong(T& expected, T value, std::memory_order = {}) {
    if (std::is_integral_v<T> || !splitStatusSwaps) return model::Atomic<T>::compare_exchange_strong(expected, value);
    T seen = this->load();
    if (memcmp(&seen, &expected, sizeof seen) != 0) return false;
    this->store(value);
    return true;
  }
};

// The queues are tiny and made for every run, so they bypass the kernel.
alignas(64) char mappings[2][256];
int mappingsUsed = 0;
void* mapStatically(void*, size_t, int, int, int, int) { return mappings[mappingsUsed++]; }

}  // namespace

namespace std {
template <class T>
using modelled_atomic = PlantableAtomic<T>;
}

#undef GORT_DEBUG
#define atomic modelled_atomic
#define gort modelled
#define mmap mapStatically
#include "timer/timer_heap.cpp"   // NOLINT(bugprone-suspicious-include)
#include "timer/timer_queue.cpp"  // NOLINT(bugprone-suspicious-include)

namespace modelled {

void Backoff::wait() { ++round_, model::spinWait(); }
void SpinLock::lockContended() {
  do {
    model::spinWait();
  } while (locked_.exchange(true));
}
bool SpinLock::tryLockBriefly() { return tryLock(); }
void fatal(const char*) { abort(); }
void misuse(const char*, const char*) { abort(); }
void mem::shadeSlow(const void*) {}

namespace {

// The timer under test starts out due at kStart, behind another one at kOther. The owner runs its heap at kNow.
constexpr Nanos kEarly = 10, kOther = 20, kStart = 30, kNow = 40, kLate = 50, kEnd = 60;

enum class Operation { None, Stop, ResetEarly, ResetLate, Run };
enum class Initially { Waiting, Deleted, ModifiedLater, Removed };

struct World {
  std::atomic<Nanos> earliest[2];
  TimerHeap heaps[2] = {TimerHeap(0, earliest[0]), TimerHeap(1, earliest[1])};
  Timer timer{[](void* self, Nanos lateness) { static_cast<World*>(self)->fired(lateness); }, this};
  Timer other{[](void* self, Nanos) { ++static_cast<World*>(self)->otherFirings; }, this};

  // Each start must end in exactly one way: a firing, or a stop or reset that reports it.
  int starts = 0;
  int endings = 0;
  int otherFirings = 0;

  void fired(Nanos lateness) {
    model::require(lateness >= 0, "fired early");
    ++endings;
  }

  void perform(Operation operation, TimerCaller caller) {
    if (operation == Operation::None) return;
    if (operation == Operation::Run) {
      heaps[0].run(kNow);
    } else if (operation == Operation::Stop) {
      bool wasPending = TimerHeap::deltimer(&timer, caller.ownsHeap ? &caller.heap : nullptr);
      endings += wasPending;
    } else {
      bool wasPending =
          TimerHeap::modtimer(&timer, operation == Operation::ResetEarly ? kEarly : kLate, 0, caller).wasPending;
      endings += wasPending;
      ++starts;
    }
  }

  explicit World(Initially initially) {
    heaps[0].addtimer(&other, kOther, 0);
    if (initially == Initially::Removed) return;
    heaps[0].addtimer(&timer, kStart, 0);
    ++starts;
    if (initially == Initially::Deleted) perform(Operation::Stop, {heaps[0], true});
    if (initially == Initially::ModifiedLater) perform(Operation::ResetLate, {heaps[0], true});
  }

  void check() {
    TimerWord word = timer.word.load();
    model::require(!word.transient(), "a transient status was left behind");
    model::require(starts - endings == word.pending(), "a start was lost or ended twice");
    model::require(heaps[0].deletedCount() + heaps[1].deletedCount() == (word.status == TimerStatus::Deleted),
                   "the count of deleted timers is wrong");
    if (word.pending()) {
      model::require(earliest[word.heap].load() <= timer.nextwhen, "the scheduler would sleep past the timer");
      heaps[word.heap].run(timer.nextwhen);
      model::require(starts == endings, "the timer did not fire on time");
    }
    for (TimerHeap& heap : heaps) {
      heap.run(kEnd);
      model::require(heap.entryCount() == 0 && heap.deletedCount() == 0, "an entry was left behind");
    }
    model::require(starts == endings && otherFirings == 1, "a timer fired twice or never");
  }
};

model::Outcome explore(Initially initially, Operation onOtherP, Operation onForeignThread) {
  // A run may be abandoned with a lock held, so a world is overwritten and never destroyed.
  alignas(World) static char storage[sizeof(World)];
  return model::explore([=] {
    mappingsUsed = 0;
    World* world = new (storage) World(initially);
    return model::Scenario{
        {[=] { world->heaps[0].run(kNow); }, [=] { world->perform(onOtherP, {world->heaps[1], true}); },
         [=] { world->perform(onForeignThread, {world->heaps[0], false}); }},
        [=] { world->check(); }};
  });
}

TEST(TimerStatusMachine, HoldsInEveryInterleaving) {
  using enum Operation;
  size_t states = 0;
  for (Initially initially : {Initially::Waiting, Initially::Deleted, Initially::ModifiedLater, Initially::Removed}) {
    for (Operation first : {Stop, ResetEarly, ResetLate, Run}) {
      for (Operation second : {Stop, ResetEarly, ResetLate}) {
        if (second > first) continue;  // The same pair, from the other side.
        model::Outcome outcome = explore(initially, first, second);
        ASSERT_EQ(outcome.failure, "") << "initially " << static_cast<int>(initially) << ", operations "
                                       << static_cast<int>(first) << " and " << static_cast<int>(second);
        states += outcome.states;
      }
    }
  }
  RecordProperty("states", std::to_string(states));
}

TEST(TimerStatusMachine, CheckCatchesASwapThatIsNotAtomic) {
  splitStatusSwaps = true;
  model::Outcome outcome = explore(Initially::Waiting, Operation::Stop, Operation::None);
  splitStatusSwaps = false;
  EXPECT_TRUE(outcome.failure.starts_with("a start was lost or ended twice")) << outcome.failure;
}

}  // namespace
}  // namespace modelled
