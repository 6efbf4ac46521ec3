// From source text to a syntax tree. Different files may be parsed on different threads at once.
#pragma once

#include <memory>

#include "parse/ast.h"

namespace gort {

class Diagnostics;

// Limits, which bound the stack of every later stage: of brackets, blocks and unary operators inside each other, and of
// the links in chains such as a+b+c, a.b().c() and else-if.
constexpr uint32_t kMaxNesting = 10'000;
constexpr uint32_t kMaxChain = 200'000;

enum class ParseMode : uint8_t {
  Header,        // up to the last import
  Declarations,  // all but the bodies of function declarations, which are assumed to be well formed
  Full,
};

struct ParseOptions {
  ParseMode mode = ParseMode::Full;
  bool keepComments = false;
};

// Never null. A file with `hasSyntaxErrors` may lack any node, and must not be checked. Other errors, such as
// a malformed literal or a wrong label, leave a tree that can be checked: it may hold a BadExpr, or a branch without a
// target.
std::unique_ptr<ast::File> parseFile(SourceFile& source, Diagnostics& diags, ParseOptions options = {});

// Parses the function's body if it was skipped, and returns it. Null if there is none or it has a syntax error.
ast::BlockStmt* parseBody(ast::FuncDecl& func, Diagnostics& diags);

}  // namespace gort
