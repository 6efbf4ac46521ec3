// gort build, install and run.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include "driver/commands.h"
#include "driver/output.h"
#include "driver/pipeline.h"
#include "driver/process.h"
#include "load/files.h"

namespace gort::driver {
namespace {

using Packages = llvm::ArrayRef<const load::Package*>;

struct EmitMode {
  llvm::StringRef name;
  Emission emission;
  llvm::StringRef extension;
};

constexpr EmitMode kEmitModes[] = {
    {"files", Emission::None, ""},
    {"check", Emission::None, ""},
    {"llvm", Emission::LoweredIR, ".ll"},
    {"llvm-opt", Emission::OptimizedIR, ".ll"},
    {"llvm-final", Emission::FinalIR, ".ll"},
    {"asm", Emission::Assembly, ".s"},
    {"obj", Emission::Object, ".o"},
};

std::string outputName(const load::Package& package) {
  if (package.importPath != load::kCommandLinePackage) return programName(package.importPath);
  return llvm::sys::path::stem(package.files.front().source->path()).str();
}

bool namesFolder(const std::string& output) { return output.ends_with("/") || load::isFolder(output); }

std::string listFiles(Packages packages) {
  std::string text;
  for (const load::Package* package : load::inInitializationOrder(packages)) {
    text += "package " + package->importPath + "\n";
    for (const load::GoFile& file : package->files)
      text += "  " + file.source->path().str() + " go1." + std::to_string(file.goMinor) + "\n";
    for (const load::Embed& embed : package->embeds)
      for (const load::EmbeddedFile& file : embed.files) text += "  embed " + embed.variable + " " + file.name + "\n";
  }
  return text;
}

llvm::Error emit(Session& session, Packages packages, const EmitMode& mode, std::string output) {
  if (mode.name == "files") return writeFile(output.empty() ? "-" : output, {listFiles(packages)});
  if (mode.name == "check") return Pipeline(session).check(packages);
  if (packages.size() != 1) return load::failure("-emit=" + mode.name + " takes one package");
  if (output.empty() || namesFolder(output))
    output = load::joinPath(output, outputName(*packages[0]) + mode.extension.str());
  if (output.ends_with(".go")) return load::failure("build output \"" + output + "\" is the name of a source file");
  llvm::Expected<std::string> text = Pipeline(session).emit(*packages[0], mode.emission);
  if (!text) return text.takeError();
  return writeFile(output, {*text});
}

llvm::Error build(Session& session, Packages packages, const std::string& output) {
  bool intoFolder = namesFolder(output);
  if (!output.empty() && !intoFolder && output != "/dev/null" && packages.size() > 1)
    return load::failure("cannot write multiple packages to non-directory " + output);
  std::vector<Pipeline::Request> requests;
  for (const load::Package* package : packages) {
    if (intoFolder && !package->isCommand) {
      requests.push_back({package, ""});
      continue;
    }
    bool takesDefaultName = intoFolder || (output.empty() && packages.size() == 1 && package->isCommand);
    requests.push_back({package, takesDefaultName ? load::joinPath(output, outputName(*package)) : output});
  }
  if (!output.empty() &&
      llvm::all_of(requests, [](const Pipeline::Request& request) { return request.output.empty(); }))
    return load::failure("no main packages to build");
  return Pipeline(session).build(requests);
}

}  // namespace

std::string programName(llvm::StringRef importPath) {
  auto [parent, last] = importPath.rsplit('/');
  llvm::StringRef digits = last;
  unsigned major = 0;
  bool isMajorVersion =
      digits.consume_front("v") && !digits.starts_with("0") && llvm::to_integer(digits, major, 10) && major >= 2;
  return llvm::sys::path::filename(isMajorVersion ? parent : importPath).str();
}

llvm::Error buildCommand(const load::Environment& environment, Arguments arguments) {
  BuildFlags buildFlags;
  std::string output;
  const EmitMode* mode = nullptr;
  FlagSet flags;
  buildFlags.addTo(flags);
  flags.add("o", output);
  flags.addValue("emit", [&](llvm::StringRef name) -> llvm::Error {
    mode = llvm::find_if(kEmitModes, [&](const EmitMode& known) { return known.name == name; });
    if (mode != std::end(kEmitModes)) return llvm::Error::success();
    return usageError("want one of " +
                      llvm::join(llvm::map_range(kEmitModes, [](const EmitMode& known) { return known.name; }), ", "));
  });
  if (llvm::Error error = flags.parseDefaults(environment.variable("GOFLAGS"))) return error;
  if (llvm::Error error = flags.parseLeading(arguments)) return error;

  llvm::Expected<Session&> session = Session::open(environment, buildFlags);
  if (!session) return session.takeError();
  llvm::Expected<std::vector<const load::Package*>> packages = session->load(arguments);
  if (!packages) return packages.takeError();
  if (packages->empty())
    llvm::errs() << "gort: warning: \"" << llvm::join(arguments, " ") << "\" matched no packages\n";
  return mode ? emit(*session, *packages, *mode, output) : build(*session, *packages, output);
}

llvm::Error installCommand(const load::Environment& environment, Arguments arguments) {
  std::string folder = environment.variable("GOBIN");
  if (folder.empty()) folder = load::joinPath(llvm::StringRef(environment.gopath).split(':').first, "bin");
  std::vector<std::string> words = {"-o", folder + "/"};
  llvm::append_range(words, arguments);
  return buildCommand(environment, words);
}

llvm::Error runCommand(const load::Environment& environment, Arguments arguments) {
  BuildFlags buildFlags;
  FlagSet flags;
  buildFlags.addTo(flags);
  if (llvm::Error error = flags.parseDefaults(environment.variable("GOFLAGS"))) return error;
  if (llvm::Error error = flags.parseLeading(arguments)) return error;
  if (arguments.empty()) return load::failure("no go files listed");
  Arguments sources = arguments.take_while([](const std::string& argument) { return argument.ends_with(".go"); });
  for (const std::string& source : sources)
    if (source.ends_with("_test.go")) return load::failure("cannot run *_test.go files (" + source + ")");
  if (sources.empty()) sources = arguments.take_front();

  llvm::Expected<Session&> session = Session::open(environment, buildFlags);
  if (!session) return session.takeError();
  llvm::Expected<std::vector<const load::Package*>> packages = session->load(sources);
  if (!packages) return packages.takeError();
  if (packages->size() != 1)
    return load::failure("pattern " + sources[0] + " matches " + (packages->empty() ? "no" : "multiple") + " packages");
  const load::Package& package = *packages->front();
  if (!package.isCommand) return load::failure("package " + package.importPath + " is not a main package");
  TemporaryFile program;
  if (llvm::Error error = program.create(outputName(package))) return error;
  if (llvm::Error error = Pipeline(*session).build({{&package, program.path()}})) return error;

  Command command{.arguments = {program.path()}};
  llvm::append_range(command.arguments, arguments.drop_front(sources.size()));
  llvm::Expected<ExitStatus> status = run(command);
  if (!status) return status.takeError();
  if (status->succeeded()) return llvm::Error::success();
  llvm::errs() << status->str() << "\n";
  return llvm::make_error<ReportedError>();
}

}  // namespace gort::driver
