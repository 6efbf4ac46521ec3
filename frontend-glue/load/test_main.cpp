#include "load/test_main.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "diag/diagnostics.h"
#include "lex/literal.h"
#include "load/workspace.h"
#include "parse/parse.h"
#include "source/file_set.h"
#include "source/unicode.h"

namespace gort::load {
namespace {

GORT_DIAGNOSTIC(WrongTestSignature, Error, "wrong signature for {0}, must be: func {0}({1} *testing.{2})", Name,
                std::string, llvm::StringRef);
GORT_DIAGNOSTIC(SecondTestMain, Error, "multiple definitions of TestMain");

// "TestParse" and "Test_parse" are tests, "Testify" is not.
bool hasRole(llvm::StringRef name, llvm::StringRef role) {
  return name.consume_front(role) && (name.empty() || !isUnicodeLower(decodeRune(name).rune));
}

// Goes by spelling alone, whatever name package testing has in the file. Type checking finds the rest.
bool takesOnly(const ast::FuncDecl& func, llvm::StringRef typeName) {
  const ast::FuncType& type = *func.funcType;
  if (!func.typeParams.empty() || !type.results.empty() || type.params.size() != 1 || type.params[0]->names.size() > 1)
    return false;
  auto* pointer = llvm::dyn_cast<ast::StarExpr>(type.params[0]->typeExpr);
  if (!pointer) return false;
  auto* qualified = llvm::dyn_cast<ast::SelectorExpr>(pointer->x);
  auto* name = qualified ? qualified->sel : llvm::dyn_cast<ast::Ident>(pointer->x);
  return name && name->name == typeName;
}

// The comments at the end of a body that neither code nor a blank line separates.
llvm::ArrayRef<ast::Comment> lastCommentGroup(const ast::FuncDecl& func) {
  llvm::ArrayRef<ast::Comment> comments = func.file->comments;
  const ast::Comment* begin =
      llvm::partition_point(comments, [&](const ast::Comment& c) { return c.pos < func.lbrace; });
  const ast::Comment* end =
      llvm::partition_point(comments, [&](const ast::Comment& c) { return c.pos < func.body->rbrace; });
  if (begin == end) return {};
  const SourceFile& source = *func.file->source;
  const ast::Comment* first = end - 1;
  for (; first != begin; --first) {
    const ast::Comment& before = first[-1];
    llvm::StringRef gap =
        source.text().slice(source.offset(before.pos) + before.text.size(), source.offset(first->pos));
    bool trailsCode = !source.lineAt(before.pos).ltrim().starts_with("/");
    if (!gap.trim().empty() || gap.count('\n') > (trailsCode ? 0 : 1)) break;
  }
  return {first, end};
}

// As documentation shows it: without comment markers, trailing space or repeated blank lines.
std::string commentText(llvm::ArrayRef<ast::Comment> group) {
  std::string text;
  for (const ast::Comment& comment : group) {
    llvm::StringRef inside = comment.text.drop_front(2);
    if (comment.text.starts_with("/*"))
      inside = inside.drop_back(2);
    else if (!inside.consume_front(" ") && inside.starts_with("go:"))
      continue;
    llvm::SmallVector<llvm::StringRef> lines;
    inside.split(lines, '\n');
    for (llvm::StringRef line : lines)
      if (line = line.rtrim(); !line.empty() || !text.ends_with("\n\n")) text += line.str() + "\n";
  }
  return text;
}

class TestMainWriter {
 public:
  explicit TestMainWriter(Diagnostics& diags) : diags_(diags) {}

  void add(const Package& package, llvm::StringRef alias) {
    size_t before = referenceCount_;
    for (const GoFile& goFile : package.files) {
      if (!goFile.isTest) continue;
      std::unique_ptr<ast::File> file = parseFile(*goFile.source, diags_, {.keepComments = true});
      if (file->hasSyntaxErrors) continue;
      for (const ast::Decl* decl : file->decls)
        if (auto* func = llvm::dyn_cast<ast::FuncDecl>(decl); func && !func->receiver) addFunc(*func, alias);
    }
    addImport(referenceCount_ == before ? "_" : alias, package.importPath);
  }

  std::string finish(const Package& tested, TestMainOptions options) {
    addImport("os", "os");
    addImport("testing", "testing");
    addImport("support", options.fullSupport ? "testing/internal/testdeps" : "testing/internal/lightdeps");
    if (!testMain_.empty()) addImport("reflect", "reflect");
    std::string text = "package main\n\n" + imports_ + "\nfunc init() {\n";
    text += "\tsupport.ImportPath = " + quote(tested.importPath) + "\n";
    text += "\tsupport.ModulePath = " + quote(tested.module ? tested.module->id.path : "") + "\n}\n";
    text += "\nfunc main() {\n\trunner := testing.MainStart(support.TestDeps{},\n";
    for (auto [type, rows] : {std::pair{"Test", &tests_},
                              {"Benchmark", &benchmarks_},
                              {"FuzzTarget", &fuzzTargets_},
                              {"Example", &examples_}})
      text += std::string("\t\t[]testing.Internal") + type + "{\n" + *rows + "\t\t},\n";
    text += "\t)\n";
    if (testMain_.empty()) return text + "\tos.Exit(runner.Run())\n}\n";
    // A TestMain that returns exits with the result of Run, which only a private field remembers.
    text += "\t" + testMain_ + "(runner)\n\tstatus := reflect.ValueOf(runner).Elem().FieldByName(\"exitCode\")\n";
    return text + "\tos.Exit(int(status.Int()))\n}\n";
  }

 private:
  void addImport(llvm::StringRef alias, llvm::StringRef path) {
    imports_ += "import " + alias.str() + " " + quote(path) + "\n";
  }

  std::string refer(const ast::FuncDecl& func, llvm::StringRef alias) {
    ++referenceCount_;
    return (alias + "." + func.name->name.text()).str();
  }

  std::string row(const ast::FuncDecl& func, llvm::StringRef alias, const std::string& moreFields = "") {
    return "\t\t\t{" + quote(func.name->name.text()) + ", " + refer(func, alias) + moreFields + "},\n";
  }

  bool checkSignature(const ast::FuncDecl& func, llvm::StringRef typeName) {
    if (takesOnly(func, typeName)) return true;
    diags_.report(func.name->pos, WrongTestSignature, func.name->name, typeName.lower(), typeName);
    return false;
  }

  void addFunc(const ast::FuncDecl& func, llvm::StringRef alias) {
    llvm::StringRef name = func.name->name.text();
    if (name == "TestMain" && !takesOnly(func, "T")) {
      if (!testMain_.empty()) diags_.report(func.name->pos, SecondTestMain);
      if (checkSignature(func, "M")) testMain_ = refer(func, alias);
    } else if (hasRole(name, "Test")) {
      if (checkSignature(func, "T")) tests_ += row(func, alias);
    } else if (hasRole(name, "Benchmark")) {
      if (checkSignature(func, "B")) benchmarks_ += row(func, alias);
    } else if (hasRole(name, "Fuzz")) {
      if (checkSignature(func, "F")) fuzzTargets_ += row(func, alias);
    } else if (hasRole(name, "Example")) {
      addExample(func, alias);
    }
  }

  // An example without an output comment is compiled and not run.
  void addExample(const ast::FuncDecl& func, llvm::StringRef alias) {
    if (!func.body || !func.typeParams.empty() || !func.funcType->params.empty() || !func.funcType->results.empty())
      return;
    std::string text = commentText(lastCommentGroup(func));
    llvm::StringRef output = llvm::StringRef(text).ltrim();
    bool isUnordered = output.consume_front_insensitive("unordered ");
    if (!output.consume_front_insensitive("output:")) return;
    examples_ += row(func, alias, ", " + quote(output.trim()) + (isUnordered ? ", true" : ", false"));
  }

  Diagnostics& diags_;
  size_t referenceCount_ = 0;
  std::string imports_;
  std::string testMain_;
  std::string tests_;
  std::string benchmarks_;
  std::string fuzzTargets_;
  std::string examples_;
};

}  // namespace

std::string generateTestMain(const Package& internal, const Package* external, TestMainOptions options,
                             Diagnostics& diags) {
  TestMainWriter writer(diags);
  writer.add(internal, "internal");
  if (external) writer.add(*external, "external");
  return writer.finish(internal, options);
}

}  // namespace gort::load
