#include "load/words.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "lex/literal.h"

namespace gort::load {

// The number of bytes after the backslash that belong to an escape, or 0 if there is no valid one.
static size_t escapeLength(llvm::StringRef text) {
  if (text.empty()) return 0;
  if (llvm::StringRef("abfnrtv\\\"").contains(text[0])) return 1;
  size_t digits = text[0] == 'x' ? 2 : text[0] == 'u' ? 4 : text[0] == 'U' ? 8 : 0;
  if (digits) return text.size() > digits && llvm::all_of(text.substr(1, digits), llvm::isHexDigit) ? digits + 1 : 0;
  unsigned char octal = 0;
  return text.size() >= 3 && !text.take_front(3).getAsInteger(8, octal) ? 3 : 0;
}

std::optional<std::string> takeQuoted(llvm::StringRef& text) {
  for (size_t i = 1; i < text.size(); ++i) {
    if (text[i] == text[0]) {
      std::string value = stringLiteralValue(text.take_front(i + 1));
      text = text.drop_front(i + 1);
      return value;
    }
    if (text[i] != '\\' || text[0] == '`') continue;
    size_t length = escapeLength(text.drop_front(i + 1));
    if (length == 0) break;
    i += length;
  }
  return std::nullopt;
}

}  // namespace gort::load
