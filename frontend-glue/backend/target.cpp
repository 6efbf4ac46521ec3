// The machine that code is generated for, and the attributes that the runtime relies on.
#include "backend/target.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <map>

namespace gort::backend {
namespace {

// Settings that LLVM offers only as command-line options.
constexpr std::pair<const char*, const char*> kLlvmSettings[] = {
    {"enable-implicit-null-checks", "true"},
    // Frames are copied when goroutines share a stack, and recursion multiplies them.
    {"inline-max-stacksize", "1024"},
};

const llvm::Target& initializeTarget() {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  LLVMInitializeX86AsmParser();
  for (auto [name, value] : kLlvmSettings) llvm::cl::getRegisteredOptions().at(name)->addOccurrence(0, name, value);
  std::string error;
  return *llvm::TargetRegistry::lookupTarget(llvm::Triple(kTriple), error);
}

std::unique_ptr<llvm::TargetMachine> createTargetMachine(const Options& options) {
  static const llvm::Target& target = initializeTarget();
  llvm::TargetOptions settings;
  settings.FunctionSections = true;
  settings.DataSections = true;
  settings.UniqueSectionNames = false;
  settings.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  settings.TrapUnreachable = true;
  settings.NoTrapAfterNoreturn = true;
  settings.UseInitArray = true;
  const std::string cpu = options.amd64Level > 1 ? "x86-64-v" + std::to_string(options.amd64Level) : "x86-64";
  return std::unique_ptr<llvm::TargetMachine>(
      target.createTargetMachine(llvm::Triple(kTriple), cpu, "", settings, llvm::Reloc::Static, llvm::CodeModel::Small,
                                 options.optimize ? llvm::CodeGenOptLevel::Default : llvm::CodeGenOptLevel::None));
}

llvm::AttrBuilder definitionAttributes(llvm::LLVMContext& context, const Options& options) {
  llvm::AttrBuilder attributes(context);
  attributes.addAttribute("frame-pointer", options.optimize ? "non-leaf" : "all");
  attributes.addAttribute("disable-tail-calls", "true");
  attributes.addAttribute("probe-stack", "inline-asm");
  attributes.addAttribute("tune-cpu", "generic");
  attributes.addAttribute(llvm::Attribute::NoRedZone);
  return attributes;
}

// Two calls that became one would report the same line, so no call may be merged with another.
void keepIndirectCallsApart(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call != nullptr && call->getCalledFunction() == nullptr) call->setCannotMerge();
  }
}

void prepareFunction(llvm::Function& function, const llvm::AttrBuilder& forDefinitions) {
  function.setDoesNotThrow();
  function.addFnAttr(llvm::Attribute::NoMerge);
  if (function.isDeclaration()) return;
  function.addFnAttrs(forDefinitions);
  keepIndirectCallsApart(function);
  if (function.hasFnAttribute(kNoPreemptAttribute) && !function.hasFnAttribute(llvm::Attribute::AlwaysInline))
    function.addFnAttr(llvm::Attribute::NoInline);
}

// The overlay's way to keep plain memory accesses in order. It costs no instruction.
void lowerCompilerFences(llvm::Module& module) {
  llvm::Function* fence = module.getFunction("gort_compiler_fence");
  if (fence == nullptr) return;
  for (llvm::User* user : llvm::make_early_inc_range(fence->users())) {
    auto* call = llvm::cast<llvm::CallInst>(user);
    new llvm::FenceInst(module.getContext(), llvm::AtomicOrdering::SequentiallyConsistent,
                        llvm::SyncScope::SingleThread, call->getIterator());
    call->eraseFromParent();
  }
}

}  // namespace

llvm::TargetMachine& targetMachine(const Options& options) {
  thread_local std::map<std::pair<bool, unsigned>, std::unique_ptr<llvm::TargetMachine>> machines;
  auto& machine = machines[{options.optimize, options.amd64Level}];
  if (!machine) machine = createTargetMachine(options);
  return *machine;
}

void prepare(llvm::Module& module, const Options& options) {
  module.setTargetTriple(llvm::Triple(kTriple));
  module.setDataLayout(kDataLayout);
  lowerCompilerFences(module);
  const llvm::AttrBuilder forDefinitions = definitionAttributes(module.getContext(), options);
  for (llvm::Function& function : module) {
    if (!function.isIntrinsic()) prepareFunction(function, forDefinitions);
  }
  for (llvm::GlobalObject& object : module.global_objects()) {
    if (!object.hasExternalWeakLinkage() && !object.getName().starts_with("llvm.")) object.setDSOLocal(true);
  }
}

}  // namespace gort::backend
