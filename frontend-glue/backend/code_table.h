// Writes the table of <gort/code_table.h> while the code is printed, from the instructions' own locations.
#pragma once

namespace llvm {
class AsmPrinter;
}

namespace gort::backend {

class SlotLiveness;

void addCodeTableWriter(llvm::AsmPrinter& printer, const SlotLiveness& liveness);

}  // namespace gort::backend
