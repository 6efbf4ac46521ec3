// One test for each mechanism of the scheduler, which fails if that mechanism is removed.
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <set>
#include <string>
#include <thread>

#include "runtime/sched/harness.h"

// spinOn(flag, pattern) fills registers and the red zone with `pattern`, loops until *flag is set, and returns the bits
// that any of them has lost.
extern "C" uint64_t spinOn(const std::atomic<bool>* flag, uint64_t pattern);
extern "C" const char spinOnEnd[];
asm(R"(
  .text
spinOn:
  .irp r, rax, rcx, rdx, r8, r9, r10, r11, xmm0, xmm7, xmm15
  movq %rsi, %\r
  .endr
  movq %rsi, -8(%rsp)
  movq %rsi, -128(%rsp)
1:
  cmpb $0, (%rdi)
  je 1b
  xorq %rsi, %rax
  .irp r, %rcx, %rdx, %r8, %r9, %r10, %r11, %xmm0, %xmm7, %xmm15, -8(%rsp), -128(%rsp)
  movq \r, %rdi
  xorq %rsi, %rdi
  orq %rdi, %rax
  .endr
  ret
spinOnEnd:
)");

namespace {

void allowPreemptionOfSpinOn() { gort_code_allow_preemption(reinterpret_cast<const void*>(spinOn), spinOnEnd); }

intptr_t readByte(int fd, char* byte) {
  const uintptr_t call[7] = {SYS_read, static_cast<uintptr_t>(fd), reinterpret_cast<uintptr_t>(byte), 1};
  return gort_syscall(call);
}

TEST(RunQueue, TheNewestRunsNextAndTheRestInOrder) {
  std::string order;
  withRuntime(1, [&] {
    Goroutines group;
    for (char name : std::string("abcd")) group.go([&order, name] { order += name; });
  });
  EXPECT_EQ(order, "dabc");
}

TEST(RunQueue, OverflowMovesHalfToTheGlobalQueue) {
  withRuntime(1, [] {
    int ran = 0;
    Goroutines group;
    for (int i = 0; i < 257; i++) group.go([&] { ran++; });
    EXPECT_EQ(stats().spills, 0);
    for (int i = 0; i < 129; i++) group.go([&] { ran++; });
    EXPECT_EQ(stats().spills, 1);
    group.go([&] { ran++; });
    EXPECT_EQ(stats().spills, 2);
    group.join();
    EXPECT_EQ(ran, 387);
  });
}

TEST(RunQueue, TheGlobalQueueIsServedEverySixtyFirstTick) {
  withRuntime(1, [] {
    int ran = 0, ranBefore = -1;
    Goroutines group;
    for (int i = 0; i < 200; i++) group.go([&] { ran++; });
    std::thread([&] { group.go([&] { ranBefore = ran; }); }).join();
    group.join();
    EXPECT_GE(ranBefore, 0);
    EXPECT_LE(ranBefore, 62);
  });
}

TEST(RunQueue, APairThatWakeEachOtherDoNotStarveAThird) {
  // Without threads of its own there is no sysmon to end their time slice.
  withRuntime(
      1,
      [] {
        bool stop = false;
        Channel<int> ball;
        Goroutines group;
        group.go([&] {
          while (ball.receive() != 0) ball.send(1);
        });
        gort_yield();
        group.go([&] { stop = true; });
        int trips = 0;
        for (; !stop && trips < 100'000; trips++) {
          ball.send(1);
          ball.receive();
        }
        ball.send(0);
        EXPECT_LT(trips, 1000);
      },
      GORT_HOST_THREADS);
}

TEST(RunQueue, YieldersTakeEqualTurnsThoughMostAreInTheGlobalQueue) {
  withRuntime(1, [] {
    constexpr int kCount = 1000;
    int turns = 0, mostTurnsBetween = 0;
    Goroutines group;
    for (int i = 0; i < kCount; i++) {
      group.go([&] {
        for (int round = 0; round < 20; round++) {
          int before = turns++;
          gort_yield();
          mostTurnsBetween = std::max(mostTurnsBetween, turns - before);
        }
      });
    }
    group.join();
    EXPECT_LT(mostTurnsBetween, 2 * kCount);
  });
}

TEST(Stealing, AStrandedRunnextIsTaken) {
  withRuntime(2, [] {
    for (int round = 0; round < 50; round++) {
      std::atomic<bool> ran = false;
      Goroutines group;
      group.go([&] { ran = true; });
      ASSERT_TRUE(spinUntil([&] { return ran.load(); }));
    }
    EXPECT_GE(stats().steals, 50);
  });
}

TEST(Stealing, AThiefTakesHalfAtOnce) {
  withRuntime(2, [] {
    std::atomic<bool> held = false, release = false;
    std::atomic<int> ran = 0;
    Goroutines group;
    group.go([&] {
      held = true;
      spinUntil([&] { return release.load(); });
    });
    ASSERT_TRUE(spinUntil([&] { return held.load(); }));
    uint64_t before = stats().steals;
    for (int i = 0; i < 129; i++) group.go([&] { ran++; });
    release = true;
    EXPECT_TRUE(spinUntil([&] { return ran == 129; }));
    // 64, 32, ... 1, 1 from the ring, and then runnext.
    EXPECT_EQ(stats().steals - before, 9);
  });
}

TEST(Spinning, HandOffsOnOnePWakeFewThreads) {
#ifdef GORT_SANITIZE_THREAD
  GTEST_SKIP() << "ThreadSanitizer makes a hand-off outlast the moment that a thief leaves to the owner";
#endif
  withRuntime(2, [] {
    constexpr int kTrips = 100'000;
    Channel<int> ball;
    Goroutines group;
    group.go([&] {
      for (int i = 0; i < kTrips; i++) ball.receive();
    });
    for (int i = 0; i < kTrips; i++) ball.send(i);
    EXPECT_LT(stats().wakeups, kTrips / 20);
  });
}

TEST(Spinning, AnIdleRuntimeUsesNoProcessorTime) {
  withRuntime(4, [] {
    Goroutines group;
    for (int i = 0; i < 1000; i++) group.go([] { gort_yield(); });
    group.join();
    gort_sleep(20 * kMillis);
    clock_t before = clock();
    gort_sleep(200 * kMillis);
    EXPECT_LT(clock() - before, CLOCKS_PER_SEC / 200);
  });
}

TEST(GFree, DescriptorsAndStacksAreReused) {
  withRuntime(1, [] {
    std::set<gort_goroutine*> seen;
    for (int i = 0; i < 1000; i++) Goroutines().go([&] { seen.insert(gort_self()); });
    EXPECT_LE(seen.size(), 2);
    EXPECT_LE(stats().homes, 3);
  });
}

TEST(HandOff, APBlockedInASystemCallPassesToAnotherThread) {
  withRuntime(1, [] {
    int pipe[2];
    ASSERT_EQ(::pipe(pipe), 0);
    for (char sent = 1; sent < 20; sent++) {
      Goroutines group;
      group.go([&] { EXPECT_EQ(write(pipe[1], &sent, 1), 1); });
      char received = 0;
      EXPECT_EQ(readByte(pipe[0], &received), 1);
      EXPECT_EQ(received, sent);
    }
    EXPECT_GE(stats().handoffs, 19);
    close(pipe[0]);
    close(pipe[1]);
  });
}

TEST(HandOff, ErrnoSurvivesAChangeOfThread) {
  withRuntime(1, [] {
    std::atomic<bool> done = false;
    Goroutines group;
    group.go([&] {
      while (!done) gort_yield();
    });
    gort_blocking_call(
        [](void*) {
          usleep(20'000);
          errno = EXDEV;
        },
        nullptr);
    EXPECT_EQ(errno, EXDEV);
    done = true;
  });
}

TEST(HandOffDeathTest, ThreadsAreLimited) {
  auto blockMany = [] {
    gort_set_max_threads(8);
    Goroutines group;
    for (int i = 0; i < 20; i++) group.go([] { gort_blocking_call([](void*) { sleep(5); }, nullptr); });
  };
  EXPECT_EXIT(withRuntime(1, blockMany), testing::ExitedWithCode(2), "exceeds 8-thread limit\nfatal error: thread exh");
}

TEST(Preemption, ASignalStopsALoopAndLosesNoRegister) {
  SKIP_WITHOUT_ASYNCHRONOUS_SIGNALS();
  allowPreemptionOfSpinOn();
  withRuntime(
      1,
      [] {
        std::atomic<bool> stop = false;
        Goroutines group;
        for (uint64_t pattern : {0x0123456789abcdefULL, 0xfedcba9876543210ULL}) {
          group.go([&stop, pattern] { EXPECT_EQ(spinOn(&stop, pattern), 0); });
        }
        for (int i = 0; i < 3; i++) gort_yield();
        stop = true;
        EXPECT_GE(stats().preemptions, 2);
      },
      GORT_PREEMPT);
}

TEST(Preemption, CodeThatHasNotOptedInYieldsAtASafepoint) {
  withRuntime(1, [] {
    std::atomic<bool> ran = false;
    Goroutines group;
    group.go([&] { ran = true; });
    EXPECT_TRUE(spinUntil([&] {
      gort_safepoint();
      return ran.load();
    }));
  });
}

TEST(Preemption, APinHoldsItOff) {
  withRuntime(1, [] {
    bool ran = false;
    Goroutines group;
    group.go([&] { ran = true; });
    gort_proc_pin();
    for (gort_nanos until = gort_nanotime() + 50 * kMillis; gort_nanotime() < until;) gort_safepoint();
    EXPECT_FALSE(ran);
    gort_proc_unpin();
  });
}

TEST(Sysmon, RescuesATimerBehindALoop) {
  SKIP_WITHOUT_ASYNCHRONOUS_SIGNALS();
  allowPreemptionOfSpinOn();
  withRuntime(
      1,
      [] {
        std::atomic<bool> fired = false;
        gort_timer* timer =
            gort_timer_create([](void* flag, gort_nanos) { *static_cast<std::atomic<bool>*>(flag) = true; }, &fired);
        gort_addtimer(timer, gort_nanotime() + kMillis, 0);
        EXPECT_EQ(spinOn(&fired, 1), 0);
        gort_timer_release(timer);
      },
      GORT_PREEMPT);
}

TEST(Sysmon, PollsANetworkThatBusyPsNeglect) {
  withRuntime(1, [] {
    int pipe[2];
    ASSERT_EQ(pipe2(pipe, O_NONBLOCK), 0);
    gort_poll* poll = nullptr;
    ASSERT_EQ(gort_poll_open(pipe[0], &poll), 0);
    char byte = 0;
    Goroutines group;
    group.go([&] { gort_poll_read(poll, &byte, 1); });
    gort_yield();
    ASSERT_EQ(write(pipe[1], "x", 1), 1);
    EXPECT_TRUE(spinUntil([&] {
      gort_yield();
      return byte == 'x';
    }));
    gort_poll_unblock(poll);
    group.join();
    gort_poll_close(poll);
    close(pipe[0]);
    close(pipe[1]);
  });
}

TEST(World, NothingRunsWhileItIsStopped) {
  SKIP_WITHOUT_ASYNCHRONOUS_SIGNALS();
  allowPreemptionOfSpinOn();
  withRuntime(
      4,
      [] {
        std::atomic<bool> stop = false;
        std::atomic<int> steps = 0;
        Goroutines group;
        group.go([&] { spinOn(&stop, 1); });
        group.go([&] {
          for (; !stop; steps++) gort_yield();
        });
        group.go([&] {
          for (; !stop; steps++) gort_blocking_call([](void*) { usleep(10); }, nullptr);
        });
        for (int i = 0; i < 50; i++) {
          gort_sleep(20'000);
          gort_stop_the_world();
          int before = steps;
          usleep(200);
          EXPECT_EQ(steps, before);
          gort_start_the_world();
        }
        stop = true;
      },
      GORT_PREEMPT);
}

TEST(World, ChangingTheNumberOfPsLosesNoGoroutine) {
  withRuntime(3, [] {
    std::atomic<int> steps = 0;
    Goroutines group;
    for (int i = 0; i < 40; i++) {
      group.go([&, i] {
        for (int step = 0; step < 100; step++, steps++) {
          if (i % 10 == 0 && step % 5 == 0) gort_gomaxprocs(1 + (i + step) % 7);
          i % 2 == 0 ? gort_yield() : gort_sleep(10'000);
        }
      });
    }
    group.join();
    EXPECT_EQ(steps, 4000);
    gort_gomaxprocs(5);
    EXPECT_EQ(stats().procs, 5);
  });
}

TEST(LockThread, AWiredGoroutineHasItsThreadToItself) {
  withRuntime(2, [] {
    std::atomic<pid_t> wired = 0;
    std::atomic<bool> done = false;
    Goroutines group;
    for (int i = 0; i < 4; i++) {
      group.go([&] {
        while (!done) {
          EXPECT_NE(gettid(), wired);
          gort_sleep(10'000);
        }
      });
    }
    group.go([&] {
      gort_lock_thread();
      wired = gettid();
      for (int i = 0; i < 100; i++) {
        i % 2 == 0 ? gort_yield() : gort_sleep(10'000);
        EXPECT_EQ(gettid(), wired);
      }
    });
    gort_sleep(30 * kMillis);
    done = true;
  });
}

TEST(Coroutine, SwitchesAlternateAndKeepAWiredThread) {
  for (bool wired : {false, true}) {
    withRuntime(2, [wired] {
      struct Shared {
        gort_coro coro;
        std::string order;
        pid_t thread = gettid();
        bool moved = false;
      } shared;
      if (wired) gort_lock_thread();
      auto body = [](void* arg) {
        auto* shared = static_cast<Shared*>(arg);
        shared->order += 'b';
        gort_coroswitch(&shared->coro);
        gort_sleep(kMillis);
        shared->order += 'd';
        shared->moved = gettid() != shared->thread;
      };
      gort_newcoro(&shared.coro, body, &shared);
      for (char step : {'a', 'c'}) {
        shared.order += step;
        gort_coroswitch(&shared.coro);
      }
      EXPECT_EQ(shared.order, "abcd");
      EXPECT_FALSE(wired && (shared.moved || gettid() != shared.thread));
      gort_unlock_thread();
    });
  }
}

TEST(DeadlockDeathTest, IsReportedOnceTheLastTimerIsGone) {
  auto waitForEver = [] {
    gort_timer* timer = gort_timer_create([](void*, gort_nanos) {}, nullptr);
    gort_addtimer(timer, gort_nanotime() + kHour, 0);
    gort_sleep(5 * kMillis);
    gort_deltimer(timer);
    gort_park(nullptr, nullptr, GORT_WAIT_PARKED);
  };
  EXPECT_EXIT(withRuntime(2, waitForEver, GORT_DETECT_DEADLOCK), testing::ExitedWithCode(2),
              "all goroutines are asleep");
}

}  // namespace
