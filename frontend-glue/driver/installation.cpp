#include "driver/installation.h"

#include <elf.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/Path.h>

#include "driver/output.h"
#include "load/files.h"

// The linker defines it where the executable's headers are mapped.
extern "C" const Elf64_Ehdr __ehdr_start;

namespace gort::driver {

std::string installedFile(llvm::StringRef relative) {
  static const std::string executable = llvm::sys::fs::getMainExecutable("gort", nullptr);
  return load::joinPath(llvm::sys::path::parent_path(llvm::sys::path::parent_path(executable)), relative);
}

// In the build tree both folders are links, to the sources and to the Go that CMake was given.
load::Installation findInstallation() {
  std::string goroot = installedFile("share/gort/go");
  return {.overlay = withoutLinks(installedFile("share/gort/overlay")),
          .goroot = withoutLinks(goroot),
          .bundlesGoroot = load::kindOf(goroot, /*followLinks=*/false) == load::FileKind::Folder};
}

llvm::StringRef executableBuildId() {
  const char* image = reinterpret_cast<const char*>(&__ehdr_start);
  llvm::ArrayRef segments(reinterpret_cast<const Elf64_Phdr*>(image + __ehdr_start.e_phoff), __ehdr_start.e_phnum);
  for (const Elf64_Phdr& segment : segments) {
    if (segment.p_type != PT_NOTE) continue;
    // Notes lie in the first loaded segment, where offsets in the file are offsets in memory.
    for (size_t at = segment.p_offset; at < segment.p_offset + segment.p_filesz;) {
      const auto& note = *reinterpret_cast<const Elf64_Nhdr*>(image + at);
      size_t contents = llvm::alignTo(at + sizeof note + note.n_namesz, segment.p_align);
      if (note.n_type == NT_GNU_BUILD_ID) return {image + contents, note.n_descsz};
      at = llvm::alignTo(contents + note.n_descsz, segment.p_align);
    }
  }
  llvm::reportFatalUsageError("gort was linked without --build-id, so it cannot tell its cache from another gort's");
}

}  // namespace gort::driver
