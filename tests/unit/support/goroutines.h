// Running a test's lambdas as goroutines, through the C interface.
#pragma once

#include <gort/gort.h>
#include <gtest/gtest.h>

#include <functional>
#include <vector>

inline constexpr gort_nanos kMillis = 1'000'000;
inline constexpr gort_nanos kHour = 3'600'000 * kMillis;

inline void callFunction(void* function) { (*static_cast<std::function<void()>*>(function))(); }

// Starts a runtime, runs `body` as its first goroutine, and shuts it down.
inline void withRuntime(int procs, std::function<void()> body, uint32_t flags = 0) {
  gort_options options{};
  options.size = sizeof options;
  options.procs = procs;
  options.flags = flags;
  ASSERT_EQ(gort_start(&options), GORT_OK);
  gort_run(callFunction, &body);
  gort_shutdown();
}

// Goroutines that are joined when the group dies.
class Goroutines {
 public:
  ~Goroutines() { join(); }

  void go(std::function<void()> body) {
    auto runAndDelete = [](void* function) {
      callFunction(function);
      delete static_cast<std::function<void()>*>(function);
    };
    gort_spawn(runAndDelete, new std::function(std::move(body)), 0, nullptr, &tasks_.emplace_back());
  }
  void join() {
    for (gort_task* task : tasks_) gort_join(task);
    tasks_.clear();
  }

 private:
  std::vector<gort_task*> tasks_;
};

// A channel of plain values.
template <class T>
class Channel {
 public:
  explicit Channel(size_t capacity = 0) : handle_(gort_chan_create(sizeof(T), capacity)) {}
  Channel(const Channel&) = delete;
  ~Channel() { gort_chan_release(handle_); }

  operator gort_chan*() const { return handle_; }  // NOLINT(google-explicit-constructor)
  gort_status send(const T& value) { return gort_chan_send(handle_, &value); }
  T receive() {
    T value;
    gort_chan_recv(handle_, &value);
    return value;
  }

 private:
  gort_chan* handle_;
};
