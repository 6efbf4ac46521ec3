// Compiles a Chirp program to LLVM IR:
//
//   chirp primes.chirp > primes.ll && clang-22 -O2 primes.ll $(pkg-config --libs gort) -o primes
#include <llvm/IR/Verifier.h>
#include <llvm/Support/WithColor.h>
#include <llvm/TargetParser/Host.h>

#include "compiler.h"

int main(int argc, char** argv) {
  if (argc != 2) {
    llvm::errs() << "usage: chirp FILE > FILE.ll\n";
    return 2;
  }
  auto file = llvm::MemoryBuffer::getFile(argv[1]);
  if (!file) {
    llvm::WithColor::error(llvm::errs(), argv[1]) << file.getError().message() << "\n";
    return 1;
  }
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(*file), {});
  chirp::Lexer lexer(sources);

  llvm::LLVMContext context;
  llvm::Module module(argv[1], context);
  module.setTargetTriple(llvm::Triple(llvm::sys::getDefaultTargetTriple()));
  chirp::compile(lexer, module);
  if (llvm::verifyModule(module, &llvm::errs())) return 1;
  llvm::outs() << module;
  return 0;
}
