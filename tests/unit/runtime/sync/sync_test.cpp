// Semaphores, notify lists, mutexes and wait groups, through the C interface.
#include <algorithm>

#include "support/goroutines.h"
#include "support/seed.h"

namespace {

TEST(Semaphore, ServesWaitersInOrderUnlessOneAsksForTheFront) {
  withRuntime(1, [] {
    uint32_t count = 0;
    std::vector<int> order;
    Goroutines waiters;
    for (int id = 0; id < 3; ++id) {
      waiters.go([&, id] {
        gort_semacquire(&count, id == 2, GORT_SEMA_PLAIN);
        order.push_back(id);
      });
      gort_yield();
    }
    for (int released = 0; released < 3; ++released) gort_semrelease(&count, true);
    EXPECT_EQ(order, (std::vector{2, 0, 1}));
    EXPECT_EQ(count, 0U);
  });
}

TEST(Semaphore, TellsThousandsOfAddressesApart) {
  withRuntime(1, [] {
    constexpr int kWords = 3000;
    std::vector<uint32_t> counts(kWords);
    int woken = -1;
    Goroutines waiters;
    std::vector<int> releases;
    for (int waiter = 0; waiter < kWords * 3 / 2; ++waiter) {
      releases.push_back(waiter % kWords);
      waiters.go([&, word = releases.back()] {
        gort_semacquire(&counts[word], false, GORT_SEMA_PLAIN);
        woken = word;
      });
      gort_yield();
    }
    std::shuffle(releases.begin(), releases.end(), std::mt19937_64(testSeed()));
    for (int word : releases) {
      gort_semrelease(&counts[word], true);
      EXPECT_EQ(woken, word);
    }
  });
}

TEST(NotifyList, RemembersANotificationThatPrecedesTheWait) {
  withRuntime(1, [] {
    gort_notify_list list{};
    uint32_t first = gort_notify_add(&list);
    uint32_t second = gort_notify_add(&list);
    bool secondWoke = false;
    Goroutines waiter;
    waiter.go([&] {
      gort_notify_wait(&list, second);
      secondWoke = true;
    });
    gort_yield();
    gort_notify_one(&list);
    gort_notify_wait(&list, first);
    gort_yield();
    EXPECT_FALSE(secondWoke);
    gort_notify_all(&list);
    waiter.join();
    EXPECT_TRUE(secondWoke);
  });
}

TEST(Mutex, ExcludesAndLosesNoWaiter) {
  withRuntime(4, [] {
    gort_mutex mutex{};
    gort_waitgroup group{};
    int total = 0;
    Goroutines workers;
    gort_waitgroup_add(&group, 16);
    for (int worker = 0; worker < 16; ++worker) {
      workers.go([&] {
        for (int i = 0; i < 20'000; ++i) {
          gort_mutex_lock(&mutex);
          int seen = total;
          if (i % 500 == 0) gort_yield();
          total = seen + 1;
          gort_mutex_unlock(&mutex);
        }
        gort_waitgroup_add(&group, -1);
        gort_waitgroup_wait(&group);
      });
    }
    gort_waitgroup_wait(&group);
    EXPECT_EQ(total, 16 * 20'000);
    EXPECT_EQ(mutex.state, 0);
  });
}

TEST(Mutex, IsHandedToAWaiterThatKeepsLosing) {
  withRuntime(1, [] {
    gort_mutex mutex{};
    bool served = false;
    gort_mutex_lock(&mutex);
    Goroutines waiter;
    waiter.go([&] {
      gort_mutex_lock(&mutex);
      served = true;
      gort_mutex_unlock(&mutex);
    });
    // The waiter only ever runs while the mutex is held.
    for (int round = 0; round < 100 && !served; ++round) {
      gort_sleep(kMillis);
      gort_mutex_unlock(&mutex);
      gort_mutex_lock(&mutex);
    }
    EXPECT_TRUE(served);
    gort_mutex_unlock(&mutex);
  });
}

TEST(SyncDeathTest, MisuseNamesTheFunctionAndTheRule) {
  gort_mutex mutex{};
  gort_waitgroup group{};
  EXPECT_DEATH(gort_mutex_unlock(&mutex), "gort_mutex_unlock: the mutex is not locked");
  EXPECT_DEATH(gort_waitgroup_add(&group, -1), "gort_waitgroup_add: the count must not become negative");
}

}  // namespace
