#include "lower/unit.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "backend/backend.h"
#include "check/substitute.h"
#include "diag/diagnostics.h"
#include "lower/function.h"
#include "lower/leak_attributes.h"

namespace gort::lower {
namespace {

// A few lines of generic code can ask for exponentially many.
constexpr size_t kMaxInstances = 100'000;

GORT_DIAGNOSTIC(TooManyInstances, Error, "one package needs more than {0} instances of generic functions", size_t);

struct RuntimeSignature {
  bool isGo;
  llvm::StringLiteral name;
  llvm::StringLiteral parameters;
  llvm::StringLiteral results;
  Effects effects;
};

constexpr RuntimeSignature kRuntimeSignatures[] = {
#define GO_CALL(name, parameters, results, effects) {true, "runtime." #name, parameters, results, Effects::effects},
#define C_CALL(name, parameters, results, effects) {false, #name, parameters, results, Effects::effects},
#include "lower/runtime_calls.def"
};

llvm::SmallVector<llvm::Type*, 8> typesOf(llvm::StringRef letters, const Unit& unit) {
  llvm::SmallVector<llvm::Type*, 8> types;
  for (char letter : letters) {
    switch (letter) {
      case 'p': types.push_back(unit.ptr); break;
      case 'l': types.push_back(unit.i64); break;
      case 'i': types.push_back(unit.i32); break;
      case 'b': types.push_back(unit.i8); break;
      default: types.push_back(llvm::Type::getDoubleTy(unit.context));
    }
  }
  return types;
}

}  // namespace

std::unique_ptr<llvm::Module> createModule(llvm::StringRef name, llvm::LLVMContext& context) {
  auto module = std::make_unique<llvm::Module>(name, context);
  module->setTargetTriple(llvm::Triple(backend::kTriple));
  module->setDataLayout(backend::kDataLayout);
  return module;
}

Unit::Unit(llvm::Module& module, const check::Package* package, const Options& options)
    : module(module),
      context(module.getContext()),
      package(package),
      options(options),
      debug(module, options),
      ptr(llvm::PointerType::get(context, 0)),
      i8(llvm::Type::getInt8Ty(context)),
      i32(llvm::Type::getInt32Ty(context)),
      i64(llvm::Type::getInt64Ty(context)) {
  llvm::MDBuilder metadata(context);
  llvm::MDNode* root = metadata.createTBAARoot("go");
  auto access = [&](llvm::StringRef name) {
    llvm::MDNode* type = metadata.createTBAAScalarTypeNode(name, root);
    return metadata.createTBAAStructTagNode(type, type, 0);
  };
  numberAccess = access("number");
  headerAccess = access("header");
  lengthRange = metadata.createRange(llvm::APInt(64, 0), llvm::APInt::getSignedMinValue(64));
  boolRange = metadata.createRange(llvm::APInt(8, 0), llvm::APInt(8, 2));
  emptyNode = llvm::MDNode::get(context, {});
}

void Unit::finish() {
  for (; !pending_.empty() && !(options.diags && options.diags->hasErrors()); pending_.pop_front()) pending_.front()();
  if (!tableEntries_.empty()) llvm::appendToCompilerUsed(module, tableEntries_);
  debug.finish();
}

const Convention& Unit::convention(const check::FuncType* signature) {
  std::unique_ptr<Convention>& known = conventions_[signature];
  if (!known) known = std::make_unique<Convention>(signature, context);
  return *known;
}

llvm::Function* Unit::declareFunction(const std::string& symbol, const check::FuncType* signature) {
  llvm::Function* known = module.getFunction(symbol);
  return known ? known : createFunction(symbol, signature);
}

llvm::Function* Unit::createFunction(const std::string& symbol, const check::FuncType* signature) {
  const Convention& assigned = convention(signature);
  auto* function = llvm::Function::Create(assigned.type, llvm::GlobalValue::ExternalLinkage, symbol, module);
  function->setCallingConv(llvm::CallingConv::Swift);
  function->setAttributes(assigned.attributes);
  function->setDoesNotThrow();
  function->setDSOLocal(true);
  if (symbol == "syscall.rawVforkSyscall") function->addFnAttr(llvm::Attribute::ReturnsTwice);
  return function;
}

void Unit::share(llvm::GlobalObject* object) {
  object->setLinkage(llvm::GlobalValue::LinkOnceODRLinkage);
  object->setComdat(module.getOrInsertComdat(object->getName()));
}

llvm::Function* Unit::sharedFunction(const std::string& symbol, const check::FuncType* signature,
                                     std::function<void(llvm::Function*)> define) {
  if (llvm::Function* known = module.getFunction(symbol)) return known;
  llvm::Function* function = declareFunction(symbol, signature);
  share(function);
  later([function, define = std::move(define)] { define(function); });
  return function;
}

Code Unit::function(check::Func& func, TypeList typeArgs) {
  if (auto known = functions_.find(&func); known != functions_.end()) return known->second;
  const check::FuncType* signature =
      func.isMethod() ? withReceiver(func.receiverType(), func.funcType()) : func.funcType();
  std::string symbol = functionName(func, typeArgs).symbol;
  auto described = [&](llvm::Function* function) {
    describeLeaks(func, convention(signature), *function);
    return Code{function, signature};
  };
  if (typeArgs.empty()) return functions_[&func] = described(declareFunction(symbol, signature));

  signature = check::Substitution(func.typeParams(), typeArgs)(signature);
  auto define = [this, &func, args = llvm::to_vector(typeArgs)](llvm::Function* instance) {
    if (++instanceCount_ > kMaxInstances) options.diags->report(func.pos, TooManyInstances, kMaxInstances);
    defineFunction(*this, func, args, instance);
  };
  return described(sharedFunction(symbol, signature, define));
}

Effects Unit::effectsOf(RuntimeCall call) { return kRuntimeSignatures[static_cast<unsigned>(call)].effects; }

llvm::FunctionCallee Unit::runtimeFunction(RuntimeCall call) {
  llvm::FunctionCallee& known = runtimeFunctions_[static_cast<unsigned>(call)];
  if (known) return known;
  const RuntimeSignature& signature = kRuntimeSignatures[static_cast<unsigned>(call)];
  auto parameters = typesOf(signature.parameters, *this);
  if (signature.isGo) parameters.insert(parameters.begin(), ptr);
  auto* type = llvm::FunctionType::get(resultType(typesOf(signature.results, *this), context), parameters, false);
  known = module.getOrInsertFunction(signature.name, type);

  auto* function = cast<llvm::Function>(known.getCallee());
  function->setDoesNotThrow();
  function->setDSOLocal(true);
  if (signature.isGo) {
    function->setCallingConv(llvm::CallingConv::Swift);
    function->addParamAttr(0, llvm::Attribute::Nest);
  }
  for (llvm::Argument& parameter : function->args())
    if (!signature.isGo && parameter.getType() == i8) parameter.addAttr(llvm::Attribute::ZExt);
  if (signature.effects == Effects::Panics) {
    function->setDoesNotReturn();
    function->addFnAttr(llvm::Attribute::Cold);
    function->addFnAttr(llvm::Attribute::NoInline);
  }
  return known;
}

llvm::Constant* Unit::funcValue(llvm::Function* code) {
  llvm::GlobalVariable* block = declareGlobal((code->getName() + "·f").str(), kWordSize, kWordSize);
  if (block->isDeclaration()) {
    block->replaceInitializer(code);
    block->setConstant(true);
    share(block);
  }
  return block;
}

llvm::GlobalVariable* Unit::declareGlobal(const std::string& symbol, uint64_t size, uint64_t align) {
  if (llvm::GlobalVariable* known = module.getNamedGlobal(symbol)) return known;
  auto* global = new llvm::GlobalVariable(module, llvm::ArrayType::get(i8, size), false,
                                          llvm::GlobalValue::ExternalLinkage, nullptr, symbol);
  global->setAlignment(llvm::Align(align));
  global->setDSOLocal(true);
  return global;
}

llvm::GlobalVariable* Unit::variable(const check::Var& var) {
  llvm::GlobalVariable*& known = variables_[&var];
  if (!known)
    known = declareGlobal(variableSymbol(var), std::max<uint64_t>(sizeOf(var.type()), 1), alignOf(var.type()));
  return known;
}

llvm::GlobalVariable* Unit::anonymousVariable(const Type* type) {
  llvm::Constant* zeros = StaticData(context, sizeOf(type)).finish();
  auto* global =
      new llvm::GlobalVariable(module, zeros->getType(), false, llvm::GlobalValue::PrivateLinkage, zeros, "static");
  global->setAlignment(llvm::Align(alignOf(type)));
  addRoot(global, type);
  return global;
}

llvm::Constant* Unit::readOnly(llvm::Constant* contents, uint64_t align) {
  llvm::GlobalVariable*& known = readOnly_[contents];
  if (!known) {
    known = new llvm::GlobalVariable(module, contents->getType(), true, llvm::GlobalValue::PrivateLinkage, contents);
    known->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::Global);
  }
  known->setAlignment(std::max(known->getAlign().valueOrOne(), llvm::Align(align)));
  return known;
}

llvm::Constant* Unit::stringData(llvm::StringRef text) {
  return text.empty() ? null() : readOnly(llvm::ConstantDataArray::getString(context, text, false), 1);
}

llvm::SmallVector<llvm::Constant*, 2> Unit::constant(const check::Constant& value, const Type* type) {
  if (check::isString(type)) return {stringData(value.asString()), word(value.asString().size())};
  Scalar scalar = shapeOf(type).scalars[0];
  auto real = [&](const check::Constant& part) -> llvm::Constant* {
    return llvm::ConstantFP::get(context,
                                 scalar.size == 4 ? llvm::APFloat(part.asFloat()) : llvm::APFloat(part.asDouble()));
  };
  if (check::isComplex(type)) return {real(*value.real()), real(*value.imag())};
  if (check::isFloat(type)) return {real(value)};
  if (check::isBoolean(type)) return {llvm::ConstantInt::get(i8, value.asBool())};
  return {llvm::ConstantInt::get(context, llvm::APInt(scalar.size * 8, value.asUint64(), false, true))};
}

// The linker keeps an entry for as long as it keeps its subject.
void Unit::addTableEntry(llvm::StringRef section, llvm::GlobalVariable* subject,
                         llvm::ArrayRef<llvm::Constant*> words) {
  llvm::Constant* contents = llvm::ConstantStruct::getAnon(words);
  auto* entry =
      new llvm::GlobalVariable(module, contents->getType(), true, llvm::GlobalValue::PrivateLinkage, contents, "entry");
  entry->setSection(section);
  entry->setAlignment(llvm::Align(kWordSize));
  entry->setComdat(subject->getComdat());
  entry->setMetadata(llvm::LLVMContext::MD_associated, llvm::MDNode::get(context, llvm::ValueAsMetadata::get(subject)));
  tableEntries_.push_back(entry);
}

void Unit::addRoot(llvm::GlobalVariable* global, const Type* type) {
  if (hasPointers(type)) addTableEntry("gort_roots", global, {global, layout(type)});
}

void Unit::addTypeLink(llvm::GlobalVariable* descriptor) { addTableEntry("gort_typelinks", descriptor, {descriptor}); }

}  // namespace gort::lower
