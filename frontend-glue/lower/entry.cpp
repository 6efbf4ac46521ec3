// The module that ties a program together: C's main, and what the overlay needs to know of the whole program.
#include "lower/emitter.h"

namespace gort::lower {
namespace {

void define(Unit& unit, const std::string& symbol, const check::FuncType* signature,
            llvm::function_ref<Values(Emitter&)> body) {
  Emitter emit(unit, {unit.createFunction(symbol, signature), signature});
  emit.returnValues(body(emit));
}

void defineCalls(Unit& unit, const std::string& symbol, llvm::ArrayRef<std::string> packages, const char* function) {
  const check::FuncType* signature = check::FuncType::get({}, {});
  define(unit, symbol, signature, [&](Emitter& emit) {
    for (const std::string& path : packages)
      emit.call({unit.declareFunction(symbolPrefix(path) + "." + function, signature), signature}, {});
    return Values();
  });
}

void defineSectionBounds(Unit& unit, const std::string& symbol, const std::string& section) {
  define(unit, symbol, check::FuncType::get({}, {unsafePointerType(), unsafePointerType()}), [&](Emitter&) {
    Values bounds;
    for (const char* edge : {"__start_", "__stop_"}) {
      llvm::GlobalVariable* bound = unit.declareGlobal(edge + section, 0, kWordSize);
      bound->setLinkage(llvm::GlobalValue::ExternalWeakLinkage);
      bounds.push_back({unsafePointerType(), {bound}});
    }
    return bounds;
  });
}

void defineMain(Unit& unit) {
  llvm::Function* main = llvm::Function::Create(llvm::FunctionType::get(unit.i32, {unit.i32, unit.ptr}, false),
                                                llvm::GlobalValue::ExternalLinkage, "main", unit.module);
  const check::FuncType* signature = check::FuncType::get({runeType(), unsafePointerType()}, {});
  Emitter emit(unit, {main, signature});
  emit.call({unit.declareFunction("runtime.start", signature), signature},
            {{runeType(), {main->getArg(0)}}, {unsafePointerType(), {main->getArg(1)}}});
  emit.ir.CreateRet(emit.ir.getInt32(0));
}

}  // namespace

std::unique_ptr<llvm::Module> lowerEntry(llvm::ArrayRef<std::string> runtimePackages,
                                         llvm::ArrayRef<std::string> programPackages, llvm::LLVMContext& context) {
  std::unique_ptr<llvm::Module> module = createModule("entry", context);
  Options options;
  Unit unit(*module, nullptr, options);
  defineCalls(unit, "runtime.initRuntime", runtimePackages, "init");
  defineCalls(unit, "runtime.initProgram", programPackages, "init");
  defineCalls(unit, "runtime.mainMain", std::string("main"), "main");
  defineSectionBounds(unit, "runtime.typeLinks", "gort_typelinks");
  defineSectionBounds(unit, "runtime.globalRoots", "gort_roots");
  defineMain(unit);
  unit.finish();
  return module;
}

}  // namespace gort::lower
