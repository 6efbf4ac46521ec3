// What all parts of the checker share: names in scope, language versions and deferred checks.
#include "check/checker.h"

namespace gort::check {

Checker::Checker(FileScope* scope, const Object* referrer)
    : fileScope_(scope),
      package_(scope->package),
      state_(*package_->state),
      report_(state_.report),
      referrer_(referrer),
      varCount_(&package_->initVarCount) {}

Operand Checker::fail(Place place, const char* format, Parts parts) {
  error(place, format, parts);
  return {};
}

void Checker::later(std::function<void(Checker&)> check) { state_.deferred.push_back({fileScope_, std::move(check)}); }

bool Checker::allowsVersion(int minor) const {
  int version = fileScope_->file->goMinorVersion;
  return version == 0 || version >= minor;
}

bool Checker::requireVersion(Place place, int minor, const char* feature, Parts parts) {
  if (allowsVersion(minor)) return true;
  error(place, "{0} requires go1.{1} or later (this file's language version is go1.{2}; check go.mod and //go:build)",
        {report_.format(feature, parts), minor, fileScope_->file->goMinorVersion});
  return false;
}

Object* Checker::lookup(Name name) {
  if (Object* local = locals_.lookup(name)) return local;
  if (Object* imported = fileScope_->names.lookup(name)) {
    if (imported->package != package_)
      for (PkgName* import : fileScope_->imports)
        import->used |= import->imported == imported->package && import->name == ".";
    return imported;
  }
  if (Object* global = package_->lookup(name)) return global;
  return lookupPredeclared(name);
}

void Checker::reportUndefined(const ast::Ident* ident) {
  for (const PkgName* import : fileScope_->imports)
    if (!import->imported && import->name == "." && ident->name.isExported()) return;
  Reporter::Error report = error(ident, "undefined: {0}", {ident->name});

  constexpr size_t kMaxErrorsWithGuesses = 20;
  if (report_.errorCount > kMaxErrorsWithGuesses) return;
  llvm::StringRef text = ident->name.text();
  const Object* nearest = nullptr;
  size_t bound = std::min<size_t>(text.size() / 3, 2) + 1;
  auto consider = [&](const Object* object) {
    size_t distance = text.edit_distance_insensitive(object->name.text(), true, bound);
    if (distance >= bound || !(locals_.lookup(object->name) == object || package_->lookup(object->name) == object))
      return;
    nearest = object;
    bound = distance;
  };
  locals_.forEach(consider);
  llvm::for_each(package_->objects, consider);
  if (nearest) report.note(nearest, "did you mean " + nearest->name.str() + "?");
}

void Checker::declare(Object* object) {
  if (object->name.empty() || object->name.isBlank()) return;
  if (const Object* other = locals_.lookupInBlock(object->name)) {
    object->used = true;
    return reportRedeclaration(report_, object, object->name, other->pos);
  }
  locals_.bind(object);
}

Var* Checker::newVar(ast::Ident* name, Var::Role role) {
  Var* var = newObject<Var>(name, package_);
  var->role = role;
  var->id = (*varCount_)++;
  if (role == Var::Role::Local && !name->name.isBlank()) function_->locals.push_back(var);
  return var;
}

void Checker::noteReference(Object* object) {
  if (referrer_ && object->package == package_ && object->isGlobal()) state_.references[referrer_].push_back(object);
}

void reportRedeclaration(Reporter& report, Place place, Name name, Pos other) {
  report.error(place, "{0} redeclared in this block", {name}).note(other, "other declaration of " + name.str());
}

}  // namespace gort::check
