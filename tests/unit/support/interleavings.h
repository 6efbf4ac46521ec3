// Runs a few threads through every interleaving of their atomic operations, under sequential consistency.
//
// The threads are fibers, and each operation on a model::Atomic lets the explorer pick who goes on. It searches depth
// first, replaying from the start. A state is known by what each thread has observed, so that of the schedules that
// differ only in the order of independent operations, one is continued. That presumes no race on plain variables.
#pragma once

#include <atomic>
#include <boost/context/detail/fcontext.hpp>
#include <cstdint>
#include <functional>
#include <string>
#include <unordered_set>
#include <vector>

namespace model {

// One run. A run may be abandoned at any operation, and its threads are not unwound.
struct Scenario {
  std::vector<std::function<void()>> threads;
  std::function<void()> check;  // Called once all threads have ended.
};

struct Outcome {
  std::string failure;  // Empty if every interleaving passed.
  size_t states = 0;
};

class Explorer {
 public:
  static inline Explorer* current = nullptr;

  Outcome explore(const std::function<Scenario()>& setUp) {
    current = this;
    do {
      runOnce(setUp());
    } while (failure_.empty() && backtrack());
    current = nullptr;
    return {failure_, seen_.size()};
  }

  void fail(const std::string& message) {
    if (!failure_.empty()) return;
    failure_ = message + "; schedule ";
    for (size_t step = 0; step < step_; ++step) failure_ += std::to_string(path_[step].thread);
  }

  // `history` identifies the writes to one variable so far.
  void beforeAccess(const uint64_t& history) {
    if (running_ == nullptr) return;
    switchToExplorer();
    running_->observed = mix(running_->observed, history);
    running_->lastRead = &history;
    running_->lastSeen = history;
  }
  void afterWrite(uint64_t& history) {
    if (running_ != nullptr) history = running_->observed;
  }
  void spinWait() {
    if (running_ != nullptr) running_->spinning = true;
  }

 private:
  static constexpr size_t kStackSize = 256 << 10;

  struct Thread {
    std::vector<char> stack = std::vector<char>(kStackSize);
    boost::context::detail::fcontext_t context = nullptr;
    const std::function<void()>* body = nullptr;
    uint64_t observed = 0;
    const uint64_t* lastRead = nullptr;
    uint64_t lastSeen = 0;
    bool spinning = false;
    bool ended = false;

    bool enabled() const { return !ended && !(spinning && *lastRead == lastSeen); }
  };
  struct Choice {
    int thread;
    uint32_t untried;
  };

  static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ (hash >> 31)) * 0xbf58476d1ce4e5b9 + value + 1;
    return (hash ^ (hash >> 29)) * 0x94d049bb133111eb;
  }

  static void threadMain(boost::context::detail::transfer_t from) {
    current->explorer_ = from.fctx;
    (*current->running_->body)();
    current->running_->ended = true;
    current->switchToExplorer();
  }
  void switchToExplorer() { explorer_ = boost::context::detail::jump_fcontext(explorer_, nullptr).fctx; }
  void resume(Thread& thread) {
    running_ = &thread;
    thread.spinning = false;
    thread.context = boost::context::detail::jump_fcontext(thread.context, nullptr).fctx;
    running_ = nullptr;
  }

  void runOnce(const Scenario& scenario) {
    threads_.resize(scenario.threads.size());
    for (size_t i = 0; i < threads_.size(); ++i) {
      Thread& thread = threads_[i];
      thread.context = boost::context::detail::make_fcontext(thread.stack.data() + kStackSize, kStackSize, threadMain);
      thread.body = &scenario.threads[i];
      thread.observed = mix(i, i);
      thread.ended = false;
      resume(thread);
    }
    for (step_ = 0; failure_.empty();) {
      if (step_ == path_.size() && !extendPath(scenario)) return;
      resume(threads_[path_[step_++].thread]);
    }
  }

  // Adds a step, unless the run has ended or reached a known state.
  bool extendPath(const Scenario& scenario) {
    uint64_t state = 0;
    uint32_t enabled = 0;
    bool allEnded = true;
    for (size_t i = 0; i < threads_.size(); ++i) {
      state = mix(state, threads_[i].observed);
      enabled |= uint32_t{threads_[i].enabled()} << i;
      allEnded &= threads_[i].ended;
    }
    if (!seen_.insert(state).second) return false;
    if (allEnded)
      scenario.check();
    else if (enabled == 0)
      fail("deadlock");
    else
      path_.push_back({__builtin_ctz(enabled), enabled & (enabled - 1)});
    return enabled != 0;
  }

  bool backtrack() {
    while (!path_.empty() && path_.back().untried == 0) path_.pop_back();
    if (path_.empty()) return false;
    uint32_t untried = path_.back().untried;
    path_.back() = {__builtin_ctz(untried), untried & (untried - 1)};
    return true;
  }

  std::vector<Thread> threads_;
  Thread* running_ = nullptr;
  boost::context::detail::fcontext_t explorer_ = nullptr;
  std::vector<Choice> path_;
  size_t step_ = 0;
  std::unordered_set<uint64_t> seen_;
  std::string failure_;
};

// `setUp` is called for each run, and must put every variable that the threads use back to one state.
inline Outcome explore(const std::function<Scenario()>& setUp) { return Explorer().explore(setUp); }

inline void require(bool condition, const char* message) {
  if (!condition) Explorer::current->fail(message);
}

// For the body of a spin loop: the thread's next operation waits until the variable that it last accessed is written.
inline void spinWait() { Explorer::current->spinWait(); }

// Stands in for std::atomic. Outside a scenario's threads it is a plain variable.
template <class T>
class Atomic {
 public:
  static constexpr bool is_always_lock_free = true;
  using Order = std::memory_order;

  constexpr Atomic(T value = {}) : value_(value) {}  // NOLINT(google-explicit-constructor)

  T load(Order = {}) const {
    access();
    return value_;
  }
  T exchange(T value, Order = {}) {
    return update([&](T) { return value; });
  }
  void store(T value, Order = {}) { exchange(value); }
  T fetch_add(T change, Order = {}) {
    return update([&](T old) { return old + change; });
  }
  T fetch_sub(T change, Order = {}) { return fetch_add(-change); }
  T fetch_or(T bits, Order = {}) {
    return update([&](T old) { return old | bits; });
  }
  T fetch_and(T bits, Order = {}) {
    return update([&](T old) { return old & bits; });
  }
  bool compare_exchange_strong(T& expected, T value, Order = {}, Order = {}) {
    T wanted = expected;
    expected = update([&](T old) { return same(old, wanted) ? value : old; });
    return same(expected, wanted);
  }
  bool compare_exchange_weak(T& expected, T value, Order = {}, Order = {}) {
    return compare_exchange_strong(expected, value);
  }

 private:
  static bool same(const T& a, const T& b) { return __builtin_memcmp(&a, &b, sizeof(T)) == 0; }

  void access() const {
    if (Explorer::current != nullptr) Explorer::current->beforeAccess(history_);
  }
  // Storing the value that is there already counts as a read, so that two spinners do not wake each other for ever.
  template <class Next>
  T update(Next next) {
    access();
    T old = value_;
    value_ = next(old);
    if (!same(old, value_) && Explorer::current != nullptr) Explorer::current->afterWrite(history_);
    return old;
  }

  T value_;
  uint64_t history_ = 0;
};

}  // namespace model
