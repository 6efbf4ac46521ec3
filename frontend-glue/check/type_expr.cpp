// Expressions that denote types. Nothing here may ask for the underlying type of a name, which might be the one that is
// being declared; such checks are deferred.
#include "check/checker.h"
#include "check/layout.h"
#include "lex/literal.h"

namespace gort::check {
namespace {

// The name that an embedded field takes from its type, or null.
const ast::Ident* embeddedName(const ast::Expr* expr) {
  if (const auto* star = dyn_cast<ast::StarExpr>(expr)) expr = star->x;
  if (const auto* index = dyn_cast<ast::IndexExpr>(expr)) expr = index->x;
  if (const auto* selector = dyn_cast<ast::SelectorExpr>(expr)) return selector->sel;
  return dyn_cast<ast::Ident>(expr);
}

}  // namespace

const Type* Checker::typeExpr(ast::Expr* expr) {
  Operand x;
  if (auto* star = dyn_cast<ast::StarExpr>(expr)) {
    const Type* elem = varType(star->x);
    x = valueOf(elem == invalidType() ? elem : PointerType::get(elem), Mode::Type);
  } else if (auto* paren = dyn_cast<ast::ParenExpr>(expr)) {
    x = valueOf(typeExpr(paren->x), Mode::Type);
  } else if (auto* ident = dyn_cast<ast::Ident>(expr); ident && !ident->name.isBlank()) {
    Object* object = lookup(ident->name);
    if (!object) {
      reportUndefined(ident);
    } else if (isa<TypeName>(object)) {
      x = denote(ident, object);
    } else {
      object->used = true;
      error(ident, "{0} is not a type", {ident});
    }
  } else {
    x = anyExpr(expr);
    if (x.isValid() && x.mode != Mode::Type) x = fail(expr, "{0} is not a type", {expr});
  }
  x.expr = expr;
  requireInstantiated(x);
  record(x);
  return x.type;
}

const Type* Checker::varType(ast::Expr* expr) {
  const Type* type = typeExpr(expr);
  requireVarType(expr, type);
  return type;
}

void Checker::requireVarType(const ast::Expr* expr, const Type* type) {
  const auto* named = dyn_cast<NamedType>(type);
  const Type* definition = named ? named->origin->resolvedUnderlying : type;
  const auto* known = dyn_cast_or_null<InterfaceType>(definition);
  if (definition && !(known && known->isConstraintOnly())) return;
  later([=](Checker& checker) {
    const auto* interface = underlyingAs<InterfaceType>(type);
    if (!interface || !interface->isConstraintOnly()) return;
    checker.error(expr, "cannot use type {0} outside a type constraint: interface {1}",
                  {type, interface->hasTerms ? "contains type constraints" : "is (or embeds) comparable"});
  });
}

const Type* Checker::typeLiteral(ast::Expr* expr) {
  switch (expr->kind) {
    case ast::Kind::ArrayType: return arrayType(cast<ast::ArrayType>(expr));
    case ast::Kind::SliceType: return SliceType::get(varType(cast<ast::SliceType>(expr)->elem));
    case ast::Kind::StructType: return structType(cast<ast::StructType>(expr));
    case ast::Kind::FuncType: return signature(cast<ast::FuncType>(expr));
    case ast::Kind::InterfaceType: return interfaceType(cast<ast::InterfaceType>(expr));
    case ast::Kind::MapType: return mapType(cast<ast::MapType>(expr));
    default: return chanType(cast<ast::ChanType>(expr));
  }
}

const Type* Checker::arrayType(ast::ArrayType* node) {
  Operand length = isa<ast::Ellipsis>(node->length)
                       ? fail(node->length, "invalid use of [...] array (outside a composite literal)")
                       : value(node->length);
  const Type* elem = varType(node->elem);
  if (!length.isValid()) return invalidType();
  if (!length.isConstant()) return fail(length, "array length {0} must be constant", {length}).type;
  const Constant* count = isUntyped(length.type) || isInteger(length.type) ? toInt(length.value) : nullptr;
  if (!count) return fail(length, "array length {0} must be integer", {length}).type;
  if (!count->isSmallInt() || count->sign() < 0) return fail(length, "invalid array length {0}", {length}).type;
  const Type* type = ArrayType::get(elem, count->asInt64());
  limitSize(node, type);
  return type;
}

const Type* Checker::mapType(ast::MapType* node) {
  const Type* key = varType(node->key);
  later([=](Checker& checker) {
    if (isComparable(key)) return;
    checker.error(node->key, "invalid map key type {0}{1}",
                  {key, isa<TypeParam>(key) ? " (missing comparable constraint)" : ""});
  });
  return MapType::get(key, varType(node->elem));
}

const Type* Checker::chanType(ast::ChanType* node) {
  const Type* elem = varType(node->elem);
  later([=](Checker& checker) {
    constexpr uint64_t kMaxElemSize = 0xFFFF;
    if (!elem->hasTypeParams() && sizeOf(elem) > kMaxElemSize)
      checker.report_.limitError(node, "channel element type too large (>64kB)");
  });
  return ChanType::get(elem, ChanDir(node->dir));
}

const Type* Checker::structType(ast::StructType* node) {
  llvm::SmallVector<Field, 16> fields;
  llvm::SmallDenseMap<Name, Pos, 16> names;
  for (const ast::Field* field : node->fields) {
    const Type* type = varType(field->typeExpr);
    llvm::StringRef tag = field->tag ? persistText(stringLiteralValue(field->tag->text)) : "";
    auto add = [&](const ast::Ident* name, bool embedded) {
      auto [other, isNew] = names.try_emplace(name->name, name->pos);
      if (isNew || name->name.isBlank())
        return fields.push_back({MemberName::get(name->name, package_), type, tag, embedded});
      error(name, "{0} redeclared", {name}).note(other->second, "other declaration of " + name->name.str());
    };
    for (const ast::Ident* name : field->names) add(name, false);
    if (!field->names.empty()) continue;
    if (const ast::Ident* name = embeddedName(field->typeExpr)) {
      add(name, true);
      later([=](Checker& checker) { checker.checkEmbeddedField(field->typeExpr, type); });
    } else {
      error(field->typeExpr, "invalid embedded field type {0}", {field->typeExpr});
    }
  }
  const Type* type = StructType::get(fields);
  limitSize(node, type);
  return type;
}

void Checker::checkEmbeddedField(const ast::Expr* expr, const Type* type) {
  const auto* pointer = dyn_cast<PointerType>(type);
  const Type* base = underlying(pointer ? pointer->elem : type);
  const char* problem = isUnsafePointer(base)          ? "unsafe.Pointer"
                        : isa<PointerType>(base)       ? "a pointer"
                        : isa<TypeParam>(base)         ? "a (pointer to a) type parameter"
                        : pointer && isInterface(base) ? "a pointer to an interface"
                                                       : nullptr;
  if (problem) error(expr, "embedded field type cannot be {0}", {problem});
}

void Checker::limitSize(const ast::Expr* expr, const Type* type) {
  if (type->hasTypeParams()) return;
  later([=](Checker& checker) {
    bool isInnermost = sizeOf(type) >= kMaxTypeSize;
    forEachPart(type, [&](const Type* part) { isInnermost &= sizeOf(part) < kMaxTypeSize; });
    if (isInnermost) checker.report_.limitError(expr, "type {0} is too large: larger than address space", {type});
  });
}

}  // namespace gort::check
