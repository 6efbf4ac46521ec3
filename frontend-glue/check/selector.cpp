// x.f
#include "check/checker.h"

namespace gort::check {
namespace {

// The name of a member that was probably meant, or the empty name.
Name similarMember(const Type* type, Name name) {
  const auto* pointer = underlyingAs<PointerType>(type);
  const Type* base = pointer ? pointer->elem : type;
  auto isSimilar = [&](MemberName id) { return id.name.text().equals_insensitive(name.text()); };
  if (const auto* record = underlyingAs<StructType>(base))
    for (const Field& field : record->fields)
      if (isSimilar(field.id)) return field.id.name;
  for (const Member* method : methodSet(isInterface(base) ? base : PointerType::get(base)))
    if (isSimilar(method->id)) return method->id.name;
  return {};
}

}  // namespace

Operand Checker::selector(ast::SelectorExpr* node) {
  if (auto* ident = dyn_cast<ast::Ident>(node->x))
    if (auto* name = dyn_cast_or_null<PkgName>(lookup(ident->name))) return qualifiedName(node, name);
  Operand x = exprOrType(node->x);
  if (!x.isValid()) return {};
  Name name = node->sel->name;
  auto [member, ambiguous] = lookupMember(x.type, MemberName::get(name, package_));
  if (ambiguous) return fail(node->sel, "ambiguous selector {0}", {node});
  if (!member) return missingMember(node, x.type);

  auto select = [&](Selection::Kind kind) { node->selection = make<Selection>(Selection{*member, kind}); };
  if (member->isField) {
    if (x.mode == Mode::Type)
      return fail(node->sel, "{0} undefined (type {1} has no method {2})", {node, x.type, name});
    select(Selection::Kind::Field);
    return valueOf(member->type, x.mode == Mode::Variable || member->indirect ? Mode::Variable : Mode::Value);
  }
  node->sel->object = member->method;
  if (member->method) noteReference(member->method);
  bool needsAddress = member->method && member->method->hasPointerReceiver && !member->indirect;
  if (x.mode != Mode::Type) {
    if (needsAddress && x.mode != Mode::Variable)
      return fail(node->sel, "cannot call pointer method {0} on {1}", {name, x.type});
    select(Selection::Kind::MethodValue);
    return valueOf(member->type);
  }
  if (needsAddress)
    return fail(node->sel, "invalid method expression {0} (needs pointer receiver (*{1}).{2})", {node, x.type, name});
  requireVarType(node->x, x.type);
  select(Selection::Kind::MethodExpr);
  const auto* method = cast<FuncType>(member->type);
  llvm::SmallVector<const Type*, 8> params{x.type};
  llvm::append_range(params, method->params);
  return valueOf(FuncType::get(params, method->results, method->variadic));
}

Operand Checker::qualifiedName(ast::SelectorExpr* node, PkgName* name) {
  cast<ast::Ident>(node->x)->object = name;
  name->used = true;
  if (!name->imported) return {};
  Object* object = name->imported->lookup(node->sel->name);
  if (!object) return fail(node->sel, "undefined: {0}", {node});
  if (!object->name.isExported())
    return fail(node->sel, "name {0} not exported by package {1}", {object->name, name->imported->name});
  Operand x = denote(node->sel, object);
  x.expr = node->sel;
  record(x);
  return x;
}

Operand Checker::missingMember(ast::SelectorExpr* node, const Type* type) {
  const auto* pointer = underlyingAs<PointerType>(type);
  const Type* base = pointer ? pointer->elem : type;
  if (const auto* record = underlyingAs<StructType>(base))
    for (const Field& field : record->fields)
      if (field.embedded && MessagePart(field.type).stemsFromError()) return {};
  Name name = node->sel->name;
  if (pointer && (isInterface(base) || isa<TypeParam>(base)))
    return fail(node->sel, "{0} undefined (type {1} is pointer to {2}, not {2})",
                {node, type, isInterface(base) ? "interface" : "type parameter"});
  Name similar = name.isBlank() ? Name() : similarMember(type, name);
  if (similar == name && !name.isExported() && !lookupMember(base, {name, package_}).member)
    return fail(node->sel, "{0} undefined (cannot refer to unexported field or method {1})", {node, name});
  return fail(node->sel, "{0} undefined (type {1} has no field or method {2}{3})",
              {node, type, name, similar && similar != name ? ", but does have " + similar.str() : ""});
}

}  // namespace gort::check
