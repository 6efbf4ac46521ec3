#include "driver/output.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/raw_ostream.h>

#include "load/files.h"

namespace gort::driver {

static llvm::Error createFolderOf(const std::string& path) {
  llvm::StringRef folder = llvm::sys::path::parent_path(path);
  std::error_code error = folder.empty() ? std::error_code() : llvm::sys::fs::create_directories(folder);
  return error ? llvm::createFileError(folder, error) : llvm::Error::success();
}

llvm::Error writeFile(const std::string& path, llvm::ArrayRef<llvm::StringRef> parts) {
  if (llvm::Error error = createFolderOf(path)) return error;
  return llvm::writeToOutput(path, [&](llvm::raw_ostream& out) -> llvm::Error {
    for (llvm::StringRef part : parts) out << part;
    out.flush();
    if (path == "/dev/null") return llvm::Error::success();
    // For any other path the stream is a file's, which would end the process over an error that nobody took.
    auto& file = static_cast<llvm::raw_fd_ostream&>(out);
    std::error_code error = file.error();
    file.clear_error();
    return error ? llvm::createFileError(path, error) : llvm::Error::success();
  });
}

llvm::Error prepareBinaryOutput(const std::string& path) {
  load::FileKind kind = load::kindOf(path);
  if (kind == load::FileKind::Folder)
    return load::failure("build output \"" + path + "\" already exists and is a directory");
  if (kind != load::FileKind::Regular) return createFolderOf(path);
  auto existing = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!existing) return llvm::createFileError(path, existing.getError());
  llvm::StringRef contents = (*existing)->getBuffer();
  if (contents.empty() || contents.starts_with("\177ELF") || contents.starts_with("!<arch>"))
    return llvm::Error::success();
  return load::failure("build output \"" + path + "\" already exists and is not an object file");
}

TemporaryFile::~TemporaryFile() {
  if (!folder_.empty()) llvm::sys::fs::remove_directories(folder_);
}

llvm::Error TemporaryFile::create(llvm::StringRef name) {
  llvm::SmallString<128> folder;
  if (std::error_code error = llvm::sys::fs::createUniqueDirectory("gort-build", folder))
    return load::failure("cannot create a temporary directory: " + error.message());
  llvm::sys::fs::make_absolute(folder);
  folder_ = folder.str();
  path_ = load::joinPath(folder_, name);
  llvm::sys::RemoveFileOnSignal(path_);
  return llvm::Error::success();
}

}  // namespace gort::driver
