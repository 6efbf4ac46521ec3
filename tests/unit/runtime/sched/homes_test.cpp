// Private and shared homes.
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <fstream>

#include "runtime/sched/harness.h"

namespace {

// Everything that goroutines share is static, since a shared stack may be somebody else's at any time.
gort_waitgroup group;
std::atomic<int> damaged;

template <class Args>
void go(void (*fn)(void*), Args args) {
  gort_waitgroup_add(&group, 1);
  gort_newproc(fn, &args, sizeof args);
}

template <size_t kWords>
void keepAFrameAcrossYields(void* arg) {
  volatile uint64_t frame[kWords];
  uint64_t id = *static_cast<uint64_t*>(arg);
  for (size_t i = 0; i < kWords; i++) frame[i] = id * 1000 + i;
  for (int round = 0; round < 5; round++) gort_yield();
  for (size_t i = 0; i < kWords; i++) damaged += frame[i] != id * 1000 + i;
  gort_waitgroup_add(&group, -1);
}

void runMany(void (*fn)(void*), uint64_t count) {
  damaged = 0;
  for (uint64_t id = 0; id < count; id++) go(fn, id);
  gort_waitgroup_wait(&group);
  EXPECT_EQ(damaged, 0);
}

// ThreadSanitizer keeps about a megabyte for each goroutine.
#ifdef GORT_SANITIZE_THREAD
constexpr int kFewer = 20;
#else
constexpr int kFewer = 1;
#endif

TEST(SharedHomes, OnlyLargePopulationsShare) {
  withRuntime(
      2,
      [] {
        runMany(keepAFrameAcrossYields<8>, 100);
        EXPECT_EQ(stats().evictions, 0);
        runMany(keepAFrameAcrossYields<8>, 20'000 / kFewer);
        EXPECT_GT(stats().evictions, 0);
        EXPECT_LT(stats().homes, 500);
      },
      GORT_SHARED_HOMES);
}

TEST(SharedHomes, AClassThatParksDeepStaysPrivate) {
  withRuntime(
      1,
      [] {
        runMany(keepAFrameAcrossYields<1024>, 400);
        EXPECT_EQ(stats().evictions, 0);
      },
      GORT_SHARED_HOMES);
}

TEST(SharedHomes, TwoHomesServeEveryDepth) {
  ScopedEnv mode("GODEBUG", "sharedhomes=2");
  withRuntime(
      4,
      [] {
        runMany(keepAFrameAcrossYields<1>, 2000 / kFewer);
        runMany(keepAFrameAcrossYields<200>, 500 / kFewer);
        runMany(keepAFrameAcrossYields<4000>, 100);
        EXPECT_EQ(stats().homes, 2);
      },
      GORT_SHARED_HOMES);
}

TEST(SharedHomes, ABlockedCallFreesTheHomeAndStillFillsItsBuffer) {
  ScopedEnv mode("GODEBUG", "sharedhomes=1");
  static int pipe[2];
  ASSERT_EQ(::pipe(pipe), 0);
  withRuntime(
      2,
      [] {
        go(
            [](void*) {
              gort_sleep(5 * kMillis);
              EXPECT_EQ(write(pipe[1], "hello", 6), 6);
              gort_waitgroup_add(&group, -1);
            },
            0);
        char buffer[8] = "-";
        const uintptr_t call[7] = {SYS_read, static_cast<uintptr_t>(pipe[0]), reinterpret_cast<uintptr_t>(buffer), 8};
        EXPECT_EQ(gort_syscall(call), 6);
        EXPECT_STREQ(buffer, "hello");
        gort_waitgroup_wait(&group);
      },
      GORT_SHARED_HOMES);
  close(pipe[0]);
  close(pipe[1]);
}

TEST(SharedHomes, AWaiterPreemptsTheOccupant) {
  ScopedEnv mode("GODEBUG", "sharedhomes=1");
  static std::atomic<bool> ran;
  withRuntime(
      2,
      [] {
        gort_newproc([](void*) { ran = true; }, nullptr, 0);
        EXPECT_TRUE(spinUntil([] {
          gort_safepoint();
          return ran.load();
        }));
      },
      GORT_SHARED_HOMES);
}

// Sanitizers have their own use for memory and their own report of an overflow.
#ifndef GORT_SANITIZER

[[gnu::noinline]] int recurse(int depth) {
  volatile char frame[512] = {};
  return depth == 0 ? 0 : recurse(depth - 1) + frame[0] + 1;
}

size_t residentKilobytes() {
  size_t size = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * 4;
}

TEST(PrivateHomes, AHundredThousandSmallOnesFit) {
  withRuntime(2, [] {
    gort_spawn_options options{.size = sizeof options, .stack_size = 64 << 10, .flags = 0};
    static gort_waitgroup started, gate;
    gort_waitgroup_add(&gate, 1);
    auto wait = [](void*) {
      gort_waitgroup_add(&started, -1);
      gort_waitgroup_wait(&gate);
    };
    for (int i = 0; i < 100'000; i++) {
      gort_waitgroup_add(&started, 1);
      ASSERT_EQ(gort_spawn(wait, nullptr, 0, &options, nullptr), GORT_OK);
    }
    gort_waitgroup_wait(&started);
    EXPECT_GT(stats().homes, 100'000);
  });
}

TEST(PrivateHomes, PagesOfAnIdleOneGoBack) {
  withRuntime(1, [] {
    gort_spawn_options options{.size = sizeof options, .stack_size = 64 << 20, .flags = 0};
    gort_task* task = nullptr;
    gort_spawn([](void*) { recurse(80'000); }, nullptr, 0, &options, &task);
    gort_join(task);
    size_t peak = residentKilobytes();
    for (int i = 0; i < 50 && residentKilobytes() > peak - 30'000; i++) gort_sleep(100 * kMillis);
    EXPECT_LE(residentKilobytes(), peak - 30'000);
  });
}

TEST(PrivateHomesDeathTest, OverflowIsReported) {
  EXPECT_EXIT(withRuntime(1, [] { recurse(1000); }), testing::ExitedWithCode(2),
              "goroutine stack exceeds 262144-byte limit\n.*\nfatal error: stack overflow");
  auto lowerTheLimit = [] {
    gort_set_max_stack(65536);
    Goroutines().go([] { recurse(200); });
  };
  EXPECT_EXIT(withRuntime(1, lowerTheLimit), testing::ExitedWithCode(2), "exceeds 65536-byte limit");
}

#endif

TEST(Arguments, OfEverySizeArriveWholeAndAligned) {
  withRuntime(2, [] {
    std::array<unsigned char, 600> bytes;
    damaged = 0;
    for (size_t size = 2; size <= bytes.size(); size++) {
      for (size_t i = 0; i < size; i++) bytes[i] = i;
      bytes[0] = size % 256;
      bytes[1] = size / 256;
      gort_waitgroup_add(&group, 1);
      auto check = [](void* arg) {
        auto* copy = static_cast<unsigned char*>(arg);
        gort_yield();
        damaged += reinterpret_cast<uintptr_t>(copy) % 16 != 0;
        for (size_t i = 2; i < copy[0] + 256U * copy[1]; i++) damaged += copy[i] != i % 256;
        gort_waitgroup_add(&group, -1);
      };
      gort_newproc(check, bytes.data(), size);
    }
    gort_waitgroup_wait(&group);
    EXPECT_EQ(damaged, 0);
  });
}

}  // namespace
