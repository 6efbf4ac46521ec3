#include "load/overlay.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "load/files.h"

namespace gort::load {

bool OverlayRules::drops(const std::string& fileName) const {
  return llvm::any_of(dropped, [&](const std::string& glob) { return matchesGlob(glob, fileName); });
}

bool OverlayRules::forces(const std::string& fileName) const { return llvm::is_contained(forced, fileName); }

llvm::Expected<Overlay> Overlay::read(const std::string& root) {
  Overlay overlay;
  overlay.root_ = root;
  overlay.rules_["runtime"].dropped = {"*"};
  std::string path = joinPath(root, "manifest.txt");
  llvm::Expected<std::string> text = readFile(path);
  if (!text) return failure("gort's own files are missing: " + llvm::toString(text.takeError()));
  int number = 0;
  for (llvm::StringRef line : llvm::split(*text, '\n')) {
    ++number;
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(line.split('#').first, words);
    if (words.empty()) continue;
    OverlayRules& rules = overlay.rules_[words[0]];
    auto* list = llvm::StringSwitch<std::vector<std::string>*>(words.size() > 2 ? words[1] : "")
                     .Case("drop", &rules.dropped)
                     .Case("force", &rules.forced)
                     .Case("tag", &rules.addedTags)
                     .Case("untag", &rules.removedTags)
                     .Default(nullptr);
    if (!list) return failure(path + ":" + llvm::Twine(number) + ": usage: IMPORTPATH drop|force|tag|untag WORD...");
    for (llvm::StringRef word : llvm::drop_begin(words, 2)) list->push_back(word.str());
  }
  return overlay;
}

const OverlayRules& Overlay::rulesFor(llvm::StringRef importPath) const {
  static const OverlayRules kNone;
  auto found = rules_.find(importPath);
  return found == rules_.end() ? kNone : found->second;
}

std::string Overlay::folderFor(llvm::StringRef importPath) const { return (root_ + "/src/" + importPath).str(); }

}  // namespace gort::load
