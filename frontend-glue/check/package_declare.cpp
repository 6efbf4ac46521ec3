// Enters the names of a package into its scopes. Every build does this for every dependency, so it does little else.
#include "check/checker.h"
#include "lex/literal.h"

namespace gort::check {
namespace {

class Collector {
 public:
  Collector(Package* package, Package::Importer importer)
      : package_(package), importer_(importer), report_(package->state->report) {}

  void addFile(ast::File* file) {
    scope_ = package_->state->fileScopes.emplace_back(make<FileScope>(package_, file));
    for (ast::ImportSpec* spec : file->imports) addImport(spec);
    for (ast::Decl* decl : file->decls) {
      if (auto* func = dyn_cast<ast::FuncDecl>(decl))
        addFunc(func);
      else
        addSpecs(cast<ast::GenDecl>(decl));
    }
  }

  void finish() {
    for (Func* method : methods_) attachMethod(method);
    for (FileScope* scope : package_->state->fileScopes)
      for (const ast::Linkname& linkname : scope->file->linknames) attachLinkname(linkname);
  }

 private:
  void addImport(ast::ImportSpec* spec) {
    Package* imported = spec->path == "unsafe" ? Package::unsafe() : importer_(*spec);
    if (!imported) ++report_.errorCount;
    if (imported && imported != Package::unsafe() && !llvm::is_contained(package_->imports, imported))
      package_->imports.push_back(imported);
    Name name = spec->name ? spec->name->name
                : imported ? imported->name
                           : Name::get(spec->path.substr(spec->path.rfind('/') + 1));
    auto* object = make<PkgName>(name, spec->name ? spec->name->pos : spec->literal->pos, package_);
    object->resolvedType = invalidType();
    object->imported = imported;
    object->spec = spec;
    object->used = !imported || name.isBlank();
    spec->object = object;
    if (name == "init") {
      report_.error(object, "cannot import package as init - init must be a func");
      return;
    }
    scope_->imports.push_back(object);
    if (name != "." && !name.isBlank()) addToFile(object, object->pos);
    if (name == "." && imported)
      for (auto [memberName, member] : imported->scope)
        if (memberName.isExported()) addToFile(member, object->pos);
  }

  void addToFile(Object* object, Pos pos) {
    auto [slot, isNew] = scope_->names.try_emplace(object->name, object);
    if (!isNew) reportRedeclaration(report_, pos, object->name, slot->second->pos);
  }

  void addSpecs(ast::GenDecl* decl) {
    if (decl->keyword == Token::Const) {
      forEachConstSpec(decl, package_, [&](llvm::ArrayRef<Const*> constants) {
        for (Const* constant : constants) add(constant);
      });
      return;
    }
    for (ast::Spec* spec : decl->specs) {
      if (auto* typeSpec = dyn_cast<ast::TypeSpec>(spec)) {
        auto* object = newObject<TypeName>(typeSpec->name, package_);
        object->spec = typeSpec;
        add(object);
        continue;
      }
      uint32_t position = 0;
      for (ast::Ident* name : cast<ast::ValueSpec>(spec)->names) {
        Var* var = newObject<Var>(name, package_);
        var->role = Var::Role::Global;
        var->id = position++;
        var->spec = cast<ast::ValueSpec>(spec);
        add(var);
      }
    }
  }

  void addFunc(ast::FuncDecl* decl) {
    Func* func = decl->object = newObject<Func>(decl->name, package_);
    func->decl = decl;
    if (!decl->receiver && func->name != init_) return add(func);
    list(func);
    (decl->receiver ? methods_ : package_->initFuncs).push_back(func);
  }

  void list(Object* object) {
    object->fileScope = scope_;
    package_->objects.push_back(object);
  }

  void add(Object* object) {
    list(object);
    if (object->name.isBlank()) return;
    if (object->name == init_ || (object->name == main_ && package_->name == main_ && !isa<Func>(object))) {
      report_.error(object, "cannot declare {0} - must be func", {object->name});
      return;
    }
    auto [slot, isNew] = package_->scope.try_emplace(object->name, object);
    if (!isNew) reportRedeclaration(report_, object, object->name, slot->second->pos);
  }

  // Follows the receiver's aliases by their syntax. What is wrong with it is reported when the method is resolved.
  void attachMethod(Func* method) {
    if (method->name.isBlank()) return;
    const ast::Expr* expr = method->decl->receiver->typeExpr;
    llvm::SmallVector<const TypeName*, 2> aliases;
    while (true) {
      expr = ast::unparen(expr);
      if (const auto* star = dyn_cast<ast::StarExpr>(expr)) {
        if (std::exchange(method->hasPointerReceiver, true)) return;
        expr = ast::unparen(star->x);
      }
      if (const auto* index = dyn_cast<ast::IndexExpr>(expr); index && aliases.empty()) expr = ast::unparen(index->x);
      const auto* ident = dyn_cast<ast::Ident>(expr);
      auto* base = ident ? dyn_cast_or_null<TypeName>(package_->lookup(ident->name)) : nullptr;
      if (!base || llvm::is_contained(aliases, base)) return;
      method->isAttached = !base->isAlias();
      if (method->isAttached) return base->methods.push_back(method);
      aliases.push_back(base);
      expr = base->spec->typeExpr;
    }
  }

  void attachLinkname(const ast::Linkname& linkname) {
    Object* object = package_->lookup(linkname.local);
    if (auto* func = dyn_cast_or_null<Func>(object); func && !func->linkname) func->linkname = &linkname;
    if (auto* var = dyn_cast_or_null<Var>(object); var && !var->linkname) var->linkname = &linkname;
  }

  Package* package_;
  Package::Importer importer_;
  Reporter& report_;
  FileScope* scope_ = nullptr;
  std::vector<Func*> methods_;
  const Name init_ = Name::get("init");
  const Name main_ = Name::get("main");
};

}  // namespace

Package* Package::declare(std::string path, llvm::ArrayRef<ast::File*> files, Importer importer, Diagnostics& diags,
                          PackageOptions options) {
  auto* package = make<Package>();
  package->path = std::move(path);
  package->files = files;
  package->state = make<PackageState>(diags, package, options);
  if (!files.empty()) package->name = files[0]->packageName->name;
  Collector collector(package, importer);
  for (ast::File* file : files) collector.addFile(file);
  collector.finish();
  return package;
}

}  // namespace gort::check
