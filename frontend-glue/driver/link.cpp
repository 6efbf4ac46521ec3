#include "driver/link.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/raw_ostream.h>

#include "config.h"
#include "driver/installation.h"
#include "driver/output.h"
#include "driver/process.h"
#include "load/files.h"

namespace gort::driver {

static std::string libc(llvm::StringRef name) { return load::joinPath(config::kLibcFolder, name); }
static std::string libgcc(llvm::StringRef name) { return load::joinPath(config::kLibgccFolder, name); }

llvm::Error linkExecutable(Session& session, llvm::ArrayRef<std::string> objects, const std::string& output) {
  if (llvm::Error error = prepareBinaryOutput(output)) return error;
  Command command;
  std::vector<std::string>& arguments = command.arguments;
  arguments = {config::kLinker,
               "-static",
               "-O0",
               "--gc-sections",
               "--eh-frame-hdr",
               "--build-id=none",
               "--no-demangle",
               "-zkeep-text-section-prefix",
               "-o",
               load::absolutePath(session.environment.workingFolder, withoutLinks(output))};
  if (session.flags.linker.stripSymbols) arguments.emplace_back("--strip-all");
  if (session.flags.linker.stripDebugInfo || !session.flags.debugInfo) arguments.emplace_back("--strip-debug");
  arguments.insert(arguments.end(), {libc("crt1.o"), libc("crti.o"), libgcc("crtbeginT.o")});
  llvm::append_range(arguments, objects);
  arguments.insert(arguments.end(), {installedFile("lib/libgort_support.a"), installedFile("lib/libgort.a"),
                                     config::kBoostContext, libc("libm.a"), libc("libc.a"), libgcc("libgcc.a"),
                                     libgcc("libgcc_eh.a"), libgcc("crtend.o"), libc("crtn.o")});
  auto forward = [&](llvm::StringRef text) { *session.messages << text; };
  command.onOutput = forward;

  session.progress.step(shellWords(arguments));
  llvm::Expected<ExitStatus> status = run(command);
  if (!status) return status.takeError();
  session.progress.step("linked");
  return status->succeeded() ? llvm::Error::success() : load::failure("linking failed: " + status->str());
}

}  // namespace gort::driver
