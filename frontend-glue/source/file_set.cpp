#include "source/file_set.h"

#include <algorithm>
#include <limits>

#include "source/unicode.h"

namespace gort {

std::string Location::str() const {
  std::string text = filename.str();
  if (line) text += ':' + std::to_string(line);
  if (line && column) text += ':' + std::to_string(column);
  return text;
}

size_t SourceFile::lineIndex(Pos pos) const {
  std::call_once(linesFound_, [this] {
    lineStarts_.push_back(0);
    for (size_t end = text_.find('\n'); end != llvm::StringRef::npos; end = text_.find('\n', end + 1))
      lineStarts_.push_back(end + 1);
    // Editors do not show a byte order mark, so it takes no column.
    if (text_.starts_with(kByteOrderMark)) lineStarts_[0] = kByteOrderMark.size();
  });
  return std::upper_bound(lineStarts_.begin() + 1, lineStarts_.end(), offset(pos)) - lineStarts_.begin() - 1;
}

Location SourceFile::locatePhysically(Pos pos) const {
  auto index = static_cast<uint32_t>(lineIndex(pos));
  uint32_t start = std::min(lineStarts_[index], offset(pos));
  return {path_, index + 1, offset(pos) - start + 1};
}

Location SourceFile::locate(Pos pos) const {
  Location physical = locatePhysically(pos);
  auto next = std::ranges::upper_bound(directives_, pos, {}, &LineDirective::pos);
  if (next == directives_.begin()) return physical;

  auto [origin, location] = next[-1];
  uint32_t linesBelow = physical.line - locatePhysically(origin).line;
  location.line += linesBelow;
  if (location.column) location.column = linesBelow ? physical.column : location.column + (pos.raw - origin.raw);
  return location;
}

llvm::StringRef SourceFile::lineAt(Pos pos) const {
  size_t index = lineIndex(pos);
  return text_.substr(lineStarts_[index]).split('\n').first.rtrim('\r');
}

void SourceFile::addLineDirective(Pos pos, Location location) {
  if (directives_.empty() || directives_.back().pos < pos) directives_.push_back({pos, location});
}

SourceFile* FileSet::add(std::string path, llvm::StringRef text) {
  std::lock_guard guard(lock_);
  if (text.size() >= std::numeric_limits<uint32_t>::max() - next_) return nullptr;
  files_.push_back(std::make_unique<SourceFile>(std::move(path), text, Pos{next_}));
  next_ += text.size() + 1;  // the end of a file has a position too
  return files_.back().get();
}

const SourceFile* FileSet::fileAt(Pos pos) const {
  std::lock_guard guard(lock_);
  auto next = std::ranges::upper_bound(files_, pos, {}, [](const auto& file) { return file->pos(0); });
  return next == files_.begin() ? nullptr : next[-1].get();
}

Location FileSet::locate(Pos pos) const {
  const SourceFile* file = fileAt(pos);
  return file ? file->locate(pos) : Location();
}

}  // namespace gort
