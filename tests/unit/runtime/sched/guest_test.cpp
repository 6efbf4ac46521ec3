// The runtime as a guest in somebody else's process.
#include <dirent.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <set>
#include <thread>

#include "os/cpu.h"
#include "runtime/sched/harness.h"

namespace {

int entriesOf(const char* path) {
  DIR* folder = opendir(path);
  int count = 0;
  while (readdir(folder) != nullptr) count++;
  closedir(folder);
  return count;
}

// Leaves out what malloc keeps: its heap, and the 64 MB that it reserves for each thread's arena.
size_t mappedBytes() {
  std::ifstream maps("/proc/self/maps");
  size_t total = 0;
  for (std::string line; std::getline(maps, line);) {
    size_t start = 0, end = 0;
    sscanf(line.c_str(), "%zx-%zx", &start, &end);
    constexpr size_t kArena = 64 << 20;
    if (line.find('[') == std::string::npos && start % kArena != 0 && end % kArena != 0) total += end - start;
  }
  return total;
}

void leaveGoroutinesInEveryState() {
  for (int i = 0; i < 300; i++) gort_newproc([](void*) { gort_sleep(kHour); }, nullptr, 0);
  auto yieldForEver = [](void*) {
    for (;;) gort_yield();
  };
  auto callForEver = [](void*) {
    for (;;) gort_blocking_call([](void*) { usleep(1000); }, nullptr);
  };
  auto waitWired = [](void*) {
    gort_lock_thread();
    gort_park(nullptr, nullptr, GORT_WAIT_PARKED);
  };
  gort_newproc(yieldForEver, nullptr, 0);
  gort_newproc(callForEver, nullptr, 0);
  gort_newproc(
      [](void* wait) {
        // The thread in gort_run cannot return while it is wired.
        while (gettid() == getpid()) gort_sleep(kMillis);
        reinterpret_cast<void (*)(void*)>(wait)(nullptr);
      },
      reinterpret_cast<void*>(+waitWired), 0);
  gort_sleep(5 * kMillis);
}

TEST(Shutdown, LeavesNoThreadDescriptorOrMapping) {
  withRuntime(3, leaveGoroutinesInEveryState);
  int threads = entriesOf("/proc/self/task");
  int descriptors = entriesOf("/proc/self/fd");
  [[maybe_unused]] size_t mapped = mappedBytes();
  for (int i = 0; i < 10; i++) withRuntime(3, leaveGoroutinesInEveryState);
  EXPECT_TRUE(spinUntil([&] { return entriesOf("/proc/self/task") <= threads; }));
  EXPECT_EQ(entriesOf("/proc/self/fd"), descriptors);
#ifndef GORT_SANITIZER
  EXPECT_EQ(mappedBytes(), mapped);
#endif
}

TEST(Start, RefusesOptionsOutOfRange) {
  gort_options options{};
  options.size = sizeof options;
  options.stack_size = size_t{2} << 30;
  EXPECT_EQ(gort_start(&options), GORT_INVALID);
}

TEST(ForeignThreads, SpawnAndJoin) {
  startRuntime(2);
  std::atomic<int> ran = 0;
  auto spawnMany = [&] {
    for (int i = 0; i < 500; i++) Goroutines().go([&] { ran++; });
  };
  std::thread other(spawnMany);
  spawnMany();
  other.join();
  EXPECT_EQ(ran, 1000);
  gort_shutdown();
}

TEST(HostThreads, TheHostStepsGoroutinesFromItsOwnLoop) {
  startRuntime(2, GORT_HOST_THREADS);
  static int progress;
  auto body = [](void*) {
    progress = 1;
    gort_yield();
    progress = 2;
    gort_sleep(50 * kMillis);
    progress = 3;
  };
  gort_newproc(body, nullptr, 0);
  for (int expected : {1, 2}) {
    gort_execute(gort_findrunnable(0));
    EXPECT_EQ(progress, expected);
  }
  EXPECT_EQ(gort_findrunnable(0), nullptr);
  EXPECT_GT(gort_sysmon(), 0);
  gort_execute(gort_findrunnable(INT64_MAX));
  EXPECT_EQ(progress, 3);
  EXPECT_EQ(stats().threads, 0);
  gort_shutdown();
}

TEST(HostThreads, LentThreadsRunUntilNothingIsLeft) {
  startRuntime(3, GORT_HOST_THREADS);
  static std::atomic<int> ran;
  auto body = [](void*) {
    gort_sleep(kMillis);
    gort_yield();
    ran++;
  };
  for (int i = 0; i < 100; i++) gort_newproc(body, nullptr, 0);
  std::thread other([] { gort_schedule(INT64_MAX); });
  gort_schedule(INT64_MAX);
  other.join();
  EXPECT_EQ(ran, 100);
  gort_shutdown();
}

TEST(HostThreads, ALentThreadComesBackOnTime) {
  startRuntime(1, GORT_HOST_THREADS);
  auto yieldForEver = [](void*) {
    for (;;) gort_yield();
  };
  gort_newproc(yieldForEver, nullptr, 0);
  gort_nanos until = gort_nanotime() + 5 * kMillis;
  gort_schedule(until);
  EXPECT_GE(gort_nanotime(), until);
  gort_shutdown();
}

TEST(Signals, AnEarlierHandlerIsCalledAndPutBack) {
  static char* page = static_cast<char*>(mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  sighandler_t unprotect = [](int) { mprotect(page, 4096, PROT_READ | PROT_WRITE); };
  sighandler_t original = signal(SIGSEGV, unprotect);
  withRuntime(1, [] { *static_cast<volatile char*>(page) = 7; });
  EXPECT_EQ(*page, 7);
  EXPECT_EQ(signal(SIGSEGV, original), unprotect);
}

TEST(Signals, AreQueuedForAGoroutine) {
  SKIP_WITHOUT_ASYNCHRONOUS_SIGNALS();
  withRuntime(
      1,
      [] {
        gort_signal_enable(SIGUSR1);
        Goroutines group;
        group.go([] { EXPECT_EQ(gort_signal_recv(), SIGUSR1); });
        gort_signal_wait_until_idle();
        kill(getpid(), SIGUSR1);
      },
      GORT_OWN_SIGNALS | GORT_DETECT_DEADLOCK);
}

TEST(AllThreads, EachThreadMakesTheCall) {
  SKIP_WITHOUT_ASYNCHRONOUS_SIGNALS();
  withRuntime(
      3,
      [] {
        Goroutines group;
        auto keepsCapabilities = [&](int expected) {
          for (int i = 0; i < 20; i++) {
            group.go([expected] {
              usleep(100);
              EXPECT_EQ(prctl(PR_GET_KEEPCAPS), expected);
            });
          }
          group.join();
        };
        keepsCapabilities(0);
        for (uintptr_t value : {1, 0}) {
          const uintptr_t call[7] = {SYS_prctl, PR_SET_KEEPCAPS, value};
          EXPECT_EQ(gort_all_threads_syscall(call), 0);
          keepsCapabilities(static_cast<int>(value));
        }
      },
      GORT_OWN_SIGNALS);
}

TEST(MisuseDeathTest, NamesTheFunctionAndTheRule) {
  EXPECT_DEATH(gort_newproc([](void*) {}, nullptr, 0), "gort_newproc: the runtime is not started");
  EXPECT_DEATH((startRuntime(1), gort_yield()), "gort_yield: it must be called on a goroutine");
  EXPECT_DEATH(withRuntime(1, [] { gort_ready(gort_self()); }), "gort_ready: the goroutine must be parked");
  EXPECT_DEATH(withRuntime(1, gort_shutdown), "gort_shutdown: it must be called from a thread that is not");
  EXPECT_DEATH(withRuntime(1, [] { gort_proc_pin(), gort_yield(); }), "must not park while it is pinned");
}

TEST(CgroupLimit, IsTheTightestOnThePathRoundedUp) {
  std::string root = testing::TempDir() + "cgroupXXXXXX";
  ASSERT_NE(mkdtemp(root.data()), nullptr);
  std::vector<std::string> made{root};
  for (const char* folder : {"/proc", "/proc/self", "/cg", "/cg/a", "/cg/a/b"}) {
    mkdir(made.emplace_back(root + folder).c_str(), 0700);
  }
  auto put = [&](const char* path, const char* text) { std::ofstream(made.emplace_back(root + path)) << text; };
  EXPECT_EQ(gort::os::cgroupCpuLimit(root.c_str()), 0);
  put("/proc/self/cgroup", "0::/a/b\n");
  put("/proc/self/mountinfo", "1 0 8:1 / / rw - ext4 /dev/a rw\n2 1 0:2 / /cg rw shared:9 - cgroup2 cgroup2 rw\n");
  put("/cg/a/b/cpu.max", "max 100000\n");
  EXPECT_EQ(gort::os::cgroupCpuLimit(root.c_str()), 0);
  put("/cg/a/cpu.max", "250000 100000\n");
  put("/cg/cpu.max", "800000 100000\n");
  EXPECT_EQ(gort::os::cgroupCpuLimit(root.c_str()), 3);
  put("/proc/self/cgroup", "3:cpuset:/x\n2:cpu,cpuacct:/pod/a\n0::/\n");
  put("/proc/self/mountinfo", "2 1 0:2 /pod /cg rw - cgroup cgroup rw,cpu,cpuacct\n");
  put("/cg/a/cpu.cfs_quota_us", "500000\n");
  put("/cg/a/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(gort::os::cgroupCpuLimit(root.c_str()), 5);
  for (; !made.empty(); made.pop_back()) remove(made.back().c_str());
}

#ifndef GORT_SANITIZER

// Makes this process's calls of `number` fail, as on a kernel that lacks it: all, or those with this third argument.
void refuseSyscall(uint32_t number, int error, int thirdArgument = -1) {
  sock_filter filter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, static_cast<uint32_t>(thirdArgument), 0, uint8_t{thirdArgument >= 0}),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  sock_fprog program{std::size(filter), filter};
  ASSERT_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
  ASSERT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), 0);
}

[[gnu::noinline]] int recurse(int depth) {
  volatile char frame[512] = {};
  return depth == 0 ? 0 : recurse(depth - 1) + frame[0] + 1;
}

TEST(LimitsDeathTest, WithoutGuardMarkersStacksAreStillGuarded) {
  constexpr int kGuardInstall = 102;
  auto run = [] {
    refuseSyscall(SYS_madvise, EINVAL, kGuardInstall);
    withRuntime(1, [] { recurse(1000); });
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(2), "fatal error: stack overflow");
}

TEST(LimitsDeathTest, ARefusedThreadIsNamed) {
  auto run = [] {
    withRuntime(2, [] {
      refuseSyscall(SYS_clone3, EAGAIN);
      Goroutines().go([] {});
    });
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(2), "failed to create new OS thread.*\n.*ulimit -u");
}

TEST(LimitsDeathTest, LittleAddressSpaceMeansSmallerAndFewerStacks) {
  auto run = [] {
    rlimit limit{size_t{2} << 30, size_t{2} << 30};
    setrlimit(RLIMIT_AS, &limit);
    gort_options options{.size = sizeof options, .flags = GORT_SHARED_HOMES, .procs = 4, .stack_size = 1 << 30};
    gort_start(&options);
    static gort_waitgroup group;
    gort_waitgroup_add(&group, 50'000);
    auto sleeper = [](void*) {
      recurse(20);
      gort_sleep(100 * kMillis);
      gort_waitgroup_add(&group, -1);
    };
    for (int i = 0; i < 50'000; i++) gort_newproc(sleeper, nullptr, 0);
    gort_run([](void*) { gort_waitgroup_wait(&group); }, nullptr);
    _exit(7);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(7), "");
}

#endif

std::string simulate(uint64_t seed) {
  std::string log;
  ScopedEnv variable("GORTSIM", std::to_string(seed).c_str());
  withRuntime(4, [&] {
    gort_nanos start = gort_nanotime();
    Channel<char> letters(1);
    Goroutines group;
    for (char letter : std::string("abc")) {
      group.go([&letters, letter] {
        if (letter == 'c') gort_lock_thread();
        for (int i = 0; i < 4; i++) letters.send(letter);
        gort_unlock_thread();
        gort_sleep(24 * kHour);
      });
    }
    for (int i = 0; i < 12; i++) log += letters.receive();
    group.join();
    EXPECT_GE(gort_nanotime() - start, 24 * kHour);
    log += std::to_string(gort_nanotime() - start) + ' ' + std::to_string(gort_rand());
  });
  return log;
}

TEST(Simulation, TheSeedAloneDecidesTheRun) {
  std::set<std::string> orders;
  for (uint64_t seed = 0; seed < 30; seed++) {
    std::string log = simulate(seed);
    for (int again = 0; again < 3; again++) EXPECT_EQ(simulate(seed), log);
    orders.insert(log.substr(0, 12));
  }
  EXPECT_GT(orders.size(), 20);
}

TEST(SimulationDeathTest, ASpinnerIsReported) {
  ScopedEnv limit("GODEBUG", "simspin=1");
  auto spin = [] {
    for (volatile bool forever = true; forever;) {
    }
  };
  EXPECT_EXIT(withRuntime(1, spin, GORT_SIMULATE), testing::ExitedWithCode(2), "goroutine spins in simulation");
}

}  // namespace
