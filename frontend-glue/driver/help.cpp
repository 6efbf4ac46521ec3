#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/raw_ostream.h>

#include "driver/commands.h"

namespace gort::driver {

static constexpr char kOverview[] = R"(gort compiles Go with LLVM and runs it on a runtime written in C++.

usage: gort [-C folder] <command> [arguments]

  run       compile and run a program
  build     compile packages and link commands
  install   the same, and put the commands in $GOBIN
  test      test packages
  env       print settings
  clean     empty the build cache
  version   print gort's version

'gort help <command>' says more about a command.
)";

static constexpr char kBuild[] = R"(usage: gort build [-o output] [-emit=stage] [build flags] [packages]

Compiles the packages, which are import paths, folders, patterns such as ./... or
.go files. One main package gives an executable in the current directory.

  -o output     write there; a folder takes all executables; - is standard output for -emit
  -emit=stage   stop after a stage:
                  files        list the packages, in initialisation order, with their files
                  check        check types and write nothing
                  llvm         write the package's LLVM IR as lowered
                  llvm-opt     ... after optimisation
                  llvm-final   ... with write barriers, as the code generator gets it
                  asm, obj     write its assembly or its object

Build flags, for run and test too:

  -tags a,b     satisfy these build constraints
  -g            write debug information, and compile your own packages as -N -l does
  -gcflags '[pattern=]flags'
                -e report all errors, -N do not optimise, -l do not inline, -m explain escapes
  -ldflags 'flags'
                -X importpath.name=value set a string, -s strip symbols, -w strip debug information
  -mod mode     vendor, or mod or readonly to use the module cache; go.mod is never changed
  -trimpath     keep this machine's paths out of the executable
  -p n          generate code on n threads, and test n packages at once
  -a            compile everything again
  -v            list packages as they are compiled
  -x            list the steps with their times, and the link command
)";

static constexpr char kRun[] = R"(usage: gort run [build flags] package [arguments]

Compiles a main package, or a list of .go files, and runs it. If the program fails,
gort prints its exit status and exits with status 1. See 'gort help build' for the flags.
)";

static constexpr char kTest[] = R"(usage: gort test [build flags] [packages] [test flags] [-args arguments]

Runs the tests and examples of the packages, as go test does. Results are not cached.

  -run, -skip regexp   choose tests
  -bench regexp        run benchmarks; with -benchmem, -benchtime
  -v, -json            report every test, as text or as go's JSON events
  -short, -count n, -cpu list, -timeout d, -failfast, -parallel n, -shuffle, -list, -fullpath
  -cpuprofile, -memprofile file
  -c, -o file          write the test executable; with -c, do not run it
  -sim n               run under n seeds of the simulation, and stop at the first that fails
  -leaks               fail if goroutines that can never wake remain
  -vet=off             accepted; gort never runs vet
)";

static constexpr std::pair<llvm::StringRef, const char*> kTopics[] = {
    {"build", kBuild},
    {"install",
     "usage: gort install [build flags] [packages]\n\nBuilds the commands into $GOBIN, or else $GOPATH/bin.\n"},
    {"run", kRun},
    {"test", kTest},
    {"env", "usage: gort env [-json] [name ...]\n\nPrints the named settings, or all of them.\n"},
    {"clean", "usage: gort clean -cache\n\nRemoves every entry of the build cache, which is in $GORTCACHE.\n"},
    {"version", "usage: gort version\n\nPrints the versions of gort and of the Go library that it compiles.\n"},
};

void printOverview(llvm::raw_ostream& out) { out << kOverview; }

llvm::Error helpCommand(Arguments arguments) {
  if (arguments.empty()) {
    printOverview(llvm::outs());
    return llvm::Error::success();
  }
  const auto* topic = llvm::find_if(kTopics, [&](const auto& known) { return known.first == arguments[0]; });
  if (topic == std::end(kTopics)) return usageError("help " + arguments[0] + ": unknown help topic; run 'gort help'");
  llvm::outs() << topic->second;
  return llvm::Error::success();
}

}  // namespace gort::driver
