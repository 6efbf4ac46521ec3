#include "load/reader.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include "diag/diagnostics.h"
#include "load/embed.h"
#include "load/files.h"
#include "load/version.h"
#include "parse/parse.h"
#include "source/file_set.h"

namespace gort::load {

GORT_DIAGNOSTIC(BadDebugDirective, Error, "//go:debug takes one key=value");
GORT_DIAGNOSTIC(MisplacedDebugDirective, Error, "//go:debug only valid in package main or test");

struct Reader::Candidate {
  std::string name;
  std::string path;
  bool isOurs = false;
  bool isNamed = false;   // On the command line, which overrides constraints but not a language version.
  bool isForced = false;  // By the overlay.

  bool isTest() const { return name.ends_with("_test.go"); }
};

struct Reader::Selection {
  FolderContents contents;
  Tags tags;
  int goMinor = kGoMinor;
  std::string namedBy;  // The file that gave the package its name.
  bool sawExcludedFile = false;
  bool hasCgoFallback = false;
};

static void addImports(const ast::File& file, bool isPrivileged, Draft& draft) {
  for (const ast::ImportSpec* spec : file.imports)
    draft.imports.push_back({spec->path.str(), spec->literal->pos, isPrivileged});
}

static bool imports(const ast::File& file, llvm::StringRef path) {
  return llvm::any_of(file.imports, [&](const ast::ImportSpec* spec) { return spec->path == path; });
}

static void addDebugSettings(const ast::File& file, bool isAllowed, Package& package, Diagnostics& diags) {
  for (const ast::Directive& directive : file.debugSettings) {
    llvm::StringRef setting = directive.arguments.trim();
    if (!isAllowed)
      diags.report(directive.pos, MisplacedDebugDirective);
    else if (!setting.contains('=') || setting.find_first_of(" \t,") != llvm::StringRef::npos)
      diags.report(directive.pos, BadDebugDirective);
    else
      package.godebug.push_back({setting.split('=').first.str(), setting.split('=').second.str()});
  }
}

llvm::Expected<FolderContents> Reader::read(const Target& target, bool withTests) {
  const OverlayRules& rules = overlay_.rulesFor(target.importPath);
  Selection selection{.tags = tags_};
  selection.tags.insert_range(rules.addedTags);
  for (const std::string& tag : rules.removedTags) selection.tags.erase(tag);
  if (const Module* module = target.location.module)
    selection.goMinor = goMinor(module->goVersion).value_or(kUnstatedGoMinor);

  FolderContents& contents = selection.contents;
  Package& package = contents.internal.package;
  package.importPath = target.importPath;
  package.folder = target.location.folder;
  package.module = target.location.module;
  package.isStandard = !package.module && pathWithin(package.folder, joinPath(environment_.goroot, "src"));
  package.isPrivileged = package.isStandard;
  package.hasExternalBodies = package.isStandard || !rules.dropped.empty();
  contents.external.package = package;
  contents.external.package.importPath += "_test";

  bool sawTestFile = false;
  for (const Candidate& candidate : listCandidates(target, package.isStandard, rules)) {
    sawTestFile |= candidate.isTest();
    if (candidate.isTest() && !withTests) continue;
    if (llvm::Error error = consider(candidate, selection)) return error;
  }
  if (llvm::Error error = checkCgo(selection)) return error;
  package.isCommand = package.name == "main" && !withTests;
  contents.whyEmpty = (selection.sawExcludedFile ? "build constraints exclude all Go files in "
                       : sawTestFile             ? "no non-test Go files in "
                                                 : "no Go files in ") +
                      package.folder;
  return std::move(contents);
}

std::vector<Reader::Candidate> Reader::listCandidates(const Target& target, bool isStandard,
                                                      const OverlayRules& rules) const {
  const std::string& folder = target.location.folder;
  std::vector<Candidate> candidates;
  for (const std::string& name : target.fileNames)
    candidates.push_back({name, joinPath(folder, name), /*isOurs=*/false, /*isNamed=*/true});
  if (!candidates.empty()) return candidates;

  auto addFolder = [&](const std::string& real, bool isOurs) {
    for (const auto& [name, kind] : listFolder(real)) {
      bool isSource = name.ends_with(".go") || (name.ends_with(".s") && !isStandard);
      if (!isSource || name[0] == '.' || name[0] == '_' || kind == FileKind::Folder) continue;
      std::string path = joinPath(real, name);
      if ((kind != FileKind::Regular && !isFile(path)) || (!isOurs && rules.drops(name))) continue;
      if (isOurs) llvm::erase_if(candidates, [&name = name](const Candidate& other) { return other.name == name; });
      candidates.push_back({name, path, isOurs, /*isNamed=*/false, rules.forces(name)});
    }
  };
  addFolder(folder, false);
  addFolder(overlay_.folderFor(target.importPath), true);
  return candidates;
}

llvm::Error Reader::consider(const Candidate& candidate, Selection& selection) {
  bool isAssembly = candidate.name.ends_with(".s");
  bool isChosen = candidate.isNamed || candidate.isForced;
  auto exclude = [&] {
    selection.sawExcludedFile |= !isAssembly;
    return llvm::Error::success();
  };
  if (!isChosen && !fileNameMatches(candidate.name, selection.tags)) return exclude();
  llvm::Expected<std::string> text = readFile(candidate.path);
  if (!text) return text.takeError();
  if (llvm::hasUTF16ByteOrderMark({text->data(), text->size()}))
    return failure(candidate.path + ":1:1: the file is encoded in UTF-16; save it as UTF-8");
  llvm::Expected<ConstraintValue> constraint = evaluateFileConstraints(*text, selection.tags);
  if (!constraint) return failure(candidate.path + ": " + llvm::toString(constraint.takeError()));
  if (!isChosen && !constraint->satisfied) return exclude();

  if (isAssembly) {
    // A file without code only permits functions without bodies, for //go:linkname.
    if (llvm::StringRef(*text).contains("(SB)"))
      return failure(candidate.path + ": Go assembly is not supported; the package needs a Go version of these " +
                     "functions, such as one behind the purego or noasm build tag");
    selection.contents.internal.package.hasExternalBodies = true;
    return llvm::Error::success();
  }
  if (!selection.contents.internal.package.isStandard)
    selection.hasCgoFallback |= llvm::StringRef(*text).split("\npackage ").first.contains("!cgo");
  // A constraint sets a file's language version, but not below 1.21, where that rule began.
  int goMinor = constraint->leastGoMinor >= 0 ? std::max(constraint->leastGoMinor, 21)
                : candidate.isOurs            ? kGoMinor
                                              : selection.goMinor;
  llvm::Expected<SourceFile&> source = keep(candidate.path, std::move(*text));
  if (!source) return source.takeError();
  return addGoFile(candidate, *source, goMinor, selection);
}

llvm::Error Reader::addGoFile(const Candidate& candidate, SourceFile& source, int goMinor, Selection& selection) {
  Diagnostics unreported(files_);
  std::unique_ptr<ast::File> file = parseFile(source, unreported, {.mode = ParseMode::Header});
  bool embeds = !file->hasSyntaxErrors && imports(*file, "embed");
  if (file->hasSyntaxErrors || embeds) file = parseFile(source, diags_);

  FolderContents& contents = selection.contents;
  Package& internal = contents.internal.package;
  if (file->hasSyntaxErrors) {
    internal.files.push_back({&source, goMinor, candidate.isTest()});
    return llvm::Error::success();
  }
  if (imports(*file, "C")) {
    internal.skippedCgoFiles.push_back(candidate.path);
    return llvm::Error::success();
  }
  llvm::StringRef name = file->packageName->name.text();
  if (name == "documentation") return llvm::Error::success();
  bool isExternal = candidate.isTest() && name != internal.name && name.consume_back("_test");
  if (internal.name.empty()) {
    internal.name = name;
    selection.namedBy = candidate.name;
  } else if (internal.name != name) {
    return failure("found packages " + internal.name + " (" + selection.namedBy + ") and " + name + " (" +
                   candidate.name + ") in " + internal.folder);
  }

  Draft& draft = isExternal ? contents.external : contents.internal;
  draft.package.name = file->packageName->name.str();
  draft.package.files.push_back({&source, goMinor, candidate.isTest()});
  draft.package.hasExternalBodies |= candidate.isOurs;
  draft.package.isPrivileged |= candidate.isOurs;
  addImports(*file, candidate.isOurs, draft);
  addDebugSettings(*file, name == "main" || candidate.isTest(), draft.package, diags_);
  if (embeds) resolveEmbeds(*file, draft.package, diags_);
  return llvm::Error::success();
}

// Leaving out a cgo file could change what a program does, so it takes a sign that the package is meant to work so.
llvm::Error Reader::checkCgo(const Selection& selection) const {
  const Package& package = selection.contents.internal.package;
  if (package.skippedCgoFiles.empty() || package.isStandard) return llvm::Error::success();
  std::string message = package.skippedCgoFiles.front() + ": import \"C\" needs cgo, which is not supported";
  if (package.files.empty()) return failure(message);
  if (selection.hasCgoFallback || environment_.variable("CGO_ENABLED") == "0") return llvm::Error::success();
  return failure(message + "; set CGO_ENABLED=0 to build the package without this file");
}

llvm::Error Reader::addGenerated(Draft& draft, std::string name, std::string text) {
  llvm::Expected<SourceFile&> source = keep(std::move(name), std::move(text));
  if (!source) return source.takeError();
  draft.package.files.push_back({&*source, kGoMinor, /*isTest=*/false});
  addImports(*parseFile(*source, diags_, {.mode = ParseMode::Header}), /*isPrivileged=*/true, draft);
  return llvm::Error::success();
}

llvm::Expected<SourceFile&> Reader::keep(std::string path, std::string text) {
  SourceFile* source = files_.add(std::move(path), texts_.emplace_back(std::move(text)));
  if (!source) return failure("too much source code; the limit for one build is 4 GB");
  return *source;
}

}  // namespace gort::load
