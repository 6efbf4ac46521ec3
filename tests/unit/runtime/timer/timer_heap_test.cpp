// The timer heap on one thread: each mechanism by itself, and then random operations against a model.
#include "timer/timer_heap.h"

#include <gtest/gtest.h>

#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "support/seed.h"

namespace gort {
namespace {

class TimerHeapTest : public testing::Test {
 protected:
  struct Probe : Timer {
    Probe(TimerHeapTest* owner, int number) : Timer(record, this), test(owner), id(number) {}
    static void record(void* self, Nanos lateness) {
      auto* probe = static_cast<Probe*>(self);
      probe->test->fired.push_back({probe->id, lateness});
    }
    TimerStatus status() const { return word.load().status; }
    TimerHeapTest* test;
    int id;
  };
  using Firings = std::vector<std::pair<int, Nanos>>;

  Probe* add(Nanos when, Nanos period = 0) {
    Probe* probe = &probes.emplace_back(this, static_cast<int>(probes.size()));
    heap.addtimer(probe, when, period);
    return probe;
  }
  bool stop(Timer* timer) { return TimerHeap::deltimer(timer, &heap); }
  TimerHeap::Change reset(Timer* timer, Nanos when, Nanos period = 0) {
    return TimerHeap::modtimer(timer, when, period, {heap, true});
  }
  Firings runAt(Nanos now) {
    fired.clear();
    heap.run(now);
    return fired;
  }

  std::deque<Probe> probes;
  Firings fired;
  std::atomic<Nanos> earliest;
  TimerHeap heap{0, earliest};
};

TEST_F(TimerHeapTest, FiresInOrderAndNeverEarly) {
  for (Nanos when : {30, 10, 20}) add(when);
  EXPECT_EQ(earliest, 10);
  EXPECT_EQ(runAt(9), Firings{});
  EXPECT_EQ(runAt(25), (Firings{{1, 15}, {2, 5}}));
  EXPECT_EQ(earliest, 30);
  EXPECT_EQ(runAt(30), (Firings{{0, 0}}));
  EXPECT_EQ(earliest, kNever);
}

TEST_F(TimerHeapTest, QueueHasFourChildrenPerEntry) {
  TimerQueue queue;
  for (Nanos when : {10, 20, 30, 40, 50, 15}) queue.push(when, &probes.emplace_back(this, 0));
  // The sixth entry is the first child of the second.
  EXPECT_EQ(queue[1].when, 15);
  EXPECT_EQ(queue[5].when, 20);
}

TEST_F(TimerHeapTest, DeltimerOnlyMarks) {
  Probe* timer = add(10);
  EXPECT_TRUE(stop(timer));
  EXPECT_FALSE(stop(timer));
  EXPECT_EQ(timer->status(), TimerStatus::Deleted);
  EXPECT_EQ(heap.entryCount(), 1U);
  EXPECT_FALSE(heap.anyPending());
  EXPECT_EQ(runAt(10), Firings{});
  EXPECT_EQ(timer->status(), TimerStatus::Removed);
}

TEST_F(TimerHeapTest, MovingLaterOnlyRecordsTheTime) {
  Probe* timer = add(10);
  EXPECT_TRUE(reset(timer, 50).wasPending);
  EXPECT_EQ(timer->status(), TimerStatus::ModifiedLater);
  EXPECT_EQ(earliest, 10);
  EXPECT_EQ(runAt(10), Firings{});
  EXPECT_EQ(timer->status(), TimerStatus::Waiting);
  EXPECT_EQ(earliest, 50);
}

TEST_F(TimerHeapTest, MovingEarlierAsksForAWakeUpOnlyIfFirst) {
  add(20);
  Probe* timer = add(50);
  EXPECT_FALSE(reset(timer, 30).earlier);
  EXPECT_TRUE(reset(timer, 10).earlier);
  EXPECT_EQ(runAt(10), (Firings{{1, 0}}));
}

TEST_F(TimerHeapTest, RestartingADeletedTimerReusesItsEntry) {
  Probe* timer = add(10);
  stop(timer);
  EXPECT_FALSE(reset(timer, 20).wasPending);
  EXPECT_EQ(heap.entryCount(), 1U);
  EXPECT_EQ(heap.deletedCount(), 0);
}

TEST_F(TimerHeapTest, AddtimerCleansTheTop) {
  for (Nanos when = 10; when < 30; ++when) add(when);
  stop(&probes[0]);
  add(40);
  EXPECT_EQ(probes[0].status(), TimerStatus::Removed);
}

TEST_F(TimerHeapTest, PurgesOnceMoreThanAQuarterAreDeleted) {
  for (Nanos when = 100; when < 200; ++when) add(when);
  for (int i = 50; i < 75; ++i) stop(&probes[i]);
  runAt(1);
  EXPECT_EQ(heap.entryCount(), 100U);
  stop(&probes[75]);
  runAt(1);
  EXPECT_EQ(heap.entryCount(), 74U);
}

TEST_F(TimerHeapTest, ChurnBehindALiveTimerStaysBounded) {
  add(1);
  for (int i = 0; i < 1000; ++i) stop(add(100 + i));
  EXPECT_LE(heap.entryCount(), 2U);
}

TEST_F(TimerHeapTest, TickerSkipsMissedPeriodsAndKeepsItsPhase) {
  add(10, 100);
  EXPECT_EQ(runAt(450), (Firings{{0, 440}}));
  EXPECT_EQ(earliest, 510);
}

TEST_F(TimerHeapTest, TickerWhosePeriodOverflowsStaysPending) {
  add(10, INT64_MAX);
  runAt(10);
  EXPECT_EQ(earliest, kLatest);
}

TEST_F(TimerHeapTest, CallbackMayUseTheHeap) {
  Timer again([](void* self, Nanos) { static_cast<decltype(this)>(self)->add(20); }, this);
  heap.addtimer(&again, 10, 0);
  runAt(10);
  EXPECT_EQ(earliest, 20);
}

TEST_F(TimerHeapTest, WaitsForACrowdButNotForAFew) {
  std::atomic<Nanos> first;
  TimerHeap slack(1, first, 100);
  for (Nanos when = 1000; when < 1200; when += 5) slack.addtimer(&probes.emplace_back(this, 0), when, 0);
  slack.run(1000);
  EXPECT_EQ(first, 1105);
  slack.run(1150);
  EXPECT_EQ(first, 1155);
}

TEST_F(TimerHeapTest, HeirGetsOnlyPendingTimers) {
  for (Nanos when : {10, 20, 30}) add(when);
  stop(&probes[0]);
  reset(&probes[1], 40);
  std::atomic<Nanos> heirEarliest;
  TimerHeap heir(1, heirEarliest);
  heap.moveTo(heir);
  EXPECT_EQ(earliest, kNever);
  EXPECT_EQ(heirEarliest, 30);
  heir.run(40);
  EXPECT_EQ(fired, (Firings{{2, 10}, {1, 0}}));
}

TEST_F(TimerHeapTest, AgreesWithAModel) {
  struct Armed {
    Nanos when;
    Nanos period;
  };
  std::mt19937_64 random(testSeed());
  std::map<int, Armed> armed;
  constexpr int kTimers = 6000;  // More than fit the smallest mapping.
  for (int id = 0; id < kTimers; ++id) armed[id] = {add(1 + random() % 100'000)->nextwhen, 0};

  for (Nanos now = 0; now < 200'000;) {
    int id = static_cast<int>(random() % kTimers);
    uint64_t action = random() % 200;
    if (action < 60) {
      ASSERT_EQ(stop(&probes[id]), armed.erase(id) == 1);
    } else if (action < 70) {
      TimerHeap::detach(&probes[id]);
      armed.erase(id);
    } else if (action < 199) {
      Armed next{now + 1 + static_cast<Nanos>(random() % 100'000), action % 16 == 0 ? 5000 : 0};
      ASSERT_EQ(reset(&probes[id], next.when, next.period).wasPending, armed.contains(id));
      ASSERT_LE(earliest, next.when);
      armed[id] = next;
    } else {
      now += static_cast<Nanos>(random() % 1000);
      Nanos previous = 0;
      for (auto [firedId, lateness] : runAt(now)) {
        Armed& timer = armed.at(firedId);
        ASSERT_EQ(timer.when, now - lateness);
        ASSERT_GE(timer.when, std::exchange(previous, timer.when));
        while (timer.period != 0 && timer.when <= now) timer.when += timer.period;
        if (timer.period == 0) armed.erase(firedId);
      }
      Nanos first = kNever;
      for (auto& [_, timer] : armed) first = std::min(first, timer.when);
      ASSERT_GT(first, now);
      ASSERT_EQ(earliest, first);
      ASSERT_EQ(heap.entryCount() - heap.deletedCount(), armed.size());
    }
  }
}

}  // namespace
}  // namespace gort
