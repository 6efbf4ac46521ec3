// The poller, through the C interface, on socket pairs.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "support/goroutines.h"

namespace {

class Pair {
 public:
  Pair() {
    EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, fds_), 0);
    EXPECT_EQ(gort_poll_open(fds_[0], &left), 0);
    EXPECT_EQ(gort_poll_open(fds_[1], &right), 0);
  }
  ~Pair() {
    gort_poll_close(left);
    gort_poll_close(right);
    for (int fd : fds_) close(fd);
  }

  intptr_t readLeft() {
    char byte = 0;
    return gort_poll_read(left, &byte, 1);
  }

  gort_poll* left = nullptr;
  gort_poll* right = nullptr;

 private:
  int fds_[2];
};

TEST(Poll, CarriesMoreThanTheKernelBuffers) {
  withRuntime(2, [] {
    constexpr size_t kTotal = 8 << 20;
    Pair pair;
    Goroutines writer;
    writer.go([&] {
      std::vector<char> data(kTotal, 'x');
      for (size_t sent = 0; sent < kTotal;) sent += gort_poll_write(pair.right, &data[sent], kTotal - sent);
    });
    char buffer[4096];
    size_t received = 0;
    for (intptr_t count = 1; count > 0 && received < kTotal; received += count)
      count = gort_poll_read(pair.left, buffer, sizeof buffer);
    EXPECT_EQ(received, kTotal);
  });
}

TEST(Poll, DeadlineEndsAWaitAndLastsUntilItIsMoved) {
  withRuntime(1, [] {
    Pair pair;
    gort_nanos start = gort_nanotime();
    gort_poll_set_deadline(pair.left, kHour, GORT_POLL_READ);
    gort_poll_set_deadline(pair.left, 2 * kMillis, GORT_POLL_READ);
    EXPECT_EQ(pair.readLeft(), -ETIMEDOUT);
    EXPECT_GE(gort_nanotime() - start, 2 * kMillis);
    EXPECT_EQ(gort_poll_write(pair.left, "x", 1), 1);
    EXPECT_EQ(gort_poll_write(pair.right, "x", 1), 1);
    EXPECT_EQ(pair.readLeft(), -ETIMEDOUT);
    gort_poll_set_deadline(pair.left, 0, GORT_POLL_READ);
    EXPECT_EQ(pair.readLeft(), 1);
  });
}

TEST(Poll, PassedDeadlineAndUnblockReachAParkedReader) {
  withRuntime(1, [] {
    Pair pair;
    Goroutines reader;
    reader.go([&] { EXPECT_EQ(pair.readLeft(), -ETIMEDOUT); });
    gort_yield();
    gort_poll_set_deadline(pair.left, -1, GORT_POLL_READ);
    reader.join();
    gort_poll_set_deadline(pair.left, 0, GORT_POLL_READ);
    reader.go([&] { EXPECT_EQ(pair.readLeft(), -ECANCELED); });
    gort_yield();
    gort_poll_unblock(pair.left);
  });
}

TEST(Poll, RecycledHandleForgetsItsDeadline) {
  withRuntime(1, [] {
    {
      Pair old;
      for (gort_poll* poll : {old.left, old.right}) gort_poll_set_deadline(poll, kMillis, GORT_POLL_READ);
    }
    Pair fresh;
    gort_sleep(3 * kMillis);
    EXPECT_EQ(gort_poll_reset(fresh.left, GORT_POLL_READ), GORT_OK);
  });
}

TEST(Poll, RefusesARegularFile) {
  withRuntime(1, [] {
    FILE* file = tmpfile();
    gort_poll* poll = nullptr;
    EXPECT_EQ(gort_poll_open(fileno(file), &poll), EPERM);
    fclose(file);
  });
}

// The shortest of many, since a busy machine can delay any one of them.
gort_nanos shortestNap(gort_nanos asked) {
  gort_nanos shortest = kHour;
  withRuntime(1, [&] {
    for (int nap = 0; nap < 200; ++nap) {
      gort_nanos start = gort_nanotime();
      gort_sleep(asked);
      shortest = std::min(shortest, gort_nanotime() - start);
    }
  });
  return shortest;
}

bool napsAreFinerThanMilliseconds() {
  gort_nanos nap = shortestNap(kMillis / 10);
  return nap >= kMillis / 10 && nap < kMillis * 9 / 10;
}

TEST(Poll, SleepsAreFinerThanMilliseconds) { EXPECT_TRUE(napsAreFinerThanMilliseconds()); }

// Makes this process see a kernel older than 5.11.
bool hideEpollPwait2() {
  sock_filter filter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_epoll_pwait2, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  sock_fprog program{std::size(filter), filter};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

TEST(PollDeathTest, SleepsStayFineWithoutEpollPwait2) {
  EXPECT_EXIT(_exit(hideEpollPwait2() && napsAreFinerThanMilliseconds() ? 0 : 1), testing::ExitedWithCode(0), "");
}

}  // namespace
