#include "driver/build_flags.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Threading.h>
#include <sys/resource.h>

#include "load/files.h"

namespace gort::driver {
namespace {

llvm::Error ignore(llvm::StringRef) { return llvm::Error::success(); }

// Accepts the values that ask for what gort does anyway.
FlagSet::Handler acceptOnly(std::vector<llvm::StringRef> accepted, std::string refusal) {
  return [accepted = std::move(accepted), refusal = std::move(refusal)](llvm::StringRef value) {
    return llvm::is_contained(accepted, value) ? llvm::Error::success() : load::failure(refusal);
  };
}

// Reads "[pattern=]flags".
llvm::Error parseToolFlags(llvm::StringRef value, const FlagSet& flags, std::string& pattern) {
  if (value = value.trim(); !value.empty() && !value.starts_with("-")) {
    if (!value.contains('=')) return usageError("missing =<value> in <pattern>=<value>");
    pattern = value.split('=').first;
    value = value.split('=').second;
  }
  llvm::Expected<std::vector<std::string>> words = splitQuoted(value);
  if (!words) return words.takeError();
  for (Arguments rest = *words; !rest.empty();) {
    if (!flags.defines(rest.front())) return usageError(rest.front() + " is not supported; see 'gort help build'");
    if (llvm::Error error = flags.parseOne(rest)) return error;
  }
  return llvm::Error::success();
}

llvm::Error parseCompilerFlags(llvm::StringRef value, CompilerFlags& compiler) {
  FlagSet flags;
  for (auto [name, variable] : {std::pair{"e", &compiler.allErrors},
                                {"N", &compiler.noOptimization},
                                {"l", &compiler.noInlining},
                                {"m", &compiler.explainEscapes}})
    flags.addSwitch(name, [variable = variable](llvm::StringRef level) {
      *variable = level != "0" && level != "false";
      return llvm::Error::success();
    });
  return parseToolFlags(value, flags, compiler.pattern);
}

llvm::Error parseLinkerFlags(llvm::StringRef value, LinkerFlags& linker) {
  linker = {};
  FlagSet flags;
  flags.add("s", linker.stripSymbols);
  flags.add("w", linker.stripDebugInfo);
  flags.addValue("X", [&](llvm::StringRef definition) -> llvm::Error {
    auto [symbol, text] = definition.split('=');
    if (!definition.contains('=') || !symbol.contains('.')) return usageError("want importpath.name=value");
    linker.stringValues[symbol.str()] = text;
    return llvm::Error::success();
  });
  flags.addValue("buildid", ignore);
  flags.addSwitch("checklinkname", ignore);
  flags.addValue("extldflags", acceptOnly({"", "-static", "\"-static\"", "'-static'"},
                                          "-extldflags is not supported, except for -static"));
  std::string pattern;
  return parseToolFlags(value, flags, pattern);
}

void addRefusals(FlagSet& flags) {
  for (auto [name, lack] : {std::pair{"race", "race detector"},
                            {"msan", "memory sanitizer"},
                            {"asan", "address sanitizer"},
                            {"cover", "coverage instrumentation"},
                            {"coverprofile", "coverage instrumentation"},
                            {"covermode", "coverage instrumentation"},
                            {"coverpkg", "coverage instrumentation"},
                            {"linkshared", "shared Go libraries"}})
    flags.addSwitch(name, acceptOnly({"false"}, std::string("-") + name + " is not supported: gort has no " + lack));
  flags.addValue("buildmode",
                 acceptOnly({"default", "exe"}, "-buildmode is not supported: gort links only static executables"));
  flags.addValue("pgo", acceptOnly({"auto", "off"}, "-pgo is not supported: gort reads no profiles"));
}

}  // namespace

// Under a limit on address space, the stacks and heaps of many threads would not fit.
unsigned BuildFlags::jobCount() const {
  if (jobs != 0) return jobs;
  rlimit addressSpace{};
  getrlimit(RLIMIT_AS, &addressSpace);
  return std::clamp<rlim_t>(addressSpace.rlim_cur >> 30, 1, llvm::hardware_concurrency().compute_thread_count());
}

void BuildFlags::addTo(FlagSet& flags) {
  flags.add("a", rebuildAll);
  flags.add("g", debugInfo);
  flags.add("mod", mod);
  flags.add("p", jobs);
  flags.add("trimpath", trimPaths);
  flags.add("v", listPackages);
  flags.add("x", traceSteps);
  flags.addValue("gcflags",
                 [this](llvm::StringRef value) { return parseCompilerFlags(value, compiler.emplace_back()); });
  flags.addValue("ldflags", [this](llvm::StringRef value) { return parseLinkerFlags(value, linker); });
  flags.addValue("tags", [this](llvm::StringRef value) {
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(value, words, ", ");
    tags.assign(words.begin(), words.end());
    return llvm::Error::success();
  });
  flags.addSwitch("buildvcs", ignore);
  flags.addSwitch("modcacherw", ignore);
  addRefusals(flags);
}

}  // namespace gort::driver
