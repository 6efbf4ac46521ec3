// Any bytes parse without a fault, and a file without errors has the same tree whether or not its bodies are skipped.
#include <llvm/Support/raw_ostream.h>

#include "diag/diagnostics.h"
#include "lex/literal.h"
#include "parse/parse.h"
#include "parse/walk.h"
#include "source/file_set.h"

using namespace gort;

namespace {

// The kind and place of every node, and the value of every string.
std::string outline(const std::string& text, ParseMode mode) {
  FileSet files;
  Diagnostics diags(files);
  std::unique_ptr<ast::File> file = parseFile(*files.add("input.go", text), diags, {.mode = mode});
  for (ast::Decl* decl : file->decls)
    if (auto* func = llvm::dyn_cast<ast::FuncDecl>(decl)) parseBody(*func, diags);
  diags.flush(llvm::nulls(), /*all=*/true);
  if (diags.hasErrors()) return "";

  std::string result;
  ast::inspect(file.get(), [&](ast::Node* node) {
    result += static_cast<char>(node->kind) + files.locate(node->pos).str();
    if (auto* literal = llvm::dyn_cast<ast::BasicLit>(node); literal && literal->token == Token::String)
      result += quote(stringLiteralValue(literal->text));
    return true;
  });
  return result;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  std::string text(data, size);
  std::string atOnce = outline(text, ParseMode::Full);
  std::string onDemand = outline(text, ParseMode::Declarations);
  if (!atOnce.empty() && atOnce != onDemand) std::abort();
  return 0;
}
