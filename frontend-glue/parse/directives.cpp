// //go: and //gort: comments: which declaration each belongs to, and whether it may stand there.
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "parse/parser.h"
#include "source/unicode.h"

namespace gort::ast {
namespace {

constexpr llvm::StringRef kBlanks = " \t\r";

std::pair<llvm::StringRef, llvm::StringRef> splitWord(llvm::StringRef text) {
  size_t end = text.find_first_of(kBlanks);
  return {text.take_front(end), text.substr(end).trim(kBlanks)};
}

bool startsLine(const SourceFile& source, Pos pos) {
  llvm::StringRef before = source.text().take_front(source.offset(pos)).rtrim(kBlanks);
  return before.empty() || before.ends_with("\n") || before == kByteOrderMark;
}

}  // namespace

void Parser::comment(Pos at, llvm::StringRef text) {
  if (options_.keepComments) file_.comments.push_back({at, text});
  if (!text.starts_with("//go:") && !text.starts_with("//gort:")) return;

  auto [name, arguments] = splitWord(text.drop_front(2));
  Directive directive{at + 2, name, arguments};
  if (!startsLine(*file_.source, at))
    error(directive.pos, "misplaced compiler directive");
  else if (name == "go:linkname")
    addLinkname(directive);
  else if (name == "go:embed" && arguments.empty())
    error(directive.pos, "usage: //go:embed pattern...");
  else
    directives_.push_back(directive);
}

void Parser::addLinkname(const Directive& directive) {
  if (inSkippedBody_) return;  // it was added when the body was skipped
  auto [local, rest] = splitWord(directive.arguments);
  auto [target, extra] = splitWord(rest);
  if (local.empty() || !extra.empty()) return error(directive.pos, "usage: //go:linkname localname [linkname]");
  file_.linknames.push_back({directive.pos, Name::get(local), target});
}

Directives Parser::takeDirectives(DirectiveSite site) {
  for (const Directive& directive : directives_) {
    // Other directives are for other tools, and may stand anywhere.
    DirectiveSite wanted =
        llvm::StringSwitch<DirectiveSite>(directive.name)
            .Case("go:build", DirectiveSite::File)
            .Case("go:embed", DirectiveSite::Var)
            .Cases({"go:noescape", "go:norace", "go:nosplit", "go:noinline", "go:nocheckptr", "go:nointerface",
                    "go:systemstack", "go:nowritebarrier", "go:nowritebarrierrec", "go:yeswritebarrierrec",
                    "go:cgo_unsafe_args", "go:uintptrkeepalive", "go:uintptrescapes", "go:registerparams"},
                   DirectiveSite::Func)
            .Default(site);
    if (wanted != site)
      error(directive.pos,
            wanted == DirectiveSite::Var ? "misplaced go:embed directive" : "misplaced compiler directive");
  }
  Directives taken{keep<Directive>(directives_)};
  directives_.clear();
  return taken;
}

bool Parser::imports(llvm::StringRef path) const {
  return llvm::any_of(file_.imports, [&](const ImportSpec* spec) { return spec->path == path; });
}

void Parser::checkEmbed(ValueSpec* spec) {
  const Directive* embed = spec->directives.find("go:embed");
  if (!embed) return;
  if (!imports("embed"))
    error(embed->pos, "go:embed only allowed in Go files that import \"embed\"");
  else if (spec->names.size() > 1)
    error(embed->pos, "go:embed cannot apply to multiple vars");
  else if (!spec->values.empty())
    error(embed->pos, "go:embed cannot apply to var with initializer");
  else if (inFunction_)
    error(embed->pos, "go:embed cannot apply to var inside func");
  else
    file_.embeds.push_back(spec);
}

void Parser::checkLinknames() {
  if (file_.linknames.empty() || imports("unsafe")) return;
  for (const Linkname& linkname : file_.linknames)
    error(linkname.pos, "//go:linkname only allowed in Go files that import \"unsafe\"");
}

}  // namespace gort::ast
