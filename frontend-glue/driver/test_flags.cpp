#include "driver/test_flags.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include <cmath>

#include "load/files.h"

namespace gort::driver {
namespace {

// Reads a time.Duration such as "1m30s".
llvm::Error parseDuration(llvm::StringRef text, std::chrono::seconds& duration) {
  bool isNegative = text.consume_front("-");
  double total = 0;
  for (auto isNumeral = [](char c) { return llvm::isDigit(c) || c == '.'; }; text != "0";) {
    llvm::StringRef number = text.take_while(isNumeral);
    llvm::StringRef unit = text.drop_front(number.size()).take_until(isNumeral);
    double scale = llvm::StringSwitch<double>(unit)
                       .Case("h", 3600)
                       .Case("m", 60)
                       .Case("s", 1)
                       .Case("ms", 1e-3)
                       .Cases({"us", "µs", "μs"}, 1e-6)
                       .Case("ns", 1e-9)
                       .Default(0);
    double count = 0;
    if (scale == 0 || number.empty() || !llvm::to_float(number, count))
      return usageError("want a duration such as 90s");
    total += count * scale;
    text = text.drop_front(number.size() + unit.size());
    if (text.empty()) break;
  }
  constexpr double kLongest = 1e9;
  duration = std::chrono::seconds(isNegative ? 0 : std::lround(std::ceil(std::min(total, kLongest))));
  return llvm::Error::success();
}

// Defines -NAME and -test.NAME, which the executable gets as the latter once `notice` has seen the value.
void addForwarded(FlagSet& flags, TestFlags& test, llvm::StringRef name, bool isSwitch,
                  FlagSet::Handler notice = nullptr) {
  FlagSet::Handler forward = [&test, name, notice = std::move(notice)](llvm::StringRef value) {
    test.forExecutable.push_back(("-test." + name + "=" + value).str());
    return notice ? notice(value) : llvm::Error::success();
  };
  for (const std::string& spelling : {name.str(), "test." + name.str()})
    isSwitch ? flags.addSwitch(spelling, forward) : flags.addValue(spelling, forward);
}

FlagSet::Handler setIfGiven(bool& variable) {
  return [&variable](llvm::StringRef value) {
    variable |= !value.empty() && value != "false";
    return llvm::Error::success();
  };
}

void addTestFlags(FlagSet& flags, TestFlags& test) {
  test.build.addTo(flags);
  flags.add("c", test.compileOnly);
  flags.add("json", test.json);
  flags.add("leaks", test.leaks);
  flags.add("o", test.output);
  flags.add("sim", test.seeds);
  flags.addValue("vet", [](llvm::StringRef value) {
    return value == "off" || value.empty() ? llvm::Error::success()
                                           : load::failure("-vet is not supported; run 'go vet'");
  });
  flags.addValue("fuzz", [](llvm::StringRef) {
    return load::failure(
        "-fuzz is not supported: gort has no coverage instrumentation; without it, seed inputs run as tests");
  });
  for (llvm::StringRef name : {"benchmem", "short", "fullpath", "artifacts"}) addForwarded(flags, test, name, true);
  for (llvm::StringRef name : {"benchtime", "count", "cpu", "parallel", "run", "skip", "shuffle", "outputdir",
                               "memprofilerate", "blockprofilerate", "mutexprofilefraction", "trace"})
    addForwarded(flags, test, name, false);
  for (llvm::StringRef name : {"cpuprofile", "memprofile", "blockprofile", "mutexprofile"})
    addForwarded(flags, test, name, false, setIfGiven(test.profiles));
  addForwarded(flags, test, "v", true, setIfGiven(test.showsPassing));
  addForwarded(flags, test, "list", false, setIfGiven(test.showsPassing));
  addForwarded(flags, test, "bench", false, setIfGiven(test.benchmarks));
  addForwarded(flags, test, "failfast", true, setIfGiven(test.failFast));
  addForwarded(flags, test, "timeout", false,
               [&test](llvm::StringRef value) { return parseDuration(value, test.timeout); });
}

}  // namespace

llvm::Expected<TestFlags> TestFlags::parse(const load::Environment& environment, Arguments arguments) {
  TestFlags test;
  test.forExecutable = {"-test.paniconexit0", "-test.timeout=10m0s"};
  FlagSet flags;
  addTestFlags(flags, test);
  if (llvm::Error error = flags.parseDefaults(environment.variable("GOFLAGS"))) return error;

  std::vector<std::string> unknown;
  while (!arguments.empty()) {
    Arguments before = arguments;
    llvm::StringRef word = arguments.front();
    if (word == "-args" || word == "--args" || word == "--") {
      llvm::append_range(unknown, arguments.drop_front(word == "--" ? 0 : 1));
      arguments = {};
    } else if (flags.defines(word)) {
      if (llvm::Error error = flags.parseOne(arguments)) return error;
      if (word.ltrim('-').split('=').first == "sim") continue;
    } else if (FlagSet::looksLikeFlag(word) || !unknown.empty()) {
      // A word after an unknown flag may be its value, so it names no package.
      unknown.push_back(arguments.consume_front());
    } else {
      test.patterns.push_back(arguments.consume_front());
      continue;
    }
    llvm::append_range(test.toRepeat, before.drop_back(arguments.size()));
  }

  // Files that a test writes on request belong where gort was started, not in the package's folder.
  if (test.profiles)
    test.forExecutable.insert(test.forExecutable.begin(), "-test.outputdir=" + environment.workingFolder);
  if (test.json) test.forExecutable.emplace_back("-test.v=test2json");
  llvm::append_range(test.forExecutable, unknown);
  test.build.linker.stringValues["testing.testBinary"] = "1";
  return test;
}

}  // namespace gort::driver
