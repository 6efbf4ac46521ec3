// Tells the optimiser what the heap's functions do.
//
// They are described as touching no visible memory but their arguments, although a collection may run inside them. That
// is sound because a collection may equally run between any two instructions.
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/ModRef.h>

#include "backend/gc.h"
#include "backend/gc_calls.h"

namespace gort::backend {
namespace {

using namespace llvm;

void describeEffects(Function& function, ModRefInfo arguments) {
  function.setMemoryEffects(MemoryEffects::inaccessibleMemOnly() | MemoryEffects::argMemOnly(arguments));
  function.setDoesNotThrow();
  function.setWillReturn();
  function.addFnAttr(Attribute::NoCallback);
}

void describeAllocator(Function& allocator, AllocFnKind contents) {
  LLVMContext& context = allocator.getContext();
  describeEffects(allocator, ModRefInfo::Ref);
  allocator.addFnAttr(Attribute::getWithAllocKind(context, AllocFnKind::Alloc | contents));
  allocator.addFnAttr("alloc-family", "gort");
  allocator.addRetAttr(Attribute::NoAlias);
  allocator.addRetAttr(Attribute::NonNull);
  for (User* user : allocator.users()) {
    auto* call = dyn_cast<CallInst>(user);
    if (!call) continue;
    rememberLayout(call->getArgOperand(0));
    auto layout = allocatedLayout(*call);
    if (!layout || layout->size == 0) continue;
    call->addDereferenceableRetAttr(layout->size);
    call->addRetAttr(Attribute::getWithAlignment(context, Align(kWordBytes)));
  }
}

// Of the pointer parameters, all but `destination` are only read.
void describeWriter(Function& writer, unsigned destination) {
  describeEffects(writer, ModRefInfo::ModRef);
  for (Argument& parameter : writer.args()) {
    if (!parameter.getType()->isPointerTy()) continue;
    parameter.addAttr(Attribute::getWithCaptureInfo(writer.getContext(), CaptureInfo::none()));
    if (parameter.getArgNo() != destination) parameter.addAttr(Attribute::ReadOnly);
  }
}

}  // namespace

void prepareForCollector(Module& module, const Options& options) {
  if (!options.optimize) return;
  for (StringRef name : {"gort_newobject", "gort_newarray", "gort_alloc_bytes"})
    if (Function* allocator = module.getFunction(name)) describeAllocator(*allocator, AllocFnKind::Zeroed);
  if (Function* allocator = module.getFunction("gort_alloc_bytes_uncleared"))
    describeAllocator(*allocator, AllocFnKind::Unknown);
  for (StringRef name : {"gort_memmove", "gort_memclr"})
    if (Function* writer = module.getFunction(name)) describeWriter(*writer, 0);
  for (StringRef name : {"gort_typedmemmove", "gort_typedslicecopy", "gort_typedmemclr"}) {
    Function* writer = module.getFunction(name);
    if (!writer) continue;
    describeWriter(*writer, 1);
    for (User* user : make_early_inc_range(writer->users())) {
      auto* call = dyn_cast<CallInst>(user);
      if (!call) continue;
      rememberLayout(call->getArgOperand(0));
      simplifyTypedWrite(*call);
    }
  }
}

}  // namespace gort::backend
