#include <llvm/ADT/SmallBitVector.h>

#include "check/checker.h"
#include "check/constant_set.h"

namespace gort::check {

// `elidedType` is the type of the elements or keys of the enclosing literal.
Operand Checker::compositeLit(ast::CompositeLit* literal, const Type* elidedType) {
  auto* array = dyn_cast_or_null<ast::ArrayType>(literal->typeExpr);
  if (array && isa<ast::Ellipsis>(array->length)) {
    const Type* elem = varType(array->elem);
    const Type* type = ArrayType::get(elem, indexedElements(literal, elem, -1));
    record({.mode = Mode::Type, .expr = array, .type = type});
    limitSize(array, type);
    return valueOf(type);
  }

  const Type* type = literal->typeExpr ? typeExpr(literal->typeExpr) : elidedType;
  if (!type) type = fail(literal, "missing type in composite literal").type;
  const auto* pointer = literal->typeExpr ? nullptr : coreAs<PointerType>(type);
  const Type* base = pointer ? pointer->elem : type;
  if (const auto* record = coreAs<StructType>(base)) {
    structElements(literal, base, record);
  } else if (const auto* fixed = coreAs<ArrayType>(base)) {
    indexedElements(literal, fixed->elem, fixed->length);
  } else if (const auto* slice = coreAs<SliceType>(base)) {
    indexedElements(literal, slice->elem, -1);
  } else if (const auto* map = coreAs<MapType>(base)) {
    mapElements(literal, map);
  } else {
    use(literal->elements);
    return fail(literal, "invalid composite literal {0}type {1}", {literal->typeExpr ? "" : "element ", type});
  }
  return valueOf(type);
}

Operand Checker::element(ast::Expr* expr, const Type* type, const char* context) {
  Operand x = anyExpr(expr, type);
  requireInstantiated(x);
  requireSingle(x);
  assign(x, type, context);
  return x;
}

void Checker::structElements(ast::CompositeLit* literal, const Type* type, const StructType* record) {
  Exprs elements = literal->elements;
  if (elements.empty()) return;
  if (isa<ast::KeyValueExpr>(elements[0])) return keyedFields(literal, type, record);
  for (size_t i = 0; i < elements.size(); ++i) {
    if (isa<ast::KeyValueExpr>(elements[i])) {
      error(elements[i], "mixture of field:value and value elements in struct literal");
      use(elements[i]);
      continue;
    }
    Operand x = value(elements[i]);
    if (i == record->fields.size()) {
      error(x, "too many values in struct literal of type {0}", {type});
      return use(elements.drop_front(i + 1));
    }
    const Field& field = record->fields[i];
    if (field.id.isExported() || field.id.package == package_)
      assign(x, field.type, "struct literal");
    else
      error(x, "implicit assignment to unexported field {0} in struct literal of type {1}", {field.id.name, type});
  }
  if (elements.size() < record->fields.size())
    error(literal->rbrace, "too few values in struct literal of type {0}", {type});
}

void Checker::keyedFields(ast::CompositeLit* literal, const Type* type, const StructType* record) {
  llvm::SmallBitVector seen(record->fields.size());
  for (ast::Expr* element : literal->elements) {
    auto* pair = dyn_cast<ast::KeyValueExpr>(element);
    if (!pair) {
      error(element, "mixture of field:value and value elements in struct literal");
      use(element);
      continue;
    }
    Operand x = value(pair->element);
    const auto* key = dyn_cast<ast::Ident>(pair->key);
    if (!key || key->name.isBlank()) {
      error(pair, "invalid field name {0} in struct literal", {pair->key});
      continue;
    }
    MemberName id = MemberName::get(key->name, package_);
    if (int index = record->indexOf(id); index >= 0) {
      assign(x, record->fields[index].type, "struct literal");
      if (seen[index]) error(pair, "duplicate field name {0} in struct literal", {key});
      seen.set(index);
      continue;
    }
    const Field* field = llvm::find_if(
        record->fields, [&](const Field& each) { return each.id.name.text().equals_insensitive(id.name.text()); });
    if (field == record->fields.end())
      error(key, "unknown field {0} in struct literal of type {1}", {key, type});
    else if (field->id.name == id.name)
      error(key, "cannot refer to unexported field {0} in struct literal of type {1}", {key, type});
    else
      error(key, "unknown field {0} in struct literal of type {1}, but does have {2}", {key, type, field->id.name});
  }
}

// Returns the length that the elements need. `length` is negative if any will do.
int64_t Checker::indexedElements(ast::CompositeLit* literal, const Type* elem, int64_t length) {
  bool hasKeys = llvm::any_of(literal->elements, llvm::IsaPred<ast::KeyValueExpr>);
  std::unordered_set<uint64_t> seen;
  uint64_t next = 0;
  uint64_t needed = 0;
  for (ast::Expr* expr : literal->elements) {
    auto* pair = dyn_cast<ast::KeyValueExpr>(expr);
    bool isKnown = true;
    if (pair) {
      Operand key = value(pair->key);
      std::optional<int64_t> index = checkIndex(key, length);
      if (!index && key.isValid()) error(expr, "index {0} must be integer constant", {pair->key});
      isKnown = index.has_value();
      next = index.value_or(next);
    } else if (length >= 0 && next >= uint64_t(length)) {
      error(expr, "index {0} is out of bounds (>= {1})", {next, length});
      isKnown = false;
    }
    if (isKnown && hasKeys && !seen.insert(next).second)
      error(expr, "duplicate index {0} in array or slice literal", {next});
    needed = std::max(needed, ++next);
    element(pair ? pair->element : expr, elem, "array or slice literal");
  }
  return int64_t(std::min<uint64_t>(needed, INT64_MAX));
}

void Checker::mapElements(ast::CompositeLit* literal, const MapType* map) {
  ConstantSet keys;
  for (ast::Expr* expr : literal->elements) {
    auto* pair = dyn_cast<ast::KeyValueExpr>(expr);
    if (!pair) {
      error(expr, "missing key in map literal");
      use(expr);
      continue;
    }
    Operand key = element(pair->key, map->key, "map literal");
    if (const ast::Expr* other = key.isConstant() ? keys.add(key) : nullptr)
      error(key, "duplicate key {0} in map literal", {key.value}).note(other, "previous key");
    element(pair->element, map->elem, "map literal");
  }
}

}  // namespace gort::check
