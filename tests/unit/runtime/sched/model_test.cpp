// Every interleaving of the scheduler's lock-free parts, at tiny sizes. Each check also catches a planted bug.
#include <gtest/gtest.h>

#include <memory>
#include <utility>

#include "sched/home_lock.h"
#include "sched/runq.h"
#include "sched/seekers.h"
#include "support/interleavings.h"

namespace {

using model::Atomic;

// The planted bug of the first two checks: a compare-and-swap that is a load and then a store.
template <class T>
struct TornAtomic : Atomic<T> {
  using Atomic<T>::Atomic;
  bool compare_exchange_strong(T& expected, T value, std::memory_order = {}, std::memory_order = {}) {
    T wanted = std::exchange(expected, this->load());
    if (wanted == expected) this->store(value);
    return wanted == expected;
  }
  bool compare_exchange_weak(T& expected, T value, std::memory_order = {}) {
    return compare_exchange_strong(expected, value);
  }
};

class Lock {
 public:
  void lock() {
    while (held_.exchange(true)) model::spinWait();
  }
  void unlock() { held_.store(false); }

 private:
  Atomic<bool> held_;
};

// The owner fills a ring of two slots past its end while two thieves take from it.
template <template <class> class A>
model::Outcome exploreRunQueue() {
  struct State {
    gort::RunQueue<int, 2, A> queue;
    int runs[4] = {};

    static void run(int* item) {
      if (item != nullptr) ++*item;
    }
    void stealHalf() {
      int* item = nullptr;
      if (queue.grabHalf(&item) != 0) run(item);
    }
  };
  return model::explore([] {
    auto s = std::make_shared<State>();
    s->queue.push(&s->runs[0]);
    s->queue.swapNext(&s->runs[1]);
    auto owner = [s] {
      for (int i : {2, 3}) {
        int* displaced = s->queue.swapNext(&s->runs[i]);
        if (displaced != nullptr && !s->queue.push(displaced)) State::run(displaced);
      }
      State::run(s->queue.pop());
    };
    auto nextThief = [s] {
      if (int* item = s->queue.peekNext(); item != nullptr && s->queue.stealNext(item)) State::run(item);
    };
    auto check = [s] {
      State::run(s->queue.popNext());
      while (int* item = s->queue.pop()) State::run(item);
      for (int runs : s->runs) model::require(runs == 1, "an item was lost or taken twice");
    };
    return model::Scenario{{owner, [s] { s->stealHalf(); }, nextThief}, check};
  });
}

TEST(Exhaustive, TheRunQueueGivesEachItemOutOnce) {
  model::Outcome outcome = exploreRunQueue<Atomic>();
  EXPECT_EQ(outcome.failure, "");
  EXPECT_GT(outcome.states, 500);
  EXPECT_NE(exploreRunQueue<TornAtomic>().failure, "");
}

// The owner looks ahead while a thief empties the ring. The planted bug asks for the size and the item separately.
model::Outcome exploreLookingAhead(bool planted) {
  struct State {
    gort::RunQueue<int, 2, Atomic> queue;
    int item = 0;
  };
  return model::explore([planted] {
    auto s = std::make_shared<State>();
    s->queue.push(&s->item);
    auto owner = [s, planted] {
      auto check = [&](const int* seen) { model::require(seen == &s->item, "saw what was never queued"); };
      if (!planted) return s->queue.withUpcoming(0, check);
      if (s->queue.ringSize() != 0) check(s->queue.pop());
    };
    auto thief = [s] {
      int* item = nullptr;
      s->queue.grabHalf(&item);
    };
    return model::Scenario{{owner, thief}, [] {}};
  });
}

TEST(Exhaustive, LookingAheadInTheRunQueueSeesOnlyQueuedItems) {
  EXPECT_EQ(exploreLookingAhead(false).failure, "");
  EXPECT_NE(exploreLookingAhead(true).failure, "");
}

// Three threads each bring a tenant, as claimHomeOrQueue and releaseHome do, and run the waiters that they wake.
template <template <class> class A>
model::Outcome exploreHomeClaim() {
  struct State {
    gort::HomeLock<A> home;
    Lock waitersLock;
    Atomic<int> waiters, inside;
    int turns = 0;

    bool claimOrQueue() {
      if (home.tryClaim()) return true;
      waitersLock.lock();
      bool claimed = home.claimOrMark();
      if (!claimed) waiters.fetch_add(1);
      waitersLock.unlock();
      return claimed;
    }
    int release() {
      if (home.tryRelease()) return 0;
      waitersLock.lock();
      int woken = waiters.exchange(0);
      home.releaseMarked();
      waitersLock.unlock();
      return woken;
    }
  };
  return model::explore([] {
    auto s = std::make_shared<State>();
    auto thread = [s] {
      for (int tenants = 1; tenants > 0; tenants--) {
        if (!s->claimOrQueue()) continue;
        model::require(s->inside.exchange(1) == 0, "two tenants ran in one home");
        s->turns++;
        s->inside.store(0);
        tenants += s->release();
      }
    };
    return model::Scenario{{thread, thread, thread}, [s] { model::require(s->turns == 3, "a waiter was forgotten"); }};
  });
}

TEST(Exhaustive, AHomeHasOneTenantAtATimeAndForgetsNoWaiter) {
  model::Outcome outcome = exploreHomeClaim<Atomic>();
  EXPECT_EQ(outcome.failure, "");
  EXPECT_GT(outcome.states, 500);
  EXPECT_NE(exploreHomeClaim<TornAtomic>().failure, "");
}

enum class Bug { None, NoSecondLook, LooksBeforeItStopsSpinning };

// Two foreign threads queue work while the only P's thread, which is spinning, goes idle. The steps are those of wakep,
// startm, becomeIdle and waitForWork. A thread that is started or resumes would run everything queued.
model::Outcome exploreWakeUp(Bug bug) {
  struct State {
    gort::Seekers<Atomic> seekers;
    Lock lock;
    Atomic<int> queued;
    bool running = false;

    bool takeIdleP() {
      if (seekers.idleProcs() == 0) return false;
      seekers.setIdleProcs(0);
      return running = true;
    }
  };
  return model::explore([bug] {
    auto s = std::make_shared<State>();
    s->seekers.addSpinner();
    auto producer = [s] {
      s->queued.fetch_add(1);
      if (!s->seekers.tryAddFirstSpinner()) return;
      s->lock.lock();
      if (!s->takeIdleP()) s->seekers.removeSpinner();
      s->lock.unlock();
    };
    auto sleeper = [s, bug] {
      s->lock.lock();
      s->seekers.setIdleProcs(1);
      s->lock.unlock();
      bool early = bug == Bug::LooksBeforeItStopsSpinning;
      bool found = early && s->queued.load() != 0;
      s->seekers.removeSpinner();
      if (!early && bug != Bug::NoSecondLook) found = s->queued.load() != 0;
      if (!found) return;
      s->lock.lock();
      s->takeIdleP();
      s->lock.unlock();
    };
    return model::Scenario{{producer, producer, sleeper}, [s] { model::require(s->running, "a wake-up was lost"); }};
  });
}

TEST(Exhaustive, NoWakeUpIsLost) {
  EXPECT_EQ(exploreWakeUp(Bug::None).failure, "");
  EXPECT_NE(exploreWakeUp(Bug::NoSecondLook).failure, "");
  EXPECT_NE(exploreWakeUp(Bug::LooksBeforeItStopsSpinning).failure, "");
}

}  // namespace
