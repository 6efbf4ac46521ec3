// Composite literals.
#include "lower/function.h"

namespace gort::lower {
namespace {

// A literal with more elements is evaluated one element at a time, and from a table as far as it is constant.
constexpr size_t kMaxShortLiteral = 12;
// A sparser array is not worth a table.
constexpr uint64_t kMaxTableBytesPerElement = 512;

}  // namespace

bool FunctionLowering::isLongLiteral(const ast::Node* node) {
  const auto* literal = dyn_cast<ast::CompositeLit>(node);
  return literal && literal->elements.size() > kMaxShortLiteral;
}

FunctionLowering::Elements FunctionLowering::elementsOf(ast::CompositeLit* literal, const Type*& type) {
  const auto* record = underlyingAs<check::StructType>(type);
  Elements elements;
  uint64_t next = 0;
  uint64_t length = 0;
  for (ast::Expr* expr : literal->elements) {
    if (auto* keyed = dyn_cast<ast::KeyValueExpr>(expr)) {
      expr = keyed->element;
      if (record) {
        Name name = cast<ast::Ident>(keyed->key)->name;
        while (record->fields[next %= record->fields.size()].id.name != name) ++next;
      } else {
        next = keyed->key->value->asUint64();
      }
    }
    if (record) {
      const check::Field& member = record->fields[next];
      elements.push_back({offsetOf(type, next), member.id.name.isBlank() ? nullptr : member.type, expr});
    } else {
      elements.push_back({next * sizeOf(elementOf(type)), elementOf(type), expr});
    }
    length = std::max(length, ++next);
  }
  if (isSlice(type)) type = check::ArrayType::get(elementOf(type), static_cast<int64_t>(length));
  return elements;
}

// `type` is a pointer for &T{...}, and then `escapes` concerns the T.
Value FunctionLowering::literalValue(ast::CompositeLit* literal, const Type* type, bool escapes) {
  if (isMap(type)) return mapLiteral(literal, type);
  const Type* stored = isPointer(type) ? elementOf(type) : type;
  if (isPointer(type) && (isMap(stored) || isSlice(stored))) {
    Value header = literalValue(literal, stored, escapes || literal->escapes);
    Place place = allocate(stored, escapes);
    store(place, header);
    return {type, {place.address}};
  }

  Elements elements = elementsOf(literal, stored);
  if (isPointer(type)) return {type, {literalStorage(stored, elements, escapes).address}};
  if (isSlice(type)) {
    llvm::Value* length = unit.word(cast<check::ArrayType>(stored)->length);
    return {type, {literalStorage(stored, elements, escapes).address, length, length}};
  }
  Value result = zero(type);
  if (elements.empty()) return result;
  if (!isFlat(type)) {
    Place place = temporary(type);
    store(place, result);
    fillElements({type, place.address, Place::Storage::Fresh}, elements);
    return {type, {place.address}};
  }
  for (const Element& element : elements) {
    if (isLongLiteral(literal)) hoist(element.expr);
    Value part = element.type ? valueAs(element.expr, element.type) : value(element.expr).as(nullptr);
    const auto* first =
        llvm::partition_point(shapeOf(type).scalars, [&](Scalar s) { return s.offset < element.offset; });
    if (part.type) llvm::copy(part.parts, result.parts.begin() + (first - shapeOf(type).scalars.begin()));
  }
  return result;
}

Place FunctionLowering::literalStorage(const Type* type, const Elements& elements, bool escapes) {
  if (runsOnce_ && sizeOf(type) != 0 && sizeOf(type) <= (elements.size() + 1) * kMaxTableBytesPerElement) {
    std::vector<Leftover> leftovers;
    Place place{type, planVariable(unit.anonymousVariable(type), type, elements, leftovers)};
    finishLeftovers(leftovers, Place::Storage::Fresh);
    return place;
  }
  Place place = allocate(type, escapes);
  fillElements(place, elements);
  return place;
}

void FunctionLowering::fill(Place fresh, ast::Expr* expr) {
  auto* literal = dyn_cast<ast::CompositeLit>(ast::unparen(expr));
  if (literal && !isFlat(fresh.type) && !pinned_.contains(literal))
    return fillElements(fresh, elementsOf(literal, fresh.type));
  store(fresh, valueAs(expr, fresh.type));
}

void FunctionLowering::fillElements(Place fresh, const Elements& elements) {
  if (elements.size() <= kMaxShortLiteral) {
    for (const Element& element : elements) {
      if (element.type) {
        fill({element.type, offset(fresh.address, static_cast<int64_t>(element.offset)), fresh.storage}, element.expr);
      } else {
        value(element.expr);
      }
    }
    return;
  }
  std::vector<Leftover> leftovers;
  Plan table{StaticData(unit.context, sizeOf(fresh.type)), fresh.address, leftovers};
  bool dense = sizeOf(fresh.type) <= elements.size() * kMaxTableBytesPerElement;
  for (const Element& element : elements) dense ? plan(table, element) : leftovers.push_back({fresh.address, element});
  if (!table.data.isZero()) {
    llvm::Align align(alignOf(fresh.type));
    ir.CreateMemCpy(fresh.address, align, unit.readOnly(table.data.finish(), align.value()), align, sizeOf(fresh.type));
  }
  finishLeftovers(leftovers, fresh.storage);
}

Value FunctionLowering::mapLiteral(ast::CompositeLit* literal, const Type* type) {
  const auto* mapType = underlyingAs<check::MapType>(type);
  size_t count = literal->elements.size();
  at(literal->pos);
  Value map = makeMap(type, unit.word(count), literal->escapes || runsOnce_);
  auto insert = [&](const Value& key, const Value& element) { store(mapSlot(map, key), element); };
  if (!isLongLiteral(literal)) {
    for (ast::Expr* entry : literal->elements) {
      Value key = valueAs(cast<ast::KeyValueExpr>(entry)->key, mapType->key);
      Value element = valueAs(cast<ast::KeyValueExpr>(entry)->element, mapType->elem);
      at(entry->pos);
      insert(key, element);
    }
    return map;
  }

  const Type* pair = recordOf({mapType->key, mapType->elem});
  Elements elements;
  for (auto [position, entry] : llvm::enumerate(literal->elements)) {
    elements.push_back({position * sizeOf(pair), mapType->key, cast<ast::KeyValueExpr>(entry)->key});
    elements.push_back(
        {position * sizeOf(pair) + offsetOf(pair, 1), mapType->elem, cast<ast::KeyValueExpr>(entry)->element});
  }
  const Type* tableType = check::ArrayType::get(pair, static_cast<int64_t>(count));
  constexpr uint64_t kMaxStackTable = 4096;
  Place table = literalStorage(tableType, elements, sizeOf(tableType) > kMaxStackTable);
  at(literal->pos);
  countTo(unit.word(count), [&](llvm::Value* position) {
    Place entry = element(table, position);
    insert(load(field(entry, 0)), load(field(entry, 1)));
  });
  return map;
}

}  // namespace gort::lower
