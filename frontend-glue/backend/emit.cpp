// Code generation. The pipeline is assembled here because LLVM's own entry point hides the printer that our code table
// attaches to.
#include <llvm/Analysis/RuntimeLibcallInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/CodeGen/AsmPrinter.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/PassInfo.h>
#include <llvm/Target/TargetMachine.h>

#include "backend/backend.h"
#include "backend/byte_routines.h"
#include "backend/code_table.h"
#include "backend/gc.h"
#include "backend/saved_registers.h"
#include "backend/slot_liveness.h"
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

// Passes for what Go code never has (tiles, exceptions, instrumentation, hardening), and a few that cost more than they
// gain. Each takes time in every function, and most make an analysis run again.
constexpr llvm::StringLiteral kSkippedPasses[] = {
    "x86-lower-amx-intrinsics", "x86-lower-amx-type", "tilepreconfig", "x86-tile-config", "x86-lower-tile-copy",
    "gc-lowering", "shadow-stack-gc-lowering", "gc-analysis", "fixup-statepoint-caller-saved", "stackmap-liveness",
    "objc-arc-contract", "dwarf-eh-prepare", "funclet-layout", "safe-stack", "indirectbr-expand", "replace-with-veclib",
    "partially-inline-libcalls", "post-inline-ee-instrument", "fentry-insert", "xray-instrumentation",
    "patchable-function", "pseudo-probe-inserter", "machine-sanmd", "stack-frame-layout", "kcfi", "x86-slh",
    "x86-lvi-load", "x86-lvi-ret", "x86-seses", "x86-return-thunks", "regallocscoringpass", "post-RA-sched",
    "x86-partial-reduction", "consthoist", "early-ifcvt", "x86-domain-reassignment", "x86-optimize-leas",
    "detect-dead-lanes", "rename-independent-subregs",
    // It turns conditional moves into branches, which would undo constant-time code.
    "x86-cmov-conversion"};
constexpr llvm::StringLiteral kDebuggerPasses[] = {"livedebugvalues", "removeredundantdebugvalues",
                                                   "cfi-instr-inserter"};

// Calls a function that moves no instruction.
class Inspection final : public llvm::MachineFunctionPass {
 public:
  explicit Inspection(std::function<void(llvm::MachineFunction&)> inspect)
      : MachineFunctionPass(id_), inspect_(std::move(inspect)) {}

  void getAnalysisUsage(llvm::AnalysisUsage& usage) const override {
    usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(llvm::MachineFunction& function) override {
    inspect_(function);
    return false;
  }

 private:
  static inline char id_;
  std::function<void(llvm::MachineFunction&)> inspect_;
};

class LeanPassManager final : public llvm::legacy::PassManager {
 public:
  explicit LeanPassManager(const llvm::Module& module) : forDebugger_(!module.debug_compile_units().empty()) {}

  void add(llvm::Pass* pass) override {
    std::unique_ptr<llvm::Pass> owned(pass);
    const llvm::PassInfo* info = llvm::Pass::lookupPassInfo(pass->getPassID());
    const llvm::StringRef name = info != nullptr ? info->getPassArgument() : "";
    if (llvm::is_contained(kSkippedPasses, name) || (!forDebugger_ && llvm::is_contained(kDebuggerPasses, name)))
      return;
    const bool mergesSlots = name == "stack-coloring";
    if (mergesSlots) inspect([this](llvm::MachineFunction& function) { liveness.findScopes(function); });
    if (name == "prologepilog") inspect([this](llvm::MachineFunction& function) { liveness.findLaterUses(function); });
    PassManager::add(owned.release());
    if (mergesSlots) inspect([this](llvm::MachineFunction&) { liveness.followMerges(); });
  }

  void inspect(std::function<void(llvm::MachineFunction&)> step) { PassManager::add(new Inspection(std::move(step))); }

  // Of the function that is going through the passes.
  SlotLiveness liveness;

 private:
  const bool forDebugger_;
};

void addMachinePasses(llvm::TargetMachine& machine, llvm::legacy::PassManager& passes,
                      llvm::MachineModuleInfoWrapperPass* moduleInfo) {
  passes.add(new llvm::TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
  // Without it LLVM believes that there is no memcpy, and copies a byte at a time.
  passes.add(new llvm::RuntimeLibraryInfoWrapper(machine.getTargetTriple()));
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
  useOwnComparison(module);
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream out(bytes);
  if (output == Output::FinalIR) {
    printIR(module, out);
    return std::string(bytes);
  }
  escapeSymbolNames(module);
  {
    llvm::TargetMachine& machine = targetMachine(options);
    LeanPassManager passes(module);
    auto* moduleInfo = new llvm::MachineModuleInfoWrapperPass(&machine);
    addMachinePasses(machine, passes, moduleInfo);
    const auto type =
        output == Output::Object ? llvm::CodeGenFileType::ObjectFile : llvm::CodeGenFileType::AssemblyFile;
    auto streamer = machine.createMCStreamer(out, nullptr, type, moduleInfo->getMMI().getContext());
    if (!streamer) return streamer.takeError();
    llvm::AsmPrinter* printer = machine.getTarget().createAsmPrinter(machine, std::move(*streamer));
    addCodeTableWriter(*printer, passes.liveness);
    passes.inspect(clearDeadRegistersBeforeWaits);
    passes.add(printer);
    passes.add(llvm::createFreeMachineFunctionPass());
    passes.run(module);
  }
  return std::string(bytes);
}

}  // namespace gort::backend
