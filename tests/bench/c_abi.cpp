// Times libgort through its C interface beside Boost.Fiber, and prints the best of several rounds.
//
//   c_abi [OPERATIONS [PROCS]]
//
// Boost.Fiber runs on one thread, its default and its fastest here, with pooled stacks. It has no timer object, so the
// nearest thing is timed for both: a wait with a timeout that a message ends early.
#include <gort/gort.h>

#include <algorithm>
#include <boost/fiber/all.hpp>
#include <cstdio>
#include <cstdlib>

namespace {

namespace fibers = boost::fibers;

constexpr gort_nanos kMinute = 60'000'000'000;
long operations;

// Each benchmark returns how many of its operations took effect.

long spawnGoroutines() {
  long ran = 0;
  for (long i = 0; i < operations; ++i) {
    gort_task* task = nullptr;
    gort_spawn([](void* count) { ++*static_cast<long*>(count); }, &ran, 0, nullptr, &task);
    gort_join(task);
  }
  return ran;
}

long spawnFibers() {
  long ran = 0;
  fibers::pooled_fixedsize_stack stacks;
  for (long i = 0; i < operations; ++i) fibers::fiber(std::allocator_arg, stacks, [&] { ++ran; }).join();
  return ran;
}

template <bool kWithTimeout>
long tripGoroutines() {
  gort_chan* channels[] = {gort_chan_create(sizeof(long), 0), gort_chan_create(sizeof(long), 0)};
  auto increment = [](void* args) {
    auto* pair = static_cast<gort_chan**>(args);
    for (long value = 0; gort_chan_recv(pair[0], &value) == GORT_OK;) gort_chan_send(pair[1], &++value);
  };
  gort_task* partner = nullptr;
  gort_spawn(increment, channels, sizeof channels, nullptr, &partner);
  gort_timer* timeout = gort_timer_create_chan(nullptr);
  long value = 0;
  gort_select_case cases[] = {{channels[1], &value, GORT_SELECT_RECV},
                              {gort_timer_chan(timeout), nullptr, GORT_SELECT_RECV}};
  for (long i = 0; i < operations; ++i) {
    gort_chan_send(channels[0], &value);
    if constexpr (kWithTimeout) {
      gort_modtimer(timeout, gort_timer_now() + kMinute, 0);
      gort_select(cases, 2, true);
    } else {
      gort_chan_recv(channels[1], &value);
    }
  }
  gort_chan_close(channels[0]);
  gort_join(partner);
  gort_timer_release(timeout);
  for (gort_chan* channel : channels) gort_chan_release(channel);
  return value;
}

// The smallest buffered channel is faster than Boost's unbuffered one.
template <bool kWithTimeout>
long tripFibers() {
  fibers::buffered_channel<long> requests(2);
  fibers::buffered_channel<long> replies(2);
  fibers::fiber partner([&] {
    for (long value : requests) replies.push(value + 1);
  });
  long value = 0;
  for (long i = 0; i < operations; ++i) {
    requests.push(value);
    kWithTimeout ? replies.pop_wait_for(value, std::chrono::minutes(1)) : replies.pop(value);
  }
  requests.close();
  partner.join();
  return value;
}

long startAndStopTimers() {
  gort_timer* timer = gort_timer_create([](void*, gort_nanos) { abort(); }, nullptr);
  long stopped = 0;
  for (long i = 0; i < operations; ++i) {
    gort_modtimer(timer, gort_timer_now() + kMinute, 0);
    stopped += gort_deltimer(timer);
  }
  gort_timer_release(timer);
  return stopped;
}

double nanosEach(long (*benchmark)()) {
  constexpr int kRounds = 5;
  gort_nanos best = INT64_MAX;
  for (int round = 0; round < kRounds; ++round) {
    gort_nanos start = gort_nanotime();
    if (benchmark() != operations) abort();
    best = std::min(best, gort_nanotime() - start);
  }
  return static_cast<double>(best) / static_cast<double>(operations);
}

void compare(const char* name, long (*ours)(), long (*theirs)()) {
  struct Measurement {
    long (*benchmark)();
    double nanos;
  } gort{ours, 0};
  gort_run(
      [](void* self) {
        static_cast<Measurement*>(self)->nanos = nanosEach(static_cast<Measurement*>(self)->benchmark);
      },
      &gort);
  printf("%-24s %8.1f", name, gort.nanos);
  if (theirs != nullptr) {
    double fiber = nanosEach(theirs);
    printf(" %12.1f %6.2f", fiber, fiber / gort.nanos);
  }
  printf("\n");
}

}  // namespace

int main(int argc, char** argv) {
  operations = argc > 1 ? atol(argv[1]) : 500'000;
  gort_options options{};
  options.size = sizeof options;
  options.procs = argc > 2 ? atoi(argv[2]) : 0;
  if (operations <= 0 || gort_start(&options) != GORT_OK) {
    fputs("usage: c_abi [OPERATIONS [PROCS]]\n", stderr);
    return 2;
  }
  printf("%-24s %8s %12s %6s\n", "ns each", "gort", "Boost.Fiber", "ratio");
  compare("spawn and join", spawnGoroutines, spawnFibers);
  compare("round trip", tripGoroutines<false>, tripFibers<false>);
  compare("round trip with timeout", tripGoroutines<true>, tripFibers<true>);
  compare("timer start and stop", startAndStopTimers, nullptr);
  gort_shutdown();
}
