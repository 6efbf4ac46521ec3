// The words of a line of go.mod or of a //go:embed directive.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

#include "source/unicode.h"

namespace gort::load {

// Removes a Go string literal from the front of `text` and returns its value; nothing if it is malformed.
std::optional<std::string> takeQuoted(llvm::StringRef& text);

inline bool startsQuoted(llvm::StringRef text) { return text.starts_with("\"") || text.starts_with("`"); }

inline llvm::StringRef withoutByteOrderMark(llvm::StringRef text) {
  text.consume_front(kByteOrderMark);
  return text;
}

}  // namespace gort::load
