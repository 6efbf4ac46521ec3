// Writing files so that a failure or a signal leaves nothing half done.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace gort::driver {

// Whether it is a device, a pipe or "-", which is standard output. These are written to, and never replaced.
bool isStream(const std::string& path);

// `path` itself if it leads nowhere.
std::string withoutLinks(const std::string& path);

// Each replaces a file at once, following links, and creates its folder.
llvm::Error writeFile(const std::string& path, llvm::ArrayRef<llvm::StringRef> parts);
llvm::Error copyFile(const std::string& from, const std::string& to);

// Creates the folder of a binary, and refuses to let the binary replace a file that no build made, such as a source.
llvm::Error prepareBinaryOutput(const std::string& path);

// A path in a new temporary folder. Both go when it is destroyed.
class TemporaryFile {
 public:
  ~TemporaryFile();

  llvm::Error create(llvm::StringRef name);
  const std::string& path() const { return path_; }

 private:
  std::string folder_;
  std::string path_;
};

}  // namespace gort::driver
