// Writing files so that a failure or a signal leaves nothing half done.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace gort::driver {

// Replaces the file at once with `parts`, end to end, and creates its folder. "-" is standard output.
llvm::Error writeFile(const std::string& path, llvm::ArrayRef<llvm::StringRef> parts);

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
