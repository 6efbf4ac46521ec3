// Generic code that would need ever larger type arguments, and so infinitely many instances.
#include "check/graph.h"
#include "check/package_state.h"

namespace gort::check {

void checkInstantiationCycles(Package& package) {
  llvm::DenseMap<const TypeParam*, uint32_t> nodes;
  const std::vector<TypeFlow>& flows = package.state->typeFlows;
  for (const TypeFlow& flow : flows)
    for (const TypeParam* param : {flow.from, flow.to}) nodes.try_emplace(param, nodes.size());
  Graph graph(nodes.size());
  for (const TypeFlow& flow : flows) graph[nodes[flow.from]].push_back(nodes[flow.to]);
  std::vector<uint32_t> components = findComponents(graph);
  for (const TypeFlow& flow : flows) {
    if (!flow.grows || components[nodes[flow.from]] != components[nodes[flow.to]]) continue;
    Reporter& report = package.state->report;
    report.error(flow.to->object, "instantiation cycle")
        .note(flow.pos, report.format("{0} is instantiated here with a type that contains {1}", {flow.to, flow.from}));
    return;
  }
}

}  // namespace gort::check
