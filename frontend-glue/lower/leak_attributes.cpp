#include "lower/leak_attributes.h"

#include <llvm/IR/Function.h>

#include "backend/leak_attribute.h"
#include "check/object.h"
#include "escape/summary.h"
#include "parse/ast.h"

namespace gort::lower {
namespace {

using backend::ParameterLeaks;

ParameterLeaks translate(const escape::Leaks& leaks, const Convention& convention) {
  ParameterLeaks translated;
  auto lower = [](int& least, std::optional<int> derefs) { least = std::min(least, derefs.value_or(least)); };
  lower(translated.toHeap, leaks.heap());
  lower(translated.toHeap, leaks.callbacks());
  for (auto [index, slot] : llvm::enumerate(convention.results)) {
    bool inMemory = slot.inFrame || llvm::any_of(slot.spills, [](int16_t spill) { return spill != 0; });
    lower(inMemory ? translated.toHeap : translated.toResult, leaks.result(index));
  }
  return translated;
}

}  // namespace

void describeLeaks(const check::Func& func, const Convention& convention, llvm::Function& function) {
  // The callers of a //go:noescape function make up for what it hides, which inlining may separate from the call.
  if (!func.escapeSummary || !func.decl->hasBody() || function.getFunctionType() != convention.type) return;
  unsigned next = convention.firstParameter();
  for (auto [slot, leaks] : llvm::zip_equal(convention.params, func.escapeSummary->params)) {
    ParameterLeaks translated = translate(leaks, convention);
    for (unsigned end = next + llvm::count(slot.spills, 0); next < end; ++next) {
      if (translated.toHeap > 0 && function.getArg(next)->getType()->isPointerTy())
        function.addParamAttr(next, translated.encode(function.getContext()));
    }
  }
}

}  // namespace gort::lower
