#include "check/graph.h"

#include <llvm/ADT/SCCIterator.h>

namespace {

struct Node {
  llvm::SmallVector<Node*, 2> successors;
};

}  // namespace

template <>
struct llvm::GraphTraits<Node*> {
  using NodeRef = Node*;
  using ChildIteratorType = Node**;
  static Node* getEntryNode(Node* node) { return node; }
  static Node** child_begin(Node* node) { return node->successors.begin(); }
  static Node** child_end(Node* node) { return node->successors.end(); }
};

namespace gort::check {

std::vector<uint32_t> findComponents(const Graph& graph) {
  std::vector<Node> nodes(graph.size() + 1);
  Node* root = &nodes.back();
  for (size_t i = 0; i < graph.size(); ++i) {
    root->successors.push_back(&nodes[i]);
    for (uint32_t successor : graph[i]) nodes[i].successors.push_back(&nodes[successor]);
  }
  std::vector<uint32_t> components(nodes.size());
  for (auto component = llvm::scc_begin(root); !component.isAtEnd(); ++component)
    for (Node* node : *component) components[node - nodes.data()] = component->front() - nodes.data();
  components.pop_back();
  return components;
}

}  // namespace gort::check
