// Takes from a package's dependencies what they have compiled already: it drops the shared definitions that they emit,
// and copies in the bodies that they offer for inlining.
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include <map>

#include "backend/backend.h"

namespace gort::backend {
namespace {

struct Provider {
  const Exports* package = nullptr;
  const ExportedSymbol* symbol = nullptr;
};

Provider findProvider(llvm::ArrayRef<const Exports*> dependencies, llvm::StringRef name) {
  const uint32_t hash = llvm::StringMapImpl::hash(name);
  for (const Exports* package : dependencies) {
    if (const ExportedSymbol* symbol = package->find(name, hash)) return {package, symbol};
  }
  return {};
}

bool describesForeignSymbol(const llvm::Constant* constant) {
  const auto* entry = llvm::dyn_cast<llvm::GlobalVariable>(constant);
  const llvm::MDNode* associated = entry != nullptr ? entry->getMetadata(llvm::LLVMContext::MD_associated) : nullptr;
  return associated != nullptr &&
         llvm::mdconst::extract<llvm::GlobalValue>(associated->getOperand(0))->isDeclarationForLinker();
}

void dropSharedDefinitions(llvm::Module& module, llvm::ArrayRef<const Exports*> dependencies) {
  llvm::SmallPtrSet<const llvm::Comdat*, 32> droppedGroups;
  for (llvm::GlobalObject& object : module.global_objects()) {
    if (!object.hasLinkOnceODRLinkage()) continue;
    const Provider provider = findProvider(dependencies, object.getName());
    if (provider.symbol == nullptr || !provider.symbol->shared) continue;
    if (object.hasComdat()) droppedGroups.insert(object.getComdat());
    if (auto* function = llvm::dyn_cast<llvm::Function>(&object)) {
      function->deleteBody();
    } else {
      object.setLinkage(llvm::GlobalValue::AvailableExternallyLinkage);
    }
  }
  // A group without its definition could win at link time, and displace the complete one.
  for (llvm::GlobalObject& object : module.global_objects()) {
    if (droppedGroups.contains(object.getComdat())) object.setComdat(nullptr);
  }
  llvm::removeFromUsedLists(module, describesForeignSymbol);
}

// Moves definitions out of lazily loaded bitcode. Symbols are matched by name, and local ones are copied.
class Importer final : llvm::ValueMaterializer {
 public:
  Importer(llvm::Module& module, llvm::ArrayRef<const Exports*> dependencies)
      : module_(module), dependencies_(dependencies) {}

  llvm::Error run() {
    for (llvm::Function& function : module_) {
      if (!function.isDeclaration()) wantOperandsOf(function);
    }
    while (!wanted_.empty() || !copies_.empty()) {
      llvm::Error error = copies_.empty() ? import(*wanted_.pop_back_val()) : define(copies_.pop_back_val());
      if (error) return error;
    }
    return llvm::Error::success();
  }

 private:
  struct Copy {
    llvm::GlobalObject* from;
    llvm::GlobalObject* to;
  };

  void wantOperandsOf(llvm::Function& function) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      for (llvm::Value* operand : instruction.operand_values()) {
        if (auto* object = llvm::dyn_cast<llvm::GlobalObject>(operand)) want(*object);
      }
    }
  }

  void want(llvm::GlobalObject& object) {
    if (!seen_.insert(&object).second) return;
    if (object.isDeclaration()) {
      if (!object.getName().starts_with("llvm.")) wanted_.push_back(&object);
    } else if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&object); variable && variable->isConstant()) {
      wantFunctionsIn(*variable->getInitializer());
    }
  }

  // The code behind an itab or a func value, which a call may turn out to reach.
  void wantFunctionsIn(llvm::Constant& constant) {
    if (auto* function = llvm::dyn_cast<llvm::Function>(&constant)) return want(*function);
    if (!llvm::isa<llvm::ConstantAggregate>(constant)) return;
    for (llvm::Value* element : constant.operand_values()) wantFunctionsIn(*llvm::cast<llvm::Constant>(element));
  }

  llvm::Error import(llvm::GlobalObject& object) {
    const Provider provider = findProvider(dependencies_, object.getName());
    if (provider.symbol == nullptr) return llvm::Error::success();
    auto* function = llvm::dyn_cast<llvm::Function>(&object);
    if (!provider.symbol->hasBody) {
      if (function != nullptr) addEffects(*function, *provider.symbol);
      return llvm::Error::success();
    }
    llvm::Expected<llvm::Module&> source = load(*provider.package);
    if (!source) return source.takeError();
    auto& original = llvm::cast<llvm::GlobalObject>(*source->getNamedValue(object.getName()));
    // The two sides of a linkname may disagree about types.
    if (original.getValueID() != object.getValueID() ||
        (function != nullptr && original.getValueType() != object.getValueType()))
      return llvm::Error::success();
    object.setLinkage(llvm::GlobalValue::AvailableExternallyLinkage);
    return define({&original, &object});
  }

  static void addEffects(llvm::Function& function, const ExportedSymbol& symbol) {
    // Argument memory means something else if a linkname turns a pointer parameter into an integer.
    const auto effects = llvm::MemoryEffects::createFromIntValue(symbol.memoryEffects);
    const llvm::MemoryEffects anywhere(effects.getModRef());
    if (anywhere != llvm::MemoryEffects::unknown()) function.setMemoryEffects(function.getMemoryEffects() & anywhere);
    if (symbol.noReturn) function.setDoesNotReturn();
  }

  llvm::Expected<llvm::Module&> load(const Exports& package) {
    std::unique_ptr<llvm::Module>& source = sources_[&package];
    if (!source) {
      auto loaded = llvm::getLazyBitcodeModule({package.bitcode(), "exports"}, module_.getContext(),
                                               /*ShouldLazyLoadMetadata=*/true, /*IsImporting=*/true);
      if (!loaded) return loaded.takeError();
      source = std::move(*loaded);
    }
    return *source;
  }

  llvm::Error define(Copy copy) {
    llvm::ValueMapper mapper(map_, llvm::RF_NoModuleLevelChanges | llvm::RF_IgnoreMissingLocals, nullptr, this);
    if (auto* from = llvm::dyn_cast<llvm::GlobalVariable>(copy.from)) {
      auto& to = llvm::cast<llvm::GlobalVariable>(*copy.to);
      to.replaceInitializer(mapper.mapConstant(*from->getInitializer()));
      to.setConstant(true);
      to.setAlignment(from->getAlign());
      wantFunctionsIn(*to.getInitializer());
      return llvm::Error::success();
    }
    auto& from = llvm::cast<llvm::Function>(*copy.from);
    auto& to = llvm::cast<llvm::Function>(*copy.to);
    if (llvm::Error error = from.materialize()) return error;
    to.setAttributes(from.getAttributes());
    to.setSubprogram(from.getSubprogram());
    to.stealArgumentListFrom(from);
    to.splice(to.end(), &from);
    mapper.remapFunction(to);
    listCompileUnits(to);
    wantOperandsOf(to);
    return llvm::Error::success();
  }

  void listCompileUnits(const llvm::Function& function) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      for (const llvm::DILocation* at = instruction.getDebugLoc(); at != nullptr; at = at->getInlinedAt()) {
        llvm::DICompileUnit* unit = at->getScope()->getSubprogram()->getUnit();
        if (units_.insert(unit).second) module_.getOrInsertNamedMetadata("llvm.dbg.cu")->addOperand(unit);
      }
    }
  }

  llvm::Value* materialize(llvm::Value* value) override {
    auto* original = llvm::dyn_cast<llvm::GlobalObject>(value);
    if (original == nullptr || original->getParent() == &module_) return nullptr;
    if (!original->hasLocalLinkage()) {
      llvm::GlobalValue* existing = module_.getNamedValue(original->getName());
      if (existing != nullptr && !existing->hasLocalLinkage()) return existing;
      if (existing != nullptr) existing->setName(original->getName() + ".local");
      return declare(*original);
    }
    llvm::GlobalObject* copy = declare(*original);
    copy->setLinkage(original->getLinkage());
    seen_.insert(copy);
    copies_.push_back({original, copy});
    return copy;
  }

  llvm::GlobalObject* declare(const llvm::GlobalObject& original) {
    const auto linkage = original.hasExternalWeakLinkage() ? original.getLinkage() : llvm::GlobalValue::ExternalLinkage;
    if (const auto* function = llvm::dyn_cast<llvm::Function>(&original)) {
      auto* copy = llvm::Function::Create(function->getFunctionType(), linkage, function->getName(), module_);
      copy->copyAttributesFrom(function);
      return copy;
    }
    const auto& variable = llvm::cast<llvm::GlobalVariable>(original);
    auto* copy = new llvm::GlobalVariable(module_, variable.getValueType(), variable.isConstant(), linkage, nullptr,
                                          variable.getName());
    copy->copyAttributesFrom(&variable);
    return copy;
  }

  llvm::Module& module_;
  llvm::ArrayRef<const Exports*> dependencies_;
  std::map<const Exports*, std::unique_ptr<llvm::Module>> sources_;
  llvm::ValueToValueMapTy map_;
  llvm::SmallPtrSet<const llvm::GlobalObject*, 32> seen_;
  llvm::SmallVector<llvm::GlobalObject*> wanted_;
  llvm::SmallVector<Copy> copies_;
  llvm::SmallPtrSet<const llvm::DICompileUnit*, 8> units_;
};

}  // namespace

llvm::Error importBodies(llvm::Module& module, llvm::ArrayRef<const Exports*> dependencies, const Options& options) {
  dropSharedDefinitions(module, dependencies);
  if (!options.optimize || !options.inlining) return llvm::Error::success();
  return Importer(module, dependencies).run();
}

}  // namespace gort::backend
