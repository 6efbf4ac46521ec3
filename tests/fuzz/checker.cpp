// Any file that parses is checked without a fault, and any that checks is analysed for escapes.
#include <llvm/Support/raw_ostream.h>

#include "check/package.h"
#include "diag/diagnostics.h"
#include "escape/escape.h"
#include "parse/parse.h"
#include "source/file_set.h"

using namespace gort;

// Types live as long as the process and refer to their source, so nothing is freed. Run with -fork, whose processes are
// short-lived.
extern "C" const char* __asan_default_options() { return "detect_leaks=0"; }

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  auto text = std::make_unique<std::string>(data, size);
  auto files = std::make_unique<FileSet>();
  auto diags = std::make_unique<Diagnostics>(*files);
  std::unique_ptr<ast::File> file = parseFile(*files->add("input.go", *text), *diags);
  if (file->hasSyntaxErrors) return -1;

  auto refuseImport = [&](const ast::ImportSpec& spec) -> check::Package* {
    diags->addError(spec.pos, "no such package");
    return nullptr;
  };
  check::Package* package = check::Package::declare("p", file.release(), refuseImport, *diags);
  if (package->checkAll() && !diags->hasErrors()) escape::analyzeAndExplain(*package, *files);
  diags->flush(llvm::nulls(), /*all=*/true);
  std::ignore = std::tuple(text.release(), files.release(), diags.release());
  return 0;
}
