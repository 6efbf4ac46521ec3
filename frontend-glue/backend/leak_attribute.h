// How lowering tells the backend what Go's escape analysis knows about a parameter.
#pragma once

#include <llvm/IR/InstrTypes.h>

#include <optional>

namespace gort::backend {

// The fewest dereferences of a parameter that give something which outlives the call, or which the call returns in a
// register. This is weaker than LLVM's `captures(none)`: abi.NoEscape hides real copies of an address from it.
struct ParameterLeaks {
  static constexpr int kNever = 9;
  static constexpr char kAttribute[] = "gort-leaks";

  int toHeap = kNever;
  int toResult = kNever;

  llvm::Attribute encode(llvm::LLVMContext& context) const {
    const char digits[] = {static_cast<char>('0' + toHeap), static_cast<char>('0' + toResult)};
    return llvm::Attribute::get(context, kAttribute, {digits, sizeof digits});
  }

  static std::optional<ParameterLeaks> of(const llvm::CallBase& call, unsigned argument) {
    const llvm::Function* callee = call.getCalledFunction();
    if (!callee) return std::nullopt;
    llvm::StringRef digits = callee->getAttributes().getParamAttr(argument, kAttribute).getValueAsString();
    if (digits.empty()) return std::nullopt;
    return ParameterLeaks{digits[0] - '0', digits[1] - '0'};
  }
};

}  // namespace gort::backend
