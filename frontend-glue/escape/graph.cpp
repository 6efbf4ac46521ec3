#include "escape/graph.h"

#include <llvm/ADT/MapVector.h>

namespace gort::escape {
namespace {

// Whether a value in `holder` may still be used once the storage of `other` is gone or reused.
bool outlives(const Location& holder, const Location& other) {
  if (&holder == holder.frame->callbackArguments) return true;
  if (holder.resultIndex >= 0) return !holder.frame->callersKnown || !other.frame->encloses(holder.frame);
  return holder.frame == other.frame ? holder.loopDepth < other.loopDepth : holder.frame->encloses(other.frame);
}

// Finds the shortest ways from `roots` back along the edges. Calls `reach(location, derefs)` for each improvement, with
// -1 if the location's address gets to a root, and goes on from there if that returns true.
void shortestPaths(llvm::ArrayRef<Location*> roots, uint32_t walk, auto reach) {
  std::deque<Location*> pending(roots.begin(), roots.end());
  for (Location* root : roots) {
    root->walk = walk;
    root->distance = 0;
  }
  for (; !pending.empty(); pending.pop_front()) {
    Location* location = pending.front();
    // Given root = &a and a = b, b is one dereference from the root; but once a escapes for it, b is in the heap
    // itself. Counting from 0 covers both.
    int base = std::max(location->distance, 0);
    for (auto [source, derefs] : location->sources) {
      if (source->walk == walk && source->distance <= base + derefs) continue;
      source->walk = walk;
      source->distance = base + derefs;
      if (reach(*source, base + derefs)) pending.push_back(source);
    }
  }
}

}  // namespace

bool Frame::encloses(const Frame* other) const {
  while (other && other->parent != this) other = other->parent;
  return other != nullptr;
}

void Graph::flow(Sink sink, Location* source) {
  if (!sink.destination || (sink.destination == source && sink.derefs >= 0)) return;
  if (sink.destination->escapes && sink.derefs < 0)
    source->escapes = true;
  else
    sink.destination->sources.push_back({source, sink.derefs});
}

void Graph::walkFromHeap() {
  llvm::SmallVector<Location*> roots = {&heap_};
  for (Location& location : locations_) {
    if (!location.escapes) continue;
    location.leaks.addHeap(0);
    roots.push_back(&location);
  }
  shortestPaths(roots, ++walk_, [](Location& location, int derefs) {
    location.escapes |= derefs < 0;
    location.leaks.addHeap(std::max(derefs, 0));
    return true;
  });
}

// The roots all outlive the same locations. What escapes is left to the walk from the heap.
void Graph::walkFrom(llvm::ArrayRef<Location*> roots) {
  if (stepsLeft_ < 0) {
    for (Location* root : roots) flow(heap(), root);
    return;
  }
  const Location& root = *roots[0];
  shortestPaths(roots, ++walk_, [&](Location& location, int derefs) {
    stepsLeft_ -= 1 + location.sources.size();
    if (location.escapes) return false;
    if (!outlives(root, location)) return true;
    if (derefs < 0)
      location.escapes = true;
    else if (root.resultIndex >= 0 && root.frame == location.frame)
      location.leaks.addResult(root.resultIndex, derefs);
    else if (&root == location.frame->callbackArguments)
      location.leaks.addCallbacks(derefs);
    else
      location.leaks.addHeap(derefs);
    return !location.escapes;
  });
}

void Graph::solve() {
  // Each walk may cover the whole graph. So that time stays linear, roots that are left after this many steps are taken
  // for the heap. Only a cycle of thousands of functions needs so many.
  stepsLeft_ = 2'000'000 + 100 * locations_.size();
  // The first walk only shortens the others.
  walkFromHeap();
  llvm::MapVector<std::pair<const Frame*, uint32_t>, llvm::SmallVector<Location*>> peers;
  for (Location& location : locations_) {
    if (location.escapes || location.sources.empty()) continue;
    if (location.resultIndex >= 0 || &location == location.frame->callbackArguments)
      walkFrom(&location);
    else
      peers[{location.frame, location.loopDepth}].push_back(&location);
  }
  for (auto& [scope, roots] : peers) walkFrom(roots);
  walkFromHeap();
}

}  // namespace gort::escape
