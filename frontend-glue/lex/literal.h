// The values of string and rune literals.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <string>

namespace gort {

// `text` is a literal that the lexer accepted, quotes included.
std::string stringLiteralValue(llvm::StringRef text);
uint32_t runeLiteralValue(llvm::StringRef text);

// A double-quoted Go literal whose value is `bytes`.
std::string quote(llvm::StringRef bytes);

}  // namespace gort
