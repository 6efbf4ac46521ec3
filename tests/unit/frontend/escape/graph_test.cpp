#include "escape/graph.h"

#include <gtest/gtest.h>

namespace gort::escape {
namespace {

// Functions in a ring. Each passes its parameter on to the next, and returns either that or what the next returns.
TEST(Graph, FindsEscapesAfterItsBudgetIsSpent) {
  constexpr size_t kFunctions = 50'000;
  Graph graph;
  std::vector<Location*> params, results;
  for (size_t i = 0; i < kFunctions; ++i) {
    Frame* frame = graph.addFrame(nullptr);
    params.push_back(graph.addLocation(frame, 1));
    results.push_back(graph.addLocation(frame, 1));
    results.back()->resultIndex = 0;
  }
  for (size_t i = 0; i < kFunctions; ++i) {
    size_t next = (i + 1) % kFunctions;
    graph.flow({params[next]}, params[i]);
    graph.flow({results[i]}, params[i]);
    graph.flow({results[i]}, results[next]);
  }

  // One more function, which is solved last: it returns one address, and the value of another variable.
  Frame* last = graph.addFrame(nullptr);
  Location* returned = graph.addLocation(last, 1);
  Location* read = graph.addLocation(last, 1);
  Location* result = graph.addLocation(last, 1);
  result->resultIndex = 0;
  graph.flow(Sink{result}.address(), returned);
  graph.flow(Sink{result}, read);

  graph.solve();
  EXPECT_TRUE(returned->escapes);
  EXPECT_FALSE(read->escapes);
  EXPECT_EQ(read->leaks.heap(), 0) << "with budget left, it would leak only to the result";
}

}  // namespace
}  // namespace gort::escape
