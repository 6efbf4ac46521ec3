#include "load/version.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gort::load {

static bool isNumber(llvm::StringRef text) { return !text.empty() && llvm::all_of(text, llvm::isDigit); }

std::optional<int> goMinor(llvm::StringRef version) {
  if (version == "1") return 0;
  unsigned short minor = 0;
  if (!version.consume_front("1.") || version.consumeInteger(10, minor)) return std::nullopt;
  if (version.empty()) return minor;
  if (version.consume_front(".")) return isNumber(version) ? std::optional<int>(minor) : std::nullopt;
  if (llvm::isLower(version.front()) && isNumber(version.drop_while(llvm::isLower))) return minor;
  return std::nullopt;
}

int goPatch(llvm::StringRef version) {
  unsigned short patch = 0;
  return version.split('.').second.split('.').second.consumeInteger(10, patch) ? 0 : patch;
}

// Numbers compare by value, whatever their size, and come before words.
static int compareIdentifiers(llvm::StringRef a, llvm::StringRef b) {
  if (isNumber(a) != isNumber(b)) return isNumber(a) ? -1 : 1;
  if (isNumber(a) && a.size() != b.size()) return a.size() < b.size() ? -1 : 1;
  return a.compare(b);
}

static int compareDotted(llvm::StringRef a, llvm::StringRef b) {
  for (; !a.empty() && !b.empty(); a = a.split('.').second, b = b.split('.').second)
    if (int order = compareIdentifiers(a.split('.').first, b.split('.').first)) return order;
  return int{!a.empty()} - int{!b.empty()};
}

int compareModuleVersions(llvm::StringRef a, llvm::StringRef b) {
  auto [releaseA, previewA] = a.substr(1).split('+').first.split('-');
  auto [releaseB, previewB] = b.substr(1).split('+').first.split('-');
  if (int order = compareDotted(releaseA, releaseB)) return order;
  if (previewA.empty() || previewB.empty()) return int{previewA.empty()} - int{previewB.empty()};
  return compareDotted(previewA, previewB);
}

}  // namespace gort::load
