// Timers on a running scheduler, through the C interface: who runs them, and what their channels deliver.
#include <unistd.h>

#include <atomic>
#include <thread>

#include "support/goroutines.h"
#include "timer/timer_heap.h"

namespace {

void setFlag(void* flag, gort_nanos) { static_cast<std::atomic<bool>*>(flag)->store(true); }

// Keeps the caller's P without entering the scheduler. False if the flag stays clear for seconds.
bool spinUntil(const std::atomic<bool>& flag) {
  for (gort_nanos limit = gort_nanotime() + 5000 * kMillis; !flag && gort_nanotime() < limit;) {
  }
  return flag;
}

void inBubble(std::function<void()> body, gort_status expected = GORT_OK) {
  withRuntime(2, [&] { EXPECT_EQ(gort_bubble_run(callFunction, &body), expected); });
}

gort_nanos receiveTick(gort_timer* timer) {
  gort_nanos due = 0;
  gort_chan_recv(gort_timer_chan(timer), &due);
  return due;
}

uint32_t entriesOnFirstP() { return gort::TimerHeap::withId(0)->entryCount(); }

TEST(Timers, ScheduleRunsThemWhileThePNeverGoesIdle) {
  withRuntime(1, [] {
    std::atomic<bool> fired = false;
    gort_timer* timer = gort_timer_create(setFlag, &fired);
    gort_addtimer(timer, gort_nanotime() + kMillis, 0);
    for (gort_nanos limit = gort_nanotime() + 5000 * kMillis; !fired && gort_nanotime() < limit;) gort_yield();
    EXPECT_TRUE(fired);
    gort_timer_release(timer);
  });
}

TEST(Timers, AnotherPRunsThoseOfABusyOne) {
  withRuntime(2, [] {
    std::atomic<bool> fired = false;
    gort_timer* timer = gort_timer_create(setFlag, &fired);
    gort_addtimer(timer, gort_nanotime() + kMillis, 0);
    EXPECT_TRUE(spinUntil(fired));
    gort_timer_release(timer);
  });
}

// With no threads of the runtime's own there is no sysmon, so only netpollBreak can end the hour's sleep.
TEST(Timers, AnEarlierOneBreaksThePollersSleep) {
  withRuntime(
      1,
      [] {
        gort_timer* timer = gort_timer_create_chan(nullptr);
        gort_addtimer(timer, gort_nanotime() + kHour, 0);
        std::thread hurrier([&] {
          usleep(20'000);
          gort_modtimer(timer, gort_nanotime(), 0);
        });
        gort_nanos due = receiveTick(timer);
        EXPECT_LE(due, gort_nanotime());
        hurrier.join();
        gort_timer_release(timer);
      },
      GORT_HOST_THREADS);
}

TEST(Timers, FireWhileTheOnlyPIsInABlockingCall) {
  withRuntime(1, [] {
    std::atomic<bool> fired = false;
    gort_timer* timer = gort_timer_create(setFlag, &fired);
    gort_addtimer(timer, gort_nanotime() + 30 * kMillis, 0);
    gort_blocking_call([](void* flag) { EXPECT_TRUE(spinUntil(*static_cast<std::atomic<bool>*>(flag))); }, &fired);
    gort_timer_release(timer);
  });
}

TEST(Timers, SurviveTheRetirementOfTheirP) {
  withRuntime(4, [] {
    Goroutines sleepers;
    for (int i = 0; i < 200; ++i) sleepers.go([] { gort_sleep(20 * kMillis); });
    gort_sleep(5 * kMillis);
    gort_gomaxprocs(1);
    sleepers.join();
    EXPECT_EQ(entriesOnFirstP(), 0U);
  });
}

TEST(Timers, ReleaseTakesAStartedTimerOutOfItsHeap) {
  withRuntime(1, [] {
    gort_timer* timer = gort_timer_create(setFlag, nullptr);
    gort_addtimer(timer, gort_nanotime() + kHour, 0);
    EXPECT_EQ(entriesOnFirstP(), 1U);
    gort_timer_release(timer);
    EXPECT_EQ(entriesOnFirstP(), 0U);
  });
}

TEST(ChannelTimer, IsPendingInAHeapOnlyWhileSomebodyWaits) {
  withRuntime(1, [] {
    const gort::TimerHeap& heap = *gort::TimerHeap::withId(0);
    gort_timer* timer = gort_timer_create_chan(nullptr);
    gort_addtimer(timer, gort_nanotime() + kHour, 0);
    EXPECT_FALSE(heap.anyPending());
    Channel<int> quit;
    Goroutines waiter;
    waiter.go([&] {
      gort_select_case cases[] = {{gort_timer_chan(timer), nullptr, GORT_SELECT_RECV},
                                  {quit, nullptr, GORT_SELECT_RECV}};
      gort_select(cases, 2, true);
    });
    gort_yield();
    EXPECT_TRUE(heap.anyPending());
    EXPECT_TRUE(gort_deltimer(timer));
    EXPECT_EQ(heap.deletedCount(), 1);
    EXPECT_FALSE(gort_modtimer(timer, gort_nanotime() + kHour, 0));
    EXPECT_TRUE(heap.anyPending());
    gort_chan_close(quit);
    waiter.join();
    EXPECT_FALSE(heap.anyPending());
    gort_timer_release(timer);
  });
}

TEST(ChannelTimer, DeliversNothingStale) {
  inBubble([] {
    gort_timer* timer = gort_timer_create_chan(nullptr);
    gort_addtimer(timer, gort_timer_now() + kMillis, 0);
    gort_sleep(kHour);
    gort_nanos due = gort_timer_now() + kHour;
    EXPECT_TRUE(gort_modtimer(timer, due, 0));
    EXPECT_EQ(gort_chan_try_recv(gort_timer_chan(timer), nullptr), GORT_WOULD_BLOCK);
    EXPECT_EQ(receiveTick(timer), due);
    EXPECT_FALSE(gort_deltimer(timer));
    gort_timer_release(timer);
  });
}

TEST(ChannelTimer, TickerKeepsItsOldestTickAndServesOneWaiterPerTick) {
  inBubble([] {
    gort_nanos start = gort_timer_now();
    gort_timer* ticker = gort_timer_create_chan(nullptr);
    gort_addtimer(ticker, start + 10, 10);
    gort_sleep(45);
    EXPECT_EQ(receiveTick(ticker), start + 10);
    Goroutines waiters;
    for (gort_nanos due : {50, 60, 70}) {
      waiters.go([=] { EXPECT_EQ(receiveTick(ticker), start + due); });
      gort_bubble_wait();
    }
    gort_sleep(kHour);
    gort_timer_release(ticker);
  });
}

TEST(Bubble, ReportsMembersThatCanNeverWake) {
  inBubble([] { gort_chan_recv(nullptr, nullptr); }, GORT_WOULD_BLOCK);
  inBubble([] { gort_newproc([](void*) { gort_sleep(kHour); }, nullptr, 0); }, GORT_CLOSED);
}

TEST(Bubble, ClockStandsWhileAMemberWaitsForTheOutside) {
  withRuntime(2, [] {
    Channel<int> outside;
    Goroutines sender;
    sender.go([&] {
      gort_sleep(10 * kMillis);
      outside.send(1);
    });
    std::function<void()> body = [&] {
      gort_nanos start = gort_timer_now();
      gort_newproc([](void*) { gort_sleep(1); }, nullptr, 0);
      outside.receive();
      EXPECT_EQ(gort_timer_now(), start);
      gort_sleep(kHour);
      EXPECT_EQ(gort_timer_now(), start + kHour);
    };
    EXPECT_EQ(gort_bubble_run(callFunction, &body), GORT_OK);
  });
}

}  // namespace
