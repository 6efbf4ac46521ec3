// Paths and folders, as the loader needs them.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Support/Error.h>

#include <optional>
#include <string>
#include <vector>

namespace gort::load {

inline llvm::Error failure(const llvm::Twine& message) { return llvm::createStringError(message); }

enum class FileKind { Missing, Regular, Folder, Link, Other };

struct FolderEntry {
  std::string name;
  FileKind kind;  // Links are not followed.
};

// Sorted by name. Empty if the folder cannot be read.
std::vector<FolderEntry> listFolder(const std::string& folder);

bool holdsGoFiles(const std::string& folder);

FileKind kindOf(const std::string& path, bool followLinks = true);
inline bool isFile(const std::string& path) { return kindOf(path) == FileKind::Regular; }
inline bool isFolder(const std::string& path) { return kindOf(path) == FileKind::Folder; }

llvm::Expected<std::string> readFile(const std::string& path);

std::string joinPath(llvm::StringRef folder, llvm::StringRef name);

// `path` itself if it is absolute, else `path` under `base`; in either case without "." and "..".
std::string absolutePath(llvm::StringRef base, llvm::StringRef path);

// What follows `prefix` and a slash, or "" if the two are equal. Serves file paths and import paths.
std::optional<llvm::StringRef> pathWithin(llvm::StringRef path, llvm::StringRef prefix);

// The nearest file of that name in `folder` or above it, or "".
std::string findUpwards(llvm::StringRef folder, llvm::StringRef name);

// Whether it is ".", "..", or starts with one of them and a slash.
bool isRelativeToHere(llvm::StringRef path);

// As Go's path.Match, for one element of a path.
bool matchesGlob(const std::string& glob, const std::string& name);

}  // namespace gort::load
