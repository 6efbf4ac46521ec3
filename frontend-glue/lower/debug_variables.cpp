// Tells debuggers where a function's variables are. Without -g, nothing here emits anything.
#include "lower/function.h"

namespace gort::lower {

llvm::SaveAndRestore<llvm::DILocalScope*> FunctionLowering::openScope() {
  return {scope, unit.options.debugInfo ? unit.debug.nestedScope(scope, ir.getCurrentDebugLocation()) : scope};
}

// DWARF wants a slot on the stack. A variable that is elsewhere gets one that holds its address.
void FunctionLowering::showToDebugger(const check::Var& var, bool isParameter) {
  if (!unit.options.debugInfo || !var.name || var.name.isBlank() || !isReachable()) return;
  const Operand& variable = variables_[&var];
  Place place = variable.place ? *variable.place : local(variable.type());
  if (!variable.place) store(place, variable.value);
  const bool isIndirect = !isa<llvm::AllocaInst>(place.address);

  auto [slot, isNew] = debugSlots_.try_emplace(&var, place.address);
  if (isNew) {
    if (isIndirect) slot->second = stackSlot(kWordSize, kWordSize);
    unit.debug.describeLocal(var, place.type, isParameter ? ++counts_.parameters : 0, scope, slot->second, isIndirect,
                             ir.GetInsertBlock());
  }
  if (isIndirect) ir.CreateStore(place.address, slot->second);
}

}  // namespace gort::lower
