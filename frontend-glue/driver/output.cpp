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
  std::error_code error =
      folder.empty() ? std::error_code()
                     : llvm::sys::fs::create_directories(folder, /*IgnoreExisting=*/true, llvm::sys::fs::all_all);
  return error ? llvm::createFileError(folder, error) : llvm::Error::success();
}

// Takes the stream's error, over which it would otherwise end the process.
static llvm::Error writeParts(llvm::raw_fd_ostream& file, const std::string& path,
                              llvm::ArrayRef<llvm::StringRef> parts) {
  for (llvm::StringRef part : parts) file << part;
  file.flush();
  std::error_code error = file.error();
  file.clear_error();
  return error ? llvm::createFileError(path, error) : llvm::Error::success();
}

std::string withoutLinks(const std::string& path) {
  llvm::SmallString<256> real;
  return llvm::sys::fs::real_path(path, real) ? path : std::string(real);
}

bool isStream(const std::string& path) { return path == "-" || load::kindOf(path) == load::FileKind::Other; }

llvm::Error writeFile(const std::string& path, llvm::ArrayRef<llvm::StringRef> parts) {
  if (isStream(path)) {
    std::error_code error;
    llvm::raw_fd_ostream stream(path, error);
    return error ? llvm::createFileError(path, error) : writeParts(stream, path, parts);
  }
  if (llvm::Error error = createFolderOf(path)) return error;
  std::string target = withoutLinks(path);
  llvm::Expected<llvm::sys::fs::TempFile> temporary = llvm::sys::fs::TempFile::create(target + ".%%%%%%%%");
  if (!temporary) return llvm::createFileError(path, temporary.takeError());
  llvm::raw_fd_ostream stream(temporary->FD, /*shouldClose=*/false);
  if (llvm::Error error = writeParts(stream, path, parts))
    return llvm::joinErrors(std::move(error), temporary->discard());
  return temporary->keep(target);
}

llvm::Error copyFile(const std::string& from, const std::string& to) {
  auto contents = llvm::MemoryBuffer::getFile(from, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return contents ? writeFile(to, (*contents)->getBuffer()) : llvm::createFileError(from, contents.getError());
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
