#include "backend/machine_flow.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/CodeGen/MachineFunction.h>

namespace gort::backend {
namespace {

using namespace llvm;

struct BlockFlow {
  BitVector set;   // What leaves the block whatever enters it.
  BitVector kept;  // What leaves if it enters.
  BitVector entering;
};

template <class Visit>
void forEachInstruction(const MachineBasicBlock& block, Flow direction, Visit visit) {
  auto instructions = make_filter_range(block, [](const MachineInstr& each) { return !each.isDebugInstr(); });
  if (direction == Flow::Forward) {
    for_each(instructions, visit);
  } else {
    for_each(reverse(instructions), visit);
  }
}

}  // namespace

void solveFlow(const MachineFunction& function, Flow direction, unsigned factCount,
               function_ref<void(const MachineInstr&, BitVector&)> step,
               function_ref<void(const MachineInstr&, const BitVector&)> atCall) {
  SmallVector<const MachineBasicBlock*, 32> order(post_order(&function));
  if (direction == Flow::Forward) std::ranges::reverse(order);
  std::vector<BlockFlow> flows(function.getNumBlockIDs(),
                               {BitVector(factCount), BitVector(factCount, true), BitVector(factCount)});
  for (const MachineBasicBlock* block : order) {
    BlockFlow& flow = flows[block->getNumber()];
    forEachInstruction(*block, direction, [&](const MachineInstr& instruction) {
      step(instruction, flow.set);
      step(instruction, flow.kept);
    });
  }

  BitVector facts;
  for (bool changed = true; std::exchange(changed, false);) {
    for (const MachineBasicBlock* block : order) {
      const BlockFlow& flow = flows[block->getNumber()];
      facts = flow.entering;
      facts &= flow.kept;
      facts |= flow.set;
      for (const MachineBasicBlock* next : direction == Flow::Forward ? block->successors() : block->predecessors()) {
        BitVector& entering = flows[next->getNumber()].entering;
        changed |= facts.test(entering);
        entering |= facts;
      }
    }
  }

  for (const MachineBasicBlock* block : order) {
    facts = flows[block->getNumber()].entering;
    forEachInstruction(*block, direction, [&](const MachineInstr& instruction) {
      if (instruction.isCall()) atCall(instruction, facts);
      step(instruction, facts);
    });
  }
}

}  // namespace gort::backend
