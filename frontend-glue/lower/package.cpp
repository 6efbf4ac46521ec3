// What a package defines: its functions, variables and types, and its initialiser.
#include <llvm/ADT/StringSet.h>

#include "check/package.h"
#include "lower/embed.h"
#include "lower/function.h"
#include "lower/intrinsics.h"

namespace gort::lower {
namespace {

template <typename T>
auto objectsOf(const check::Package& package) {
  auto wanted = [](check::Object* object) { return isa<T>(object) && !object->name.isBlank(); };
  return llvm::map_range(llvm::make_filter_range(package.objects, wanted), llvm::CastTo<T>);
}

// All are declared before any is called, so that a function has the type of its definition.
std::vector<check::Func*> declareFunctions(Unit& unit, const check::Package& package) {
  llvm::StringSet<> replaced;
  for (check::Func* func : objectsOf<check::Func>(package))
    if (const ast::Directive* replace = func->decl->directives.find("gort:replace"))
      replaced.insert(replace->arguments);

  std::vector<check::Func*> defined;
  for (check::Func* func : objectsOf<check::Func>(package)) {
    if (func->isGeneric() || !(func->decl->hasBody() || isIntrinsic(*func))) continue;
    if (!replaced.empty() && !func->decl->directives.has("gort:replace") &&
        replaced.contains(functionName(*func).symbol))
      continue;
    unit.function(*func);
    defined.push_back(func);
  }
  return defined;
}

void defineVariables(Unit& unit, const check::Package& package) {
  for (check::Var* var : objectsOf<check::Var>(package)) {
    if (var->spec->directives.has("gort:c")) continue;
    llvm::GlobalVariable* global = unit.variable(*var);
    auto embedded = unit.options.embeds.find(var->name.text());
    global->replaceInitializer(embedded == unit.options.embeds.end()
                                   ? StaticData(unit.context, sizeOf(var->type())).finish()
                                   : embeddedValue(unit, var->type(), embedded->second));
    // Both sides of a linkname declare the variable; one that gives it a value prevails.
    if (var->linkname && var->spec->values.empty()) global->setLinkage(llvm::GlobalValue::WeakAnyLinkage);
    unit.addRoot(global, var->type());
    if (unit.options.debugInfo) unit.debug.describeGlobal(*var, *global);
  }
}

// Importers refer to these descriptors and do not repeat them.
void defineTypes(Unit& unit, const check::Package& package) {
  if (package.path == "main") return;
  for (check::TypeName* name : objectsOf<check::TypeName>(package)) {
    if (name->isAlias() || name->isGeneric()) continue;
    const auto* interface = underlyingAs<check::InterfaceType>(name->type());
    if (!interface || !interface->isConstraintOnly()) unit.descriptor(name->type());
  }
}

void defineInitializer(Unit& unit, const check::Package& package) {
  std::string symbol = symbolPrefix(package.path) + ".init";
  const check::FuncType* signature = check::FuncType::get({}, {});
  llvm::Function* function = unit.createFunction(symbol, signature);
  function->addFnAttr(llvm::Attribute::Cold);
  function->addFnAttr(llvm::Attribute::NoInline);
  check::Substitution none;
  FunctionLowering lowering(unit, {function, signature}, {symbol, symbol}, {}, false, none);
  for (const check::Initializer& initializer : package.initializers) {
    lowering.setFile(**llvm::find_if(package.files,
                                     [&](ast::File* file) { return file->source->contains(initializer.value->pos); }));
    lowering.initializeGlobals(initializer);
  }
  for (check::Func* init : package.initFuncs) {
    if (!init->decl->hasBody()) continue;
    llvm::Function* code = unit.function(*init).function;
    code->addFnAttr(llvm::Attribute::NoInline);
    lowering.call({code, signature}, {});
  }
  lowering.returnValues({});
}

// As with go, -X has no effect on a variable that is set by code.
void overrideStrings(Unit& unit, const check::Package& package) {
  for (const auto& [name, text] : unit.options.stringValues) {
    auto* var = llvm::dyn_cast_or_null<check::Var>(package.lookup(Name::get(name)));
    if (var && check::isString(var->type()))
      unit.variable(*var)->replaceInitializer(
          llvm::ConstantStruct::getAnon({unit.stringData(text), unit.word(text.size())}));
  }
}

}  // namespace

std::unique_ptr<llvm::Module> lowerPackage(check::Package& package, llvm::LLVMContext& context,
                                           const Options& options) {
  std::unique_ptr<llvm::Module> module = createModule(package.path, context);
  Unit unit(*module, &package, options);
  std::vector<check::Func*> functions = declareFunctions(unit, package);
  defineVariables(unit, package);
  defineInitializer(unit, package);
  overrideStrings(unit, package);
  for (check::Func* func : functions) defineFunction(unit, *func, {}, unit.function(*func).function);
  defineTypes(unit, package);
  unit.finish();
  return module;
}

}  // namespace gort::lower
