#include "load/files.h"

#include <fnmatch.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace gort::load {
namespace fs = llvm::sys::fs;

static FileKind kindOfType(fs::file_type type) {
  switch (type) {
    case fs::file_type::regular_file: return FileKind::Regular;
    case fs::file_type::directory_file: return FileKind::Folder;
    case fs::file_type::symlink_file: return FileKind::Link;
    default: return FileKind::Other;
  }
}

FileKind kindOf(const std::string& path, bool followLinks) {
  fs::file_status status;
  return fs::status(path, status, followLinks) ? FileKind::Missing : kindOfType(status.type());
}

std::vector<FolderEntry> listFolder(const std::string& folder) {
  std::vector<FolderEntry> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error, /*follow_symlinks=*/false), end; entry != end && !error;
       entry.increment(error))
    entries.push_back({llvm::sys::path::filename(entry->path()).str(), kindOfType(entry->type())});
  llvm::sort(entries, [](const FolderEntry& a, const FolderEntry& b) { return a.name < b.name; });
  return entries;
}

bool holdsGoFiles(const std::string& folder) {
  return llvm::any_of(listFolder(folder), [](const FolderEntry& entry) {
    return entry.kind != FileKind::Folder && entry.name.ends_with(".go");
  });
}

// Copies rather than maps: what is hashed must be what is compiled, even if an editor saves meanwhile.
llvm::Expected<std::string> readFile(const std::string& path) {
  auto cannotRead = [&](llvm::Error error) { return failure(path + ": " + llvm::toString(std::move(error))); };
  llvm::Expected<fs::file_t> file = fs::openNativeFileForRead(path);
  if (!file) return cannotRead(file.takeError());
  llvm::scope_exit close([&] { fs::closeFile(*file); });
  fs::file_status status;
  if (std::error_code error = fs::status(*file, status)) return cannotRead(llvm::errorCodeToError(error));
  constexpr uint64_t kLargestFile = uint64_t{1} << 31;
  if (status.getSize() >= kLargestFile) return failure(path + ": file too large; the limit is 2 GiB");
  std::string text(status.getSize(), '\0');
  for (size_t done = 0; done < text.size();) {
    llvm::Expected<size_t> count = fs::readNativeFile(*file, {text.data() + done, text.size() - done});
    if (!count) return cannotRead(count.takeError());
    if (*count == 0) text.resize(done);
    done += *count;
  }
  return text;
}

std::string joinPath(llvm::StringRef folder, llvm::StringRef name) {
  if (folder.empty() || name.empty() || folder.ends_with("/")) return (folder + name).str();
  return (folder + "/" + name).str();
}

std::string absolutePath(llvm::StringRef base, llvm::StringRef path) {
  llvm::SmallString<256> result(path.starts_with("/") ? path.str() : joinPath(base, path));
  llvm::sys::path::remove_dots(result, /*remove_dot_dot=*/true);
  return std::string(result);
}

std::optional<llvm::StringRef> pathWithin(llvm::StringRef path, llvm::StringRef prefix) {
  if (!path.consume_front(prefix)) return std::nullopt;
  if (path.empty() || prefix.ends_with("/") || path.consume_front("/")) return path;
  return std::nullopt;
}

std::string findUpwards(llvm::StringRef folder, llvm::StringRef name) {
  for (; !folder.empty(); folder = llvm::sys::path::parent_path(folder))
    if (std::string path = joinPath(folder, name); isFile(path)) return path;
  return "";
}

bool isRelativeToHere(llvm::StringRef path) { return pathWithin(path, ".") || pathWithin(path, ".."); }

bool matchesGlob(const std::string& glob, const std::string& name) {
  return fnmatch(glob.c_str(), name.c_str(), 0) == 0;
}

}  // namespace gort::load
