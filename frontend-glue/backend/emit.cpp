// Code generation. The pipeline is assembled here because LLVM's own entry point hides the printer that our code table
// attaches to.
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/CodeGen/AsmPrinter.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>

#include "backend/backend.h"
#include "backend/code_table.h"
#include "backend/gc.h"
#include "backend/long_copies.h"
#include "backend/target.h"

namespace gort::backend {
namespace {

// A linker reads what follows an @ as a symbol version. Struct tags and directory names can hold one.
void escapeSymbolNames(llvm::Module& module) {
  for (llvm::GlobalValue& global : module.global_values()) {
    if (!global.getName().contains('@')) continue;
    std::string name = global.getName().str();
    llvm::replace(name, '@', '\x7f');
    global.setName(name);
  }
}

void addMachinePasses(llvm::TargetMachine& machine, llvm::legacy::PassManager& passes,
                      llvm::MachineModuleInfoWrapperPass* moduleInfo) {
  passes.add(new llvm::TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
  passes.add(llvm::createTargetTransformInfoWrapperPass(machine.getTargetIRAnalysis()));
  llvm::TargetPassConfig* config = machine.createPassConfig(passes);
  config->setDisableVerify(true);
  config->setEnableTailMerge(false);
  passes.add(config);
  passes.add(moduleInfo);
  config->addISelPasses();
  config->addMachinePasses();
  config->setInitialized();
}

}  // namespace

llvm::Expected<std::string> emitObject(llvm::Module& module, const Options& options, Output output) {
  lowerForCollector(module, options);
  makeLongCopiesPreemptible(module);
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream out(bytes);
  if (output == Output::FinalIR) {
    printIR(module, out);
    return std::string(bytes);
  }
  escapeSymbolNames(module);
  {
    llvm::TargetMachine& machine = targetMachine(options);
    llvm::legacy::PassManager passes;
    auto* moduleInfo = new llvm::MachineModuleInfoWrapperPass(&machine);
    addMachinePasses(machine, passes, moduleInfo);
    const auto type =
        output == Output::Object ? llvm::CodeGenFileType::ObjectFile : llvm::CodeGenFileType::AssemblyFile;
    auto streamer = machine.createMCStreamer(out, nullptr, type, moduleInfo->getMMI().getContext());
    if (!streamer) return streamer.takeError();
    llvm::AsmPrinter* printer = machine.getTarget().createAsmPrinter(machine, std::move(*streamer));
    addCodeTableWriter(*printer);
    passes.add(printer);
    passes.add(llvm::createFreeMachineFunctionPass());
    passes.run(module);
  }
  return std::string(bytes);
}

}  // namespace gort::backend
