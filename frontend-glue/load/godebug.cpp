#include "load/godebug.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

#include "load/files.h"
#include "load/version.h"

namespace gort::load {
namespace {

struct KnownSetting {
  int changedIn = 0;
  std::string oldValue;
};

// The table is read from GOROOT because patch releases add to it. It holds a struct literal on each line.
llvm::Expected<std::map<std::string, KnownSetting>> readKnownSettings(const Environment& environment) {
  llvm::Expected<std::string> text = readFile(environment.goroot + "/src/internal/godebugs/table.go");
  if (!text) return text.takeError();
  std::map<std::string, KnownSetting> known;
  for (llvm::StringRef line : llvm::split(*text, '\n')) {
    if (!line.ltrim().starts_with("{Name: ")) continue;
    auto field = [&](llvm::StringRef label) {
      return line.split(label).second.take_until([](char c) { return c == ',' || c == '}'; }).trim('"');
    };
    KnownSetting& setting = known[field("Name: ").str()];
    if (llvm::to_integer(field("Changed: "), setting.changedIn)) setting.oldValue = field("Old: ");
  }
  return known;
}

}  // namespace

llvm::Expected<std::string> defaultGodebug(const Package& command, const Workspace& workspace,
                                           const Environment& environment) {
  auto known = readKnownSettings(environment);
  if (!known) return known.takeError();
  int minor = workspace.goMinor();
  std::map<std::string, std::string> settings;
  for (const Setting& setting : llvm::concat<const Setting>(workspace.godebug(), command.godebug)) {
    if (setting.key == "default") {
      std::optional<int> named = setting.value.starts_with("go") ? goMinor(setting.value.substr(2)) : std::nullopt;
      if (!named || *named > kGoMinor)
        return failure("godebug default=" + setting.value + ": want go1.N, up to go1." + llvm::Twine(kGoMinor));
      minor = *named;
    } else if (known->contains(setting.key)) {
      settings[setting.key] = setting.value;
    } else {
      return failure("unknown godebug setting \"" + setting.key + "\"");
    }
  }
  // No setting restores the behaviour of a release before 1.20.
  minor = std::max(minor, 20);
  for (const auto& [name, setting] : *known)
    if (minor < setting.changedIn) settings.try_emplace(name, setting.oldValue);
  return llvm::join(llvm::map_range(settings, [](const auto& entry) { return entry.first + "=" + entry.second; }), ",");
}

}  // namespace gort::load
