// Errors and notes about Go source.
//
//   GORT_DIAGNOSTIC(UndefinedName, Error, "undefined: {0}", Name);
//   diags.report(use->pos, UndefinedName, use->name).note(guess->pos, NearestName, guess->name);
//
// A type can be an argument once `std::string diagText(T)` is declared in its namespace.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <concepts>
#include <deque>
#include <initializer_list>
#include <mutex>
#include <string>
#include <type_traits>
#include <vector>

#include "source/name.h"
#include "source/pos.h"

namespace llvm {
class raw_ostream;
}

// In the format, {0} to {9} stand for the arguments; any other brace is text.
#define GORT_DIAGNOSTIC(name, severity, format, ...) \
  static constexpr ::gort::DiagnosticKind<::gort::Severity::severity __VA_OPT__(, ) __VA_ARGS__> name { format }

namespace gort {

class FileSet;

enum class Severity : uint8_t { Error, Note };

template <Severity, typename... Arguments>
struct DiagnosticKind {
  const char* format;
};

inline std::string diagText(llvm::StringRef text) { return text.str(); }
inline std::string diagText(Name name) { return name.str(); }
std::string diagText(std::integral auto number) { return std::to_string(number); }

std::string formatDiagnostic(const char* format, std::initializer_list<std::string> arguments);

struct Diagnostic {
  Pos pos;
  std::string message;
  std::vector<Diagnostic> notes;

  template <typename... Arguments>
  Diagnostic& note(Pos at, DiagnosticKind<Severity::Note, Arguments...> kind,
                   const std::type_identity_t<Arguments>&... arguments) {
    return addNote(at, formatDiagnostic(kind.format, {diagText(arguments)...}));
  }
  Diagnostic& addNote(Pos at, std::string text);
};

// Collects errors, from any thread, until they are printed.
class Diagnostics {
 public:
  explicit Diagnostics(const FileSet& files) : files_(files) {}

  // The result stays valid until `flush`.
  template <typename... Arguments>
  Diagnostic& report(Pos pos, DiagnosticKind<Severity::Error, Arguments...> kind,
                     const std::type_identity_t<Arguments>&... arguments) {
    return addError(pos, formatDiagnostic(kind.format, {diagText(arguments)...}));
  }
  Diagnostic& addError(Pos pos, std::string message);

  // Counts flushed errors too.
  size_t errorCount() const;
  bool hasErrors() const { return errorCount() != 0; }
  const FileSet& files() const { return files_; }

  // Prints and drops what has been collected, by position and without repeats, as "file:line:column: error: message"
  // above the source line and a caret. Stops after ten errors unless `all` is set. Paths under `workingFolder` print as
  // "./rest".
  void flush(llvm::raw_ostream& out, bool all = false, llvm::StringRef workingFolder = "");

 private:
  const FileSet& files_;
  mutable std::mutex lock_;
  std::deque<Diagnostic> pending_;
  size_t errorCount_ = 0;
};

}  // namespace gort
