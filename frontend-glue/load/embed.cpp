#include "load/embed.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

#include "diag/diagnostics.h"
#include "load/files.h"
#include "load/words.h"
#include "parse/ast.h"

namespace gort::load {
namespace {

GORT_DIAGNOSTIC(BadEmbedQuoting, Error, "invalid quoted string in //go:embed");
GORT_DIAGNOSTIC(BadEmbedPattern, Error, "pattern {0}: {1}", std::string, std::string);
GORT_DIAGNOSTIC(UnreadableEmbed, Error, "cannot embed {0}", std::string);

// Names that a module's zip file cannot hold. A program that embedded them would not build once published.
bool isUnpublishable(llvm::StringRef name) {
  return llvm::is_contained({".git", ".hg", ".svn", ".bzr"}, name) || name.ends_with(".") ||
         name.find_first_of("\"'`*?<>|:;\\") != llvm::StringRef::npos;
}

class PatternResolver {
 public:
  PatternResolver(llvm::StringRef root, std::set<std::string>& names) : root_(root), names_(names) {}

  llvm::Error resolve(llvm::StringRef pattern) {
    includeHidden_ = pattern.consume_front("all:");
    llvm::SmallVector<llvm::StringRef> elements;
    pattern.split(elements, '/');
    if (llvm::any_of(elements, [](llvm::StringRef glob) { return glob.empty() || glob == "." || glob == ".."; }))
      return failure("invalid pattern syntax");
    if (llvm::Error error = match("", elements)) return error;
    return fileCount_ == 0 ? failure("no matching files found") : llvm::Error::success();
  }

 private:
  bool isModuleRoot(const std::string& name) const { return isFile(joinPath(joinPath(root_, name), "go.mod")); }

  // `objection` is what is wrong with the folders on the way, which matters only if something below them matches.
  llvm::Error match(const std::string& folder, llvm::ArrayRef<llvm::StringRef> globs,
                    const std::string& objection = "") {
    for (const FolderEntry& entry : listFolder(joinPath(root_, folder))) {
      if (!matchesGlob(globs.front().str(), entry.name)) continue;
      std::string name = joinPath(folder, entry.name);
      std::string fault = objection;
      if (isUnpublishable(entry.name)) fault = "invalid name " + entry.name;
      if (entry.kind == FileKind::Folder && isModuleRoot(name)) fault = "in different module";
      if (globs.size() > 1 && entry.kind != FileKind::Folder) fault = "in non-directory " + name;
      if (llvm::Error error = globs.size() > 1 ? match(name, globs.drop_front(), fault) : take(name, entry.kind, fault))
        return error;
    }
    return llvm::Error::success();
  }

  llvm::Error take(const std::string& name, FileKind kind, const std::string& fault) {
    if (!fault.empty())
      return failure("cannot embed " + llvm::Twine(kind == FileKind::Folder ? "directory " : "file ") + name + ": " +
                     fault);
    if (kind == FileKind::Regular) {
      names_.insert(name);
      ++fileCount_;
      return llvm::Error::success();
    }
    if (kind != FileKind::Folder) return failure("cannot embed irregular file " + name);
    size_t before = fileCount_;
    if (llvm::Error error = takeTree(name)) return error;
    if (fileCount_ == before) return failure("cannot embed directory " + name + ": contains no embeddable files");
    return llvm::Error::success();
  }

  llvm::Error takeTree(const std::string& folder) {
    for (const FolderEntry& entry : listFolder(joinPath(root_, folder))) {
      std::string name = joinPath(folder, entry.name);
      bool isRefused = isUnpublishable(entry.name);
      if ((entry.name[0] == '.' || entry.name[0] == '_') && (!includeHidden_ || isRefused)) continue;
      if (entry.kind == FileKind::Regular) {
        if (llvm::Error error = take(name, entry.kind, isRefused ? "invalid name " + entry.name : "")) return error;
      } else if (entry.kind == FileKind::Folder && !isRefused && !isModuleRoot(name)) {
        if (llvm::Error error = takeTree(name)) return error;
      }
    }
    return llvm::Error::success();
  }

  llvm::StringRef root_;
  std::set<std::string>& names_;
  bool includeHidden_ = false;
  size_t fileCount_ = 0;
};

void resolveDirective(const ast::Directive& directive, llvm::StringRef folder, std::set<std::string>& names,
                      Diagnostics& diags) {
  for (llvm::StringRef rest = directive.arguments.trim(); !rest.empty(); rest = rest.ltrim()) {
    std::optional<std::string> pattern;
    if (startsQuoted(rest)) {
      pattern = takeQuoted(rest);
    } else {
      pattern = rest.take_until(llvm::isSpace).str();
      rest = rest.drop_front(pattern->size());
    }
    if (!pattern) {
      diags.report(directive.pos, BadEmbedQuoting);
      return;
    }
    if (llvm::Error error = PatternResolver(folder, names).resolve(*pattern))
      diags.report(directive.pos, BadEmbedPattern, *pattern, llvm::toString(std::move(error)));
  }
}

}  // namespace

void resolveEmbeds(const ast::File& file, Package& package, Diagnostics& diags) {
  for (const ast::ValueSpec* spec : file.embeds) {
    std::set<std::string> names;
    for (const ast::Directive& directive : spec->directives)
      if (directive.name == "go:embed") resolveDirective(directive, package.folder, names, diags);
    Embed& embed = package.embeds.emplace_back(Embed{.variable = spec->names.front()->name.str()});
    for (const std::string& name : names) {
      if (llvm::Expected<std::string> contents = readFile(joinPath(package.folder, name)))
        embed.files.push_back({name, std::move(*contents)});
      else
        diags.report(spec->pos, UnreadableEmbed, llvm::toString(contents.takeError()));
    }
  }
}

}  // namespace gort::load
