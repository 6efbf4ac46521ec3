// What a caller needs to know about a function: where the values of its parameters go.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Allocator.h>

#include <array>
#include <optional>

namespace gort::escape {

// For each place that a parameter can get to, the fewest dereferences on the way: 0 is the value itself, 1 is what it
// points to.
class Leaks {
 public:
  static constexpr size_t kResults = 6;

  static Leaks everything() {
    Leaks leaks;
    leaks.addHeap(0);
    return leaks;
  }

  std::optional<int> heap() const { return get(kHeap); }
  // The arguments of the functions that the caller passes in.
  std::optional<int> callbacks() const { return beyondHeap(kCallbacks); }
  std::optional<int> result(size_t index) const {
    return index < kResults ? beyondHeap(kFirstResult + index) : std::nullopt;
  }

  void addHeap(int derefs) { add(kHeap, derefs); }
  void addCallbacks(int derefs) { add(kCallbacks, derefs); }
  void addResult(size_t index, int derefs) { add(index < kResults ? kFirstResult + index : kHeap, derefs); }
  void merge(const Leaks& other) {
    for (size_t sink = 0; sink < derefs_.size(); ++sink) derefs_[sink] = std::min(derefs_[sink], other.derefs_[sink]);
  }

 private:
  static constexpr size_t kHeap = 0, kCallbacks = 1, kFirstResult = 2;
  static constexpr uint8_t kNever = 0xFF;

  std::optional<int> get(size_t sink) const {
    return derefs_[sink] == kNever ? std::nullopt : std::optional<int>(derefs_[sink]);
  }
  std::optional<int> beyondHeap(size_t sink) const { return derefs_[sink] < derefs_[kHeap] ? get(sink) : std::nullopt; }
  void add(size_t sink, int derefs) { derefs_[sink] = std::min({int{derefs_[sink]}, derefs, kNever - 1}); }

  std::array<uint8_t, kFirstResult + kResults> derefs_ = {kNever, kNever, kNever, kNever,
                                                          kNever, kNever, kNever, kNever};
};

struct Summary {
  llvm::ArrayRef<Leaks> params;  // the receiver first
  // The same for the parameters of the function that it returns, such as an iterator. Empty if that is not known.
  llvm::ArrayRef<Leaks> returnedFunc;
  // It was analysed together with other functions, which it calls and which call it.
  bool inCycle = false;
};

// Holds summaries and lists of captures, which live as long as the objects that they describe.
llvm::BumpPtrAllocator& resultArena();

}  // namespace gort::escape
