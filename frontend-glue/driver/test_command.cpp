// gort test.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include "driver/commands.h"
#include "driver/output.h"
#include "driver/pipeline.h"
#include "driver/process.h"
#include "driver/test_flags.h"
#include "driver/test_json.h"
#include "load/files.h"

namespace gort::driver {
namespace {

// Builds and runs the tests of one package, and reports as go does.
class PackageTest {
 public:
  PackageTest(Session& session, const TestFlags& flags, const load::Target& target)
      : session_(session), flags_(flags), target_(target), events_(target.importPath, llvm::outs()) {}

  // Returns the exit status.
  int perform() {
    if (flags_.json) session_.messages = &buildMessages_;
    // A seed belongs to one executable, so a simulation gets the one that -c would write.
    bool simulates = flags_.seeds != 0 || !session_.environment.variable("GORTSIM").empty();
    llvm::Expected<load::Loader::Test> test = session_.loader.loadTest(
        target_, {.fullSupport = simulates || flags_.profiles || flags_.compileOnly || !flags_.output.empty()});
    if (llvm::Error error = llvm::joinErrors(session_.flushDiagnostics(), test.takeError()))
      return failEarly(std::move(error), "setup");
    if (!test->root) return 0;
    if (!test->hasTests) {
      if (llvm::Error error = Pipeline(session_).check(test->root)) return failEarly(std::move(error), "build");
      if (flags_.json) events_.start();
      conclude("skip", "?   \t" + target_.importPath + "\t[no test files]\n");
      return 0;
    }
    if (llvm::Error error = build(*test->root)) return failEarly(std::move(error), "build");
    return flags_.compileOnly ? 0 : runAndReport();
  }

 private:
  llvm::Error build(const load::Package& main) {
    std::string name = programName(target_.importPath) + ".test";
    if (!target_.fileNames.empty()) name = llvm::sys::path::stem(target_.fileNames[0]).str() + ".test";
    if (flags_.compileOnly || flags_.profiles || !flags_.output.empty()) {
      bool isFolder = flags_.output.empty() || flags_.output.ends_with("/") || load::isFolder(flags_.output);
      executable_ = load::absolutePath(session_.environment.workingFolder,
                                       isFolder ? load::joinPath(flags_.output, name) : flags_.output);
    } else {
      if (llvm::Error error = temporary_.create(name)) return error;
      executable_ = temporary_.path();
    }
    return Pipeline(session_).build({{&main, executable_}});
  }

  int failEarly(llvm::Error error, llvm::StringRef stage) {
    report(std::move(error), *session_.messages);
    if (flags_.json) {
      events_.buildFailed(buildMessages_.str());
      events_.start();
    }
    if (!flags_.compileOnly) conclude("fail", "FAIL\t" + target_.importPath + " [" + stage.str() + " failed]\n");
    return 1;
  }

  void conclude(llvm::StringRef action, const std::string& summary, double seconds = 0) {
    if (flags_.json)
      events_.finish(action, summary, seconds);
    else
      llvm::outs() << summary;
  }

  void show(llvm::StringRef text) {
    if (flags_.json) return events_.write(text);
    llvm::outs() << text;
    llvm::outs().flush();
  }

  // Keeps all the output that is not shown at once, and otherwise its end.
  llvm::Expected<ExitStatus> runOnce(bool showsAtOnce, std::vector<std::string> environment) {
    output_.clear();
    auto onOutput = [&](llvm::StringRef text) {
      constexpr size_t kTailBytes = 256;
      output_ += text;
      if (!showsAtOnce) return;
      show(text);
      output_ = llvm::StringRef(output_).take_back(kTailBytes).str();
    };
    const load::Environment& ours = session_.environment;
    environment.push_back("PWD=" + target_.location.folder);
    environment.push_back("PATH=" + ours.goroot + "/bin:" + ours.variable("PATH"));
    if (std::string godebug = ours.variable("GODEBUG"); flags_.leaks)
      environment.push_back("GODEBUG=" + godebug + (godebug.empty() ? "" : ",") + "leaks=2");
    Command command{{executable_}, std::move(environment), target_.location.folder, onOutput};
    llvm::append_range(command.arguments, flags_.forExecutable);
    // The executable enforces the timeout itself, except on benchmarks. This is for one that is too broken to.
    if (flags_.timeout.count() != 0 && !flags_.benchmarks) command.timeLimit = flags_.timeout + std::chrono::minutes(1);
    return run(command);
  }

  std::string replayCommand(unsigned seed) const {
    std::vector<std::string> words = {"gort", "test"};
    if (target_.fileNames.empty()) words.push_back(target_.importPath);
    if (!target_.fileNames.empty()) llvm::append_range(words, flags_.patterns);
    llvm::append_range(words, flags_.toRepeat);
    return "GORTSIM=" + std::to_string(seed) + " " + shellWords(words);
  }

  int runAndReport() {
    if (flags_.json) events_.start();
    bool isDirect = flags_.patterns.empty() || flags_.benchmarks;
    bool showsAtOnce = flags_.seeds == 0 && (isDirect || flags_.showsPassing || flags_.json);
    auto start = std::chrono::steady_clock::now();
    ExitStatus status;
    unsigned seed = 0;
    do {
      std::vector<std::string> environment;
      if (flags_.seeds != 0) environment.push_back("GORTSIM=" + std::to_string(++seed));
      if (llvm::Error error = runOnce(showsAtOnce, environment).moveInto(status))
        return report(std::move(error), llvm::errs());
    } while (status.succeeded() && seed < flags_.seeds && !wasInterrupted());
    double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    std::string result = llvm::formatv("\t{0}\t{1:F3}s", target_.importPath, seconds);

    if (!showsAtOnce && (!status.succeeded() || flags_.showsPassing || flags_.json)) show(output_);
    bool isShown = showsAtOnce || !status.succeeded();
    if (isShown && !output_.empty() && output_.back() != '\n') show("\n");
    if (status.succeeded()) {
      if (llvm::StringRef(output_).contains("testing: warning: no tests to run\n")) result += " [no tests to run]";
      if (flags_.seeds != 0) result += " [" + std::to_string(seed) + " seeds]";
      conclude("pass", "ok  " + result + "\n", seconds);
      return 0;
    }
    std::string summary;
    if (status.ranTooLong) summary += "*** Test killed: ran too long.\n";
    if (output_.empty() || (isDirect && !flags_.json) || status.wasKilled()) summary += status.str() + "\n";
    if (flags_.seeds != 0)
      summary += llvm::formatv("seed {0} fails; to replay it:\n\t{1}\n", seed, replayCommand(seed));
    conclude("fail", summary + "FAIL" + result + "\n", seconds);
    return 1;
  }

  Session& session_;
  const TestFlags& flags_;
  const load::Target& target_;
  TestEvents events_;
  std::string buildText_;
  llvm::raw_string_ostream buildMessages_{buildText_};
  TemporaryFile temporary_;
  std::string executable_;
  std::string output_;
};

}  // namespace

llvm::Error testCommand(const load::Environment& environment, Arguments arguments) {
  llvm::Expected<TestFlags> flags = TestFlags::parse(environment, arguments);
  if (!flags) return flags.takeError();
  llvm::Expected<Session&> session = Session::open(environment, flags->build);
  if (!session) return session.takeError();
  llvm::Expected<std::vector<load::Target>> targets = session->expand(flags->patterns);
  if (!targets) return targets.takeError();
  if (targets->empty()) return load::failure("no packages to test");
  const std::string& output = flags->output;
  if (targets->size() > 1 && flags->profiles) return load::failure("cannot write profiles for multiple packages");
  if (targets->size() > 1 && !output.empty() && !output.ends_with("/") && !load::isFolder(output) &&
      output != "/dev/null")
    return load::failure("with multiple packages, -o flag must refer to a directory or /dev/null");

  bool failed = false;
  auto onEnd = [&](size_t index, ExitStatus status) {
    if (status.wasKilled())
      llvm::errs() << "gort: testing " << (*targets)[index].importPath << ": " << status.str() << "\n";
    failed |= !status.succeeded();
    return !failed || !flags->failFast;
  };
  // Each test has a graph of packages of its own. So it gets a process of its own, which frees the graph by ending.
  auto perform = [&](size_t index) { return PackageTest(*session, *flags, (*targets)[index]).perform(); };
  if (llvm::Error error = runForked(targets->size(), flags->benchmarks ? 1 : flags->build.jobCount(), perform, onEnd))
    return error;
  if (!failed && !wasInterrupted()) return llvm::Error::success();
  if (!flags->patterns.empty() && !flags->json && !flags->compileOnly) llvm::outs() << "FAIL\n";
  return llvm::make_error<ReportedError>();
}

}  // namespace gort::driver
