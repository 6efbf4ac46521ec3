// Whole-module questions that change nothing: is it valid, what is its hash, how does it read.
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/xxhash.h>

#include "backend/backend.h"
#include "backend_version.h"

namespace gort::backend {

llvm::Error verify(const llvm::Module& module) {
  std::string report;
  llvm::raw_string_ostream out(report);
  if (!llvm::verifyModule(module, &out)) return llvm::Error::success();
  return llvm::createStringError("invalid IR for " + module.getName() + ":\n" + report);
}

std::string hashModule(const llvm::Module& module, const Options& options) {
  llvm::SmallVector<char, 0> bytes;
  {
    llvm::BitcodeWriter writer(bytes);
    writer.writeModule(module);
    writer.writeStrtab();
  }
  llvm::raw_svector_ostream(bytes) << GORT_BACKEND_VERSION LLVM_VERSION_STRING << options.optimize << options.inlining
                                   << options.amd64Level;
  const auto hash = llvm::xxh3_128bits({reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()});
  return llvm::formatv("{0:x-16}{1:x-16}", hash.high64, hash.low64);
}

void printIR(const llvm::Module& module, llvm::raw_ostream& out) { module.print(out, nullptr); }

}  // namespace gort::backend
