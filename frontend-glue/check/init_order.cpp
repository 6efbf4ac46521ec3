// The order of package initialization: always the earliest variable that depends on none that is still to come.
#include <queue>

#include "check/checker.h"
#include "check/cycles.h"
#include "check/graph.h"

namespace gort::check {
namespace {

bool sharesValue(const Var* var) { return var->spec->names.size() > 1 && var->spec->values.size() == 1; }

class InitOrder {
 public:
  explicit InitOrder(Package& package) : package_(package), objects_(package.objects), graph_(objects_.size()) {
    llvm::DenseMap<const Object*, uint32_t> nodes;
    for (uint32_t node = 0; node < objects_.size(); ++node) nodes[objects_[node]] = node;
    for (const auto& [from, targets] : package.state->references)
      for (const Object* to : targets) graph_[nodes.lookup(from)].push_back(nodes.lookup(to));
    // Of variables that share a value, the first holds its references and the others follow it.
    for (uint32_t node = 0; node < objects_.size(); ++node)
      if (const auto* var = dyn_cast<Var>(objects_[node]);
          var && sharesValue(var) && var != var->spec->names[0]->object)
        graph_[node].push_back(nodes.lookup(var->spec->names[0]->object));
    components_ = findComponents(graph_);
  }

  void reportCycles() const {
    std::vector<bool> reported(objects_.size());
    for (uint32_t node = 0; node < objects_.size(); ++node) {
      if (!isa<Var>(objects_[node]) || reported[components_[node]] || objects_[node]->type() == invalidType()) continue;
      std::vector<const Object*> cycle = shortestCycle(node);
      if (!cycle.empty()) reportCycle(cycle, true);
      reported[components_[node]] = true;
    }
  }

  // There are no cycles through variables, so each variable is a component of its own.
  void order() {
    Graph dependents(graph_.size());
    std::vector<uint32_t> waitingFor(graph_.size());
    for (uint32_t from = 0; from < graph_.size(); ++from) {
      for (uint32_t to : graph_[from]) {
        if (components_[from] == components_[to]) continue;
        dependents[components_[to]].push_back(components_[from]);
        ++waitingFor[components_[from]];
      }
    }
    // Whatever runs no code leaves the queue first.
    using Entry = std::pair<bool, uint32_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> ready;
    auto release = [&](uint32_t node) { ready.emplace(isa<Var>(objects_[node]), node); };
    for (uint32_t node = 0; node < graph_.size(); ++node)
      if (components_[node] == node && waitingFor[node] == 0) release(node);
    while (!ready.empty()) {
      uint32_t node = ready.top().second;
      ready.pop();
      if (auto* var = dyn_cast<Var>(objects_[node])) emit(var);
      for (uint32_t dependent : dependents[node])
        if (--waitingFor[dependent] == 0) release(dependent);
    }
  }

 private:
  // Starts with `start`. Empty if there is none.
  std::vector<const Object*> shortestCycle(uint32_t start) const {
    llvm::DenseMap<uint32_t, uint32_t> cameFrom;
    std::vector<uint32_t> queue{start};
    for (size_t i = 0; i < queue.size() && !cameFrom.contains(start); ++i)
      for (uint32_t next : graph_[queue[i]])
        if (components_[next] == components_[start] && cameFrom.try_emplace(next, queue[i]).second)
          queue.push_back(next);
    if (!cameFrom.contains(start)) return {};
    std::vector<const Object*> cycle;
    uint32_t node = start;
    do {
      node = cameFrom[node];
      cycle.push_back(objects_[node]);
    } while (node != start);
    std::reverse(cycle.begin(), cycle.end());
    return cycle;
  }

  void emit(Var* var) {
    const ast::ValueSpec* spec = var->spec;
    if (spec->values.empty()) return;
    if (!sharesValue(var)) return package_.initializers.push_back({{var}, spec->values[var->id]});
    if (var->id > 0) return;
    Initializer& initializer = package_.initializers.emplace_back(Initializer{{}, spec->values[0]});
    for (const ast::Ident* name : spec->names) initializer.vars.push_back(cast<Var>(name->object));
  }

  Package& package_;
  llvm::ArrayRef<Object*> objects_;
  Graph graph_;  // from each object to those that it mentions
  std::vector<uint32_t> components_;
};

}  // namespace

void orderInitializers(Package& package) {
  InitOrder order(package);
  order.reportCycles();
  if (package.state->report.errorCount == 0) order.order();
}

}  // namespace gort::check
