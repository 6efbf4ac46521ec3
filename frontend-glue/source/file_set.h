// The source files of one build, laid end to end in the 32-bit space of Pos.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "source/pos.h"

namespace gort {

// What users see of a Pos. Lines and columns count from 1, columns in bytes; 0 is "unknown".
struct Location {
  llvm::StringRef filename;
  uint32_t line = 0;
  uint32_t column = 0;

  // "file:line:column", without the parts that are unknown.
  std::string str() const;
};

class SourceFile {
 public:
  SourceFile(std::string path, llvm::StringRef text, Pos base) : path_(std::move(path)), text_(text), base_(base) {}

  llvm::StringRef path() const { return path_; }
  llvm::StringRef text() const { return text_; }
  Pos pos(size_t offset) const { return base_ + static_cast<uint32_t>(offset); }
  uint32_t offset(Pos pos) const { return pos.raw - base_.raw; }
  bool contains(Pos pos) const { return offset(pos) <= text_.size(); }

  // With //line directives applied.
  Location locate(Pos pos) const;
  Location locatePhysically(Pos pos) const;
  // The physical line that holds `pos`, without its line ending.
  llvm::StringRef lineAt(Pos pos) const;

  // Says that the byte at `pos` is at `location`. Directives come in order; one that is already known is ignored, since
  // a skipped function body is read twice.
  void addLineDirective(Pos pos, Location location);

 private:
  struct LineDirective {
    Pos pos;
    Location location;
  };

  size_t lineIndex(Pos pos) const;

  std::string path_;
  llvm::StringRef text_;
  Pos base_;
  std::vector<LineDirective> directives_;

  // Most files are never asked for a line, so the table is made on first use.
  mutable std::once_flag linesFound_;
  mutable std::vector<uint32_t> lineStarts_;
};

// All members may be called from any thread.
class FileSet {
 public:
  // `text` must outlive the set and be followed by a NUL, as a MemoryBuffer's or std::string's is.
  // Returns null once the files together exceed 4 GB.
  SourceFile* add(std::string path, llvm::StringRef text);

  // Null for the zero Pos.
  const SourceFile* fileAt(Pos pos) const;
  Location locate(Pos pos) const;

 private:
  mutable std::mutex lock_;
  std::vector<std::unique_ptr<SourceFile>> files_;
  uint32_t next_ = 1;
};

}  // namespace gort
