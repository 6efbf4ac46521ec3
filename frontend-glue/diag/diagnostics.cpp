#include "diag/diagnostics.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Unicode.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <tuple>

#include "source/file_set.h"
#include "source/unicode.h"

namespace gort {
namespace {

constexpr size_t kErrorLimit = 10;
constexpr size_t kBytesAroundCaret = 100;

// Source text must not be able to drive the terminal.
std::string printable(llvm::StringRef text, llvm::StringRef allowedControls) {
  std::string result;
  while (!text.empty()) {
    DecodedRune decoded = decodeRune(text);
    bool safe = allowedControls.contains(text[0]) || llvm::sys::unicode::isPrintable(decoded.rune);
    appendRune(result, safe ? decoded.rune : kReplacementRune);
    text = text.drop_front(decoded.size);
  }
  return result;
}

// White space as wide as `text`, which is printable.
std::string padding(llvm::StringRef text) {
  std::string result;
  for (llvm::StringRef piece : llvm::split(text, '\t'))
    result.append(std::max(0, llvm::sys::unicode::columnWidthUTF8(piece)), ' ').push_back('\t');
  result.pop_back();
  return result;
}

bool isContinuationByte(char byte) { return (byte & 0xC0) == 0x80; }

class Printer {
 public:
  Printer(const FileSet& files, llvm::raw_ostream& out, llvm::StringRef workingFolder)
      : files_(files), out_(out), prefix_(workingFolder.empty() ? "" : workingFolder.rtrim('/').str() + '/') {}

  void print(const Diagnostic& error) {
    printMessage(error, "error");
    if (const SourceFile* file = files_.fileAt(error.pos)) printExcerpt(*file, error.pos);
    // Notes are indented, as go's are, so that tools which read "file:line:" do not take them for errors.
    for (const Diagnostic& note : error.notes) {
      out_ << '\t';
      printMessage(note, "note");
    }
  }

 private:
  void printMessage(const Diagnostic& diagnostic, llvm::StringRef severity) {
    if (diagnostic.pos) {
      Location location = files_.locate(diagnostic.pos);
      if (!prefix_.empty() && location.filename.consume_front(prefix_)) out_ << "./";
      out_ << printable(location.str(), "") << ": ";
    }
    out_ << severity << ": " << printable(diagnostic.message, "\n\t") << '\n';
  }

  void printExcerpt(const SourceFile& file, Pos pos) {
    llvm::StringRef line = file.lineAt(pos);
    if (line.empty()) return;
    size_t caret = std::min<size_t>(file.locatePhysically(pos).column - 1, line.size());
    size_t first = caret - std::min(caret, kBytesAroundCaret);
    size_t end = std::min(line.size(), caret + kBytesAroundCaret);
    while (first > 0 && first < caret && isContinuationByte(line[first])) ++first;
    while (end > caret && end < line.size() && isContinuationByte(line[end])) --end;

    std::string before = (first ? "..." : "") + printable(line.slice(first, caret), "\t");
    out_ << "    " << before << printable(line.slice(caret, end), "\t") << (end < line.size() ? "...\n" : "\n");
    out_ << "    " << padding(before) << "^\n";
  }

  const FileSet& files_;
  llvm::raw_ostream& out_;
  std::string prefix_;
};

}  // namespace

std::string formatDiagnostic(const char* format, std::initializer_list<std::string> arguments) {
  std::string message;
  while (*format) {
    if (format[0] == '{' && llvm::isDigit(format[1]) && format[2] == '}' &&
        static_cast<size_t>(format[1] - '0') < arguments.size()) {
      message += arguments.begin()[format[1] - '0'];
      format += 3;
    } else {
      message += *format++;
    }
  }
  return message;
}

Diagnostic& Diagnostic::addNote(Pos at, std::string text) {
  notes.push_back({at, std::move(text), {}});
  return *this;
}

Diagnostic& Diagnostics::addError(Pos pos, std::string message) {
  std::lock_guard guard(lock_);
  ++errorCount_;
  return pending_.emplace_back(Diagnostic{pos, std::move(message), {}});
}

size_t Diagnostics::errorCount() const {
  std::lock_guard guard(lock_);
  return errorCount_;
}

void Diagnostics::flush(llvm::raw_ostream& out, bool all, llvm::StringRef workingFolder) {
  std::lock_guard guard(lock_);
  // Files are ordered by path, since the order of their positions depends on which thread read them first.
  auto key = [this](const Diagnostic& error) {
    const SourceFile* file = files_.fileAt(error.pos);
    return std::tuple(file ? file->path() : "", file ? file->offset(error.pos) : 0, llvm::StringRef(error.message));
  };
  std::sort(pending_.begin(), pending_.end(), [&](auto& a, auto& b) { return key(a) < key(b); });
  auto end = std::unique(pending_.begin(), pending_.end(), [&](auto& a, auto& b) { return key(a) == key(b); });

  size_t count = end - pending_.begin();
  size_t shown = all ? count : std::min(count, kErrorLimit);
  Printer printer(files_, out, workingFolder);
  for (size_t i = 0; i < shown; ++i) printer.print(pending_[i]);
  if (shown < count) out << "too many errors; -gcflags=-e shows the other " << count - shown << '\n';
  pending_.clear();
}

}  // namespace gort
