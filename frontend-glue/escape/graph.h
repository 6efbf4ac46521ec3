// The flow of pointers between the variables and allocations of functions that are analysed together.
//
// An edge says "destination = source" with some number of dereferences, where -1 is "destination = &source". Fields,
// elements and the order of statements are not told apart. A location escapes when its address reaches one that may
// outlive it. So a stack address never gets into the heap, and no other goroutine ever sees one.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <deque>

#include "escape/summary.h"

namespace gort::escape {

struct Location;

// A function or closure.
struct Frame {
  const Frame* parent = nullptr;
  // The receiver first.
  llvm::SmallVector<Location*, 4> params;
  llvm::SmallVector<Location*, 2> results;
  // Takes the arguments of every call of one of the parameters.
  Location* callbackArguments = nullptr;
  // A closure whose every call is in the graph, so that its results go no further than the graph shows.
  bool callersKnown = false;

  bool encloses(const Frame* other) const;
};

struct Edge {
  Location* source;
  int derefs;
};

struct Location {
  Location(const Frame* frame, uint32_t loopDepth) : frame(frame), loopDepth(loopDepth) {}

  const Frame* frame;
  // A location is used afresh by each iteration of the loops around it.
  uint32_t loopDepth;
  int resultIndex = -1;
  bool escapes = false;
  llvm::SmallVector<Edge, 2> sources;
  // Where its value goes beyond its frame. Matters for a parameter.
  Leaks leaks;

  // The solver's own: the fewest dereferences from the roots of walk number `walk`.
  uint32_t walk = 0;
  int distance = 0;
};

// Where the value of an expression goes. Without a destination it goes nowhere.
struct Sink {
  Location* destination = nullptr;
  int derefs = 0;

  Sink deref(int count = 1) const { return {destination, derefs + count}; }
  Sink address() const { return deref(-1); }
};

class Graph {
 public:
  Graph() { heap_.escapes = true; }

  Sink heap() { return {&heap_}; }
  Frame* addFrame(const Frame* parent) { return &frames_.emplace_back(Frame{.parent = parent}); }
  Location* addLocation(const Frame* frame, uint32_t loopDepth) { return &locations_.emplace_back(frame, loopDepth); }
  void flow(Sink sink, Location* source);

  // Sets `escapes` and `leaks` of every location.
  void solve();

 private:
  void walkFromHeap();
  void walkFrom(llvm::ArrayRef<Location*> roots);

  Location heap_{nullptr, 0};
  std::deque<Frame> frames_;
  std::deque<Location> locations_;
  uint32_t walk_ = 0;
  int64_t stepsLeft_ = 0;
};

}  // namespace gort::escape
