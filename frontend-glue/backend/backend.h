// From a lowered module to an object file. The steps run in the order of their declarations:
//
//   prepare, importBodies, hashModule (a cache hit ends here), optimize, exportBodies, emitObject
//
// Any thread may call them, as long as no other thread uses the module's LLVMContext. Packages that import this one
// need only the result of exportBodies, so they can start while emitObject runs.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Error.h>

#include <string>

namespace llvm {
class Module;
class raw_ostream;
}  // namespace llvm

namespace gort::backend {

struct Options {
  bool optimize = true;     // Cleared by -gcflags=-N.
  bool inlining = true;     // Cleared by -gcflags=-l.
  unsigned amd64Level = 2;  // GOAMD64, 1 to 4.
};

// The target that every module is lowered for.
inline constexpr char kTriple[] = "x86_64-unknown-linux-gnu";
inline constexpr char kDataLayout[] = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";

struct ExportedSymbol {
  uint16_t memoryEffects;  // Of a function, as llvm::MemoryEffects encodes them.
  bool hasBody : 1;        // The bitcode defines it.
  bool shared : 1;         // Any package may emit it, and this one does.
  bool noReturn : 1;
};

// What exportBodies wrote for one package: bodies worth inlining, constants worth folding, and the effects of the other
// functions. It never changes once built, so threads share it.
class Exports {
 public:
  explicit Exports(std::string bytes);
  Exports(const Exports&) = delete;

  // Null if the package says nothing of that symbol. `hash` is StringMap's.
  const ExportedSymbol* find(llvm::StringRef symbol, uint32_t hash) const;
  llvm::StringRef bitcode() const { return bitcode_; }

 private:
  std::string bytes_;
  llvm::StringRef bitcode_;
  llvm::StringMap<ExportedSymbol> entries_;
};

// Reports IR that is not valid, which is a fault of lowering. Costs about a twentieth of the other steps.
llvm::Error verify(const llvm::Module& module);

// Sets the target and the attributes that the runtime relies on.
void prepare(llvm::Module& module, const Options& options);

// `dependencies` holds every package that this one depends on, directly or not, in a stable order.
llvm::Error importBodies(llvm::Module& module, llvm::ArrayRef<const Exports*> dependencies, const Options& options);

// 32 hexadecimal digits that cover the module, the options, and the versions of this backend and of LLVM.
std::string hashModule(const llvm::Module& module, const Options& options);

void optimize(llvm::Module& module, const Options& options);

// The bytes of an Exports.
std::string exportBodies(const llvm::Module& module, const Options& options);

// Adds what the collector needs, then generates code. DWARF is written if the compile unit asks for it. The module is
// of no further use.
enum class Output { Object, Assembly, FinalIR };
llvm::Expected<std::string> emitObject(llvm::Module& module, const Options& options, Output output = Output::Object);

void printIR(const llvm::Module& module, llvm::raw_ostream& out);

}  // namespace gort::backend
