#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/thread.h>

#include "driver/commands.h"
#include "driver/installation.h"
#include "driver/process.h"
#include "driver/session.h"
#include "load/files.h"

namespace gort::driver {
namespace {

bool asksForHelp(const std::string& argument) { return llvm::is_contained({"-h", "-help", "--help"}, argument); }

// As with go, -C comes before the command or first among its flags.
llvm::Error changeFolder(std::vector<std::string>& words) {
  size_t at = !words.empty() && FlagSet::looksLikeFlag(words[0]) ? 0 : 1;
  std::string folder;
  FlagSet flags;
  flags.add("C", folder);
  if (at >= words.size() || !flags.defines(words[at])) return llvm::Error::success();
  Arguments rest = Arguments(words).drop_front(at);
  if (llvm::Error error = flags.parseOne(rest)) return error;
  words.erase(words.begin() + static_cast<ptrdiff_t>(at), words.end() - static_cast<ptrdiff_t>(rest.size()));
  if (std::error_code error = llvm::sys::fs::set_current_path(folder))
    return load::failure("chdir " + folder + ": " + error.message());
  return llvm::Error::success();
}

llvm::Error dispatch(std::vector<std::string> words) {
  if (llvm::Error error = changeFolder(words)) return error;
  if (words.empty()) {
    printOverview(llvm::errs());
    return usageError("no command given");
  }
  const std::string& verb = words[0];
  Arguments arguments = Arguments(words).drop_front();
  if (verb == "help" || asksForHelp(verb)) return helpCommand(arguments);
  auto* command = llvm::StringSwitch<decltype(&buildCommand)>(verb)
                      .Case("build", buildCommand)
                      .Case("install", installCommand)
                      .Case("run", runCommand)
                      .Case("test", testCommand)
                      .Case("env", envCommand)
                      .Case("clean", cleanCommand)
                      .Cases({"version", "--version"}, versionCommand)
                      .Default(nullptr);
  if (llvm::is_contained({"doc", "fix", "fmt", "generate", "get", "list", "mod", "tool", "vet", "work"}, verb))
    return usageError("gort only builds and tests; run 'go " + verb + "' instead");
  if (!command) return usageError(verb + ": unknown command; run 'gort help'");
  if (!arguments.empty() && asksForHelp(arguments[0])) return helpCommand(verb);
  llvm::Expected<load::Environment> environment = load::Environment::detect(findInstallation());
  if (!environment) return environment.takeError();
  return command(*environment, arguments);
}

}  // namespace
}  // namespace gort::driver

int main(int argc, char** argv) {
  llvm::setBugReportMsg(
      "gort has crashed, which is a fault in gort. Please report it with the source that it was given.\n");
  llvm::EnablePrettyStackTrace();
  llvm::sys::PrintStackTraceOnErrorSignal(argv[0]);
  llvm::install_out_of_memory_new_handler();
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) {
    llvm::errs() << "gort: out of memory\n";
    llvm::sys::RunInterruptHandlers();
    _Exit(1);
  });
  // The frontend recurses along syntax trees, and a long chain of + or of else-if is a deep one.
  constexpr std::optional<unsigned> kStackBytes = 1U << 30;
  llvm::thread(kStackBytes, [&] {
    using namespace gort::driver;
    exitNow(report(dispatch({argv + 1, argv + argc}), llvm::errs()));
  }).join();
}
