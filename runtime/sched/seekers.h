// The counts by which a thread that queues work and one that goes idle find each other.
//
// The first queues, fences, and calls tryAddFirstSpinner. The second counts its P as idle, stops spinning, fences, and
// looks at every queue once more. At least one of them sees what the other wrote.
#pragma once

#include <atomic>
#include <cstdint>

namespace gort {

// `Atomic` is a parameter so that a model checker can run this very code.
template <template <class> class Atomic = std::atomic>
class Seekers {
 public:
  int32_t idleProcs() const { return idleProcs_.load(std::memory_order_relaxed); }
  int32_t spinners() const { return spinners_.load(std::memory_order_relaxed); }
  bool watched() const { return watched_.load(std::memory_order_relaxed); }
  // Whether a P is idle with nobody looking out for work on its behalf.
  bool unattended() const { return idleProcs() != 0 && !watched() && spinners() == 0; }

  // Under the lock of the idle list.
  void setIdleProcs(int32_t count) { idleProcs_.store(count, std::memory_order_relaxed); }

  // True if the caller must start a spinning thread, which is already counted.
  bool tryAddFirstSpinner() {
    int32_t none = 0;
    return idleProcs() != 0 && spinners() == 0 && spinners_.compare_exchange_strong(none, 1);
  }
  void addSpinner() { spinners_.fetch_add(1); }
  // A full fence, as are the next two.
  void removeSpinner() { spinners_.fetch_sub(1); }
  bool tryWatch() { return !watched_.exchange(true); }
  void stopWatching() { watched_.exchange(false); }

 private:
  Atomic<int32_t> idleProcs_{0};
  Atomic<int32_t> spinners_{0};
  Atomic<bool> watched_{false};
};

}  // namespace gort
