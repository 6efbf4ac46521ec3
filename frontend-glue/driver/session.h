// What every step of one build shares: settings, sources, diagnostics and the cache.
#pragma once

#include "diag/diagnostics.h"
#include "driver/build_flags.h"
#include "driver/cache.h"
#include "driver/progress.h"
#include "load/loader.h"
#include "source/file_set.h"

namespace gort::driver {

// A failure whose messages have been printed.
class ReportedError : public llvm::ErrorInfo<ReportedError> {
 public:
  static inline char ID = 0;
  void log(llvm::raw_ostream&) const override {}
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }
};

// Prints the error unless that has been done, and returns the exit status that it calls for.
int report(llvm::Error error, llvm::raw_ostream& out);

llvm::Expected<std::string> cacheFolder(const load::Environment& environment);

class Session {
 public:
  // A session is never destroyed, since the checker's types refer to its sources.
  static llvm::Expected<Session&> open(const load::Environment& environment, const BuildFlags& flags);

  llvm::Expected<std::vector<load::Target>> expand(Arguments patterns);

  // The packages that the patterns name, with all that they import.
  llvm::Expected<std::vector<const load::Package*>> load(Arguments patterns);

  // Prints the pending diagnostics, if any, under the package's name, and then fails.
  llvm::Error flushDiagnostics(const load::Package* package = nullptr);

  CompilerFlags compilerFlagsFor(const load::Package& package) const;

  // The name of a source file in tracebacks. For gort's own files it does not depend on where gort is, so that their
  // objects stay valid when gort is moved.
  std::string recordedPath(llvm::StringRef path) const;

  const load::Environment& environment;
  const BuildFlags flags;
  const std::unique_ptr<load::Workspace> workspace;
  const Cache cache;
  Progress progress;
  FileSet files;
  Diagnostics diags{files};
  load::Reader reader;
  load::Loader loader;
  llvm::raw_ostream* messages;

 private:
  Session(const load::Environment& environment, const BuildFlags& flags, std::unique_ptr<load::Workspace> workspace,
          load::Overlay overlay, Cache cache);

  llvm::StringSet<> named_;  // The import paths that the command line matched.
  size_t errorsPrinted_ = 0;
};

}  // namespace gort::driver
