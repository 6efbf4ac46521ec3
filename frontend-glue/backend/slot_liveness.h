// Finds which slots of a machine function's frame matter during each of its calls.
//
// A spill slot does if it is read later. A variable does if it is in scope and its address is used later; the collector
// adds those that something live points into. Only LLVM's first passes know scopes and only its last know spills, so
// the work is done in three steps, and a call carries a number from one to the next in its unused CFI type.
#pragma once

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/SmallVector.h>

#include <vector>

namespace llvm {
class MachineFunction;
class MachineInstr;
class MachineOperand;
}  // namespace llvm

namespace gort::backend {

class SlotLiveness {
 public:
  // Before and after stack colouring, which merges variables and deletes the marks of their scopes.
  void findScopes(llvm::MachineFunction& function);
  void followMerges();
  // After register allocation, while instructions still name slots.
  void findLaterUses(llvm::MachineFunction& function);

  // By frame index.
  struct Slots {
    llvm::BitVector inScope;  // Only as long as there are variables.
    llvm::BitVector live;
  };
  // Null for a call that nothing is known about.
  const Slots* during(const llvm::MachineInstr& call) const;

 private:
  llvm::BitVector published_;
  std::vector<Slots> byCall_;
  llvm::SmallVector<const llvm::MachineOperand*> mentions_;  // One for each variable, which colouring rewrites.
};

}  // namespace gort::backend
