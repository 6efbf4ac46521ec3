// What a package offers to those that depend on it. The bytes are a count of symbols; for each, its ExportedSymbol and
// its name, ended by a zero byte; and then a bitcode module, aligned to a word.
#include <llvm/Analysis/InlineCost.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "backend/backend.h"
#include "backend/function_shape.h"
#include "backend/inline_policy.h"

namespace gort::backend {
namespace {

using GlobalSet = llvm::SmallPtrSet<const llvm::GlobalValue*, 16>;

constexpr size_t kBitcodeAlignment = 8;
constexpr uint64_t kLargestCopiedConstant = 512;
constexpr size_t kMostCopiesPerBody = 24;

bool isSmallConstant(const llvm::GlobalVariable& variable) {
  return variable.isConstant() && variable.hasDefinitiveInitializer() &&
         variable.getDataLayout().getTypeAllocSize(variable.getValueType()) <= kLargestCopiedConstant;
}

// True of itabs, func values and layouts, which are worth folding. False of type descriptors, which hold offsets.
bool holdsNoExpression(const llvm::Constant& constant) {
  if (!llvm::isa<llvm::ConstantAggregate>(constant)) return !llvm::isa<llvm::ConstantExpr>(constant);
  return llvm::all_of(constant.operand_values(),
                      [](const auto* operand) { return holdsNoExpression(*llvm::cast<llvm::Constant>(operand)); });
}

bool isWorthInlining(const llvm::Function& function) {
  if (function.isDeclaration() || function.hasFnAttribute(llvm::Attribute::NoInline) || function.isInterposable())
    return false;
  if (function.hasFnAttribute(llvm::Attribute::AlwaysInline)) return true;
  const unsigned limit = kLargestExportedBody * (function.hasFnAttribute(llvm::Attribute::InlineHint) ? 2 : 1);
  return !function.doesNotReturn() && hotSize(function, limit) <= limit &&
         llvm::isInlineViable(const_cast<llvm::Function&>(function)).isSuccess();
}

// The definitions that travel with one body. Local symbols cannot be named from outside, so they must be copied.
class Luggage {
 public:
  bool addBody(const llvm::Function& function) {
    if (!definitions_.insert(&function).second) return true;
    return llvm::all_of(llvm::instructions(function),
                        [&](const llvm::Instruction& instruction) { return addOperands(instruction); });
  }

  const GlobalSet& definitions() const { return definitions_; }

 private:
  bool addOperands(const llvm::User& user) {
    return llvm::all_of(user.operand_values(), [&](const llvm::Value* operand) {
      if (const auto* global = llvm::dyn_cast<llvm::GlobalValue>(operand)) return addGlobal(*global);
      const auto* constant = llvm::dyn_cast<llvm::Constant>(operand);
      return constant == nullptr || addOperands(*constant);
    });
  }

  bool addGlobal(const llvm::GlobalValue& global) {
    if (definitions_.contains(&global)) return true;
    const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
    if (!global.hasLocalLinkage()) {
      if (variable == nullptr || !isSmallConstant(*variable) || !holdsNoExpression(*variable->getInitializer()))
        return true;
      definitions_.insert(variable);
      return addOperands(*variable);
    }
    if (definitions_.size() > kMostCopiesPerBody) return false;
    if (const auto* function = llvm::dyn_cast<llvm::Function>(&global))
      return isWorthInlining(*function) && addBody(*function);
    if (variable == nullptr || !isSmallConstant(*variable) || !variable->hasAtLeastLocalUnnamedAddr()) return false;
    definitions_.insert(variable);
    return addOperands(*variable);
  }

  GlobalSet definitions_;
};

GlobalSet selectDefinitions(const llvm::Module& module) {
  GlobalSet selected;
  for (const llvm::Function& function : module) {
    Luggage luggage;
    if (!function.hasLocalLinkage() && isWorthInlining(function) && luggage.addBody(function))
      selected.insert_range(luggage.definitions());
  }
  return selected;
}

void writeBitcode(const llvm::Module& module, const GlobalSet& definitions, llvm::raw_ostream& out) {
  llvm::ValueToValueMapTy map;
  const auto copy = llvm::CloneModule(module, map, [&](const auto* global) { return definitions.contains(global); });
  for (llvm::GlobalObject& object : llvm::make_early_inc_range(copy->global_objects())) {
    object.setComdat(nullptr);
    object.setMetadata(llvm::LLVMContext::MD_associated, nullptr);
    if (object.isDeclaration() && object.use_empty()) object.eraseFromParent();
  }
  llvm::SmallVector<char, 0> bytes;
  llvm::BitcodeWriter writer(bytes);
  writer.writeModule(*copy);
  writer.writeStrtab();
  out << llvm::StringRef(bytes.data(), bytes.size());
}

template <typename T>
void writeRaw(llvm::raw_ostream& out, const T& value) {
  out.write(reinterpret_cast<const char*>(&value), sizeof value);
}

template <typename T>
T consumeRaw(llvm::StringRef& bytes) {
  T value;
  std::memcpy(&value, bytes.data(), sizeof value);
  bytes = bytes.drop_front(sizeof value);
  return value;
}

void writeSymbols(const llvm::Module& module, const GlobalSet& definitions, llvm::raw_ostream& out) {
  const uint32_t unknownEffects = llvm::MemoryEffects::unknown().toIntValue();
  std::string entries;
  llvm::raw_string_ostream entriesOut(entries);
  uint32_t count = 0;
  for (const llvm::GlobalObject& object : module.global_objects()) {
    if (object.isDeclarationForLinker() || object.hasLocalLinkage()) continue;
    const auto* function = llvm::dyn_cast<llvm::Function>(&object);
    ExportedSymbol symbol;
    std::memset(&symbol, 0, sizeof symbol);
    symbol.memoryEffects = function != nullptr ? function->getMemoryEffects().toIntValue() : unknownEffects;
    symbol.hasBody = definitions.contains(&object);
    symbol.shared = object.hasLinkOnceODRLinkage();
    symbol.noReturn = function != nullptr && function->doesNotReturn();
    if (!symbol.hasBody && !symbol.shared && !symbol.noReturn && symbol.memoryEffects == unknownEffects) continue;
    writeRaw(entriesOut, symbol);
    entriesOut << object.getName() << '\0';
    ++count;
  }
  writeRaw(out, count);
  out << entries;
  out.write_zeros(llvm::offsetToAlignment(out.tell(), llvm::Align(kBitcodeAlignment)));
}

}  // namespace

Exports::Exports(std::string bytes) : bytes_(std::move(bytes)) {
  llvm::StringRef rest = bytes_;
  if (rest.empty()) return;
  const auto count = consumeRaw<uint32_t>(rest);
  entries_ = llvm::StringMap<ExportedSymbol>(count);
  for (uint32_t i = 0; i < count; ++i) {
    const auto symbol = consumeRaw<ExportedSymbol>(rest);
    const auto [name, next] = rest.split('\0');
    entries_.try_emplace(name, symbol);
    rest = next;
  }
  bitcode_ = llvm::StringRef(bytes_).substr(llvm::alignTo(bytes_.size() - rest.size(), kBitcodeAlignment));
}

const ExportedSymbol* Exports::find(llvm::StringRef symbol, uint32_t hash) const {
  const auto entry = entries_.find(symbol, hash);
  return entry == entries_.end() ? nullptr : &entry->second;
}

std::string exportBodies(const llvm::Module& module, const Options& options) {
  const GlobalSet definitions = options.optimize && options.inlining ? selectDefinitions(module) : GlobalSet();
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  writeSymbols(module, definitions, out);
  if (!definitions.empty()) writeBitcode(module, definitions, out);
  return bytes;
}

}  // namespace gort::backend
