// The flow of pointers through expressions other than calls.
#include <llvm/Support/MathExtras.h>

#include "check/package.h"
#include "escape/flow.h"
#include "escape/type_facts.h"

namespace gort::escape {

using namespace ast;
using check::isBasic;

namespace {

// At most: the largest key, and then one more for each element.
uint64_t literalLength(const CompositeLit* literal) {
  uint64_t length = 0;
  for (const Expr* element : literal->elements) {
    if (auto* pair = dyn_cast<KeyValueExpr>(element)) length = std::max(length, pair->key->value->asUint64());
    ++length;
  }
  return length;
}

const check::Type* fieldType(const check::StructType* type, const Expr* element, size_t position) {
  auto* pair = dyn_cast<KeyValueExpr>(element);
  if (!pair) return type->fields[position].type;
  Name key = cast<Ident>(pair->key)->name;
  auto hasKey = [&](const check::Field& field) { return field.id.name == key; };
  // Keys mostly come in the order of the fields.
  auto* found = std::find_if(type->fields.begin() + position, type->fields.end(), hasKey);
  return (found != type->fields.end() ? found : llvm::find_if(type->fields, hasKey))->type;
}

Expr* valueOf(Expr* element) {
  auto* pair = dyn_cast<KeyValueExpr>(element);
  return pair ? pair->element : element;
}

}  // namespace

Sink FlowBuilder::allocate(Sink sink, Node* node, uint64_t size, SiteKind kind) {
  Location* location = graph_.heap().destination;
  // Large tables are common, and need no locations of their own.
  if (size <= kMaxStackAllocation && (sink.destination != location || sink.derefs > 0)) {
    location = addLocation();
    graph_.flow(sink.address(), location);
  }
  sites_.push_back({node, kind, location});
  return {location};
}

Sink FlowBuilder::tee(llvm::ArrayRef<Sink> sinks) {
  auto real = llvm::make_filter_range(sinks, [](Sink sink) { return sink.destination != nullptr; });
  if (real.empty()) return {};
  if (llvm::hasSingleElement(real)) return *real.begin();
  // It holds a value for no time, so it outlives nothing in its frame.
  Location* junction = graph_.addLocation(context_.frame, UINT32_MAX);
  for (Sink sink : real) graph_.flow(sink, junction);
  return {junction};
}

// Where an interface must go for its value of type `type` to go to `sink`.
Sink FlowBuilder::unboxed(Sink sink, const check::Type* type) {
  if (!mayHoldPointers(type)) return {};
  return boxingOf(type) == Boxing::Boxed ? sink.deref() : sink;
}

void FlowBuilder::assign(Target target, Expr* value) {
  if (!target.type || !check::isInterface(target.type) || value->mode == check::Mode::Nil ||
      boxingOf(value->type) == Boxing::Direct)
    return expr(target.sink, value);
  Sink box = allocate(target.sink, value, estimatedSize(value->type), SiteKind::Box);
  expr(boxingOf(value->type) == Boxing::Boxed ? box : tee({box, target.sink}), value);
}

void FlowBuilder::expr(Sink sink, Expr* node) {
  if (!node || !isEvaluated(node)) return;
  if (sink.destination && sink.derefs >= 0 && !mayHoldPointers(node->type)) sink = {};
  switch (node->kind) {
    case Kind::Ident:
      if (check::Var* var = localVariable(node)) graph_.flow(sink, facts_[var].location);
      return;
    case Kind::ParenExpr: return expr(sink, cast<ParenExpr>(node)->x);
    case Kind::StarExpr: return expr(sink.deref(), cast<StarExpr>(node)->x);
    case Kind::UnaryExpr: return unary(sink, cast<UnaryExpr>(node));
    case Kind::BinaryExpr: return binary(sink, cast<BinaryExpr>(node));
    case Kind::SelectorExpr: return selector(sink, cast<SelectorExpr>(node));
    case Kind::IndexExpr: return index(sink, cast<IndexExpr>(node));
    case Kind::FuncLit: return closure(sink, cast<FuncLit>(node));
    case Kind::CompositeLit: return compositeLit(sink, cast<CompositeLit>(node), node->type);
    case Kind::CallExpr: {
      auto* applied = cast<CallExpr>(node);
      if (applied->fun->mode == check::Mode::Type) return conversion(sink, applied);
      return call(sink.destination ? llvm::ArrayRef(sink) : llvm::ArrayRef<Sink>(), applied);
    }
    case Kind::SliceExpr: {
      auto* slice = cast<SliceExpr>(node);
      expr(mayBeArray(slice->x->type) ? sink.address() : sink, slice->x);
      for (Expr* bound : {slice->low, slice->high, slice->max}) discard(bound);
      return;
    }
    case Kind::TypeAssertExpr: {
      auto* assertion = cast<TypeAssertExpr>(node);
      auto* commaOk = dyn_cast<check::TupleType>(node->type);
      return expr(unboxed(sink, commaOk ? commaOk->elems[0] : node->type), assertion->x);
    }
    default: return;
  }
}

void FlowBuilder::unary(Sink sink, UnaryExpr* node) {
  if (node->op != Token::And) return discard(node->x);
  auto* literal = dyn_cast<CompositeLit>(unparen(node->x));
  if (!literal) return expr(sink.address(), node->x);
  addressOfLiteral(sink, node, literal, literal->type);
}

void FlowBuilder::addressOfLiteral(Sink sink, Expr* address, CompositeLit* literal, const check::Type* type) {
  // A slice or map would make two allocations, and the literal has only one flag.
  bool allocatesItself = isa<check::SliceType, check::MapType>(check::coreType(type));
  compositeLit(allocate(allocatesItself ? graph_.heap() : sink, address, estimatedSize(type)), literal, type);
}

void FlowBuilder::binary(Sink sink, BinaryExpr* node) {
  if (isComparison(node->op)) return compare(node->x, node->y);
  // A concatenation copies its operands.
  if (node->op == Token::Add && mayHoldPointers(node->type)) allocate(sink, node, 0);
  discard(node->x);
  discard(node->y);
}

void FlowBuilder::compare(Expr* x, Expr* y) {
  assign({{}, y->type}, x);
  assign({{}, x->type}, y);
}

void FlowBuilder::selector(Sink sink, SelectorExpr* node) {
  const check::Selection* selection = node->selection;
  if (!selection) return;
  if (selection->isField) return expr(sink.deref(derefsTo(*selection, node->x->type)), node->x);
  if (selection->kind == check::Selection::Kind::MethodExpr) return;

  // A method value holds its receiver, and its callers are not known.
  llvm::SmallVector<Sink> results(cast<check::FuncType>(selection->type)->results.size(), graph_.heap());
  receiver(node, {results, allocate(sink, node, estimatedSize(node->x->type))});
}

void FlowBuilder::index(Sink sink, IndexExpr* node) {
  if (node->indices[0]->mode == check::Mode::Type) return;
  // Whatever a map holds is already in the heap.
  auto* map = coreAs<check::MapType>(node->x->type);
  if (map || node->mode == check::Mode::MapIndex)
    discard(node->x);
  else
    expr(mayBeArray(node->x->type) ? sink : sink.deref(), node->x);
  assign({{}, map ? map->key : nullptr}, node->indices[0]);
}

void FlowBuilder::compositeLit(Sink sink, CompositeLit* literal, const check::Type* type) {
  type = check::coreType(type);
  if (auto* elided = dyn_cast<check::PointerType>(type)) return addressOfLiteral(sink, literal, literal, elided->elem);

  if (auto* record = dyn_cast<check::StructType>(type)) {
    for (auto [position, element] : llvm::enumerate(literal->elements))
      assign({sink, fieldType(record, element, position)}, valueOf(element));
    return;
  }

  if (auto* map = dyn_cast<check::MapType>(type)) {
    allocate(sink, literal, 0);
    for (Expr* element : literal->elements) {
      assign({graph_.heap(), map->key}, cast<KeyValueExpr>(element)->key);
      assign({graph_.heap(), map->elem}, valueOf(element));
    }
    return;
  }

  auto* slice = dyn_cast<check::SliceType>(type);
  const check::Type* elem = slice ? slice->elem : cast<check::ArrayType>(type)->elem;
  if (slice) sink = allocate(sink, literal, llvm::SaturatingMultiply(literalLength(literal), estimatedSize(elem)));
  for (Expr* element : literal->elements) assign({sink, elem}, valueOf(element));
}

void FlowBuilder::conversion(Sink sink, CallExpr* node) {
  Expr* operand = node->args[0];
  const check::Type* to = check::coreType(node->type);
  const check::Type* from = check::coreType(operand->type);
  if (check::isInterface(node->type)) {
    size_t box = sites_.size();
    assign({sink, node->type}, operand);
    if (box < sites_.size() && sites_[box].node == operand && sites_[box].kind == SiteKind::Box)
      sites_.push_back({node, SiteKind::Value, sites_[box].location});
  } else if (!to || !from) {
    // Each instance either keeps the value or copies it to the heap.
    expr(sink, operand);
  } else if (check::isUnsafePointer(to) && isBasic<check::BasicKind::Uintptr>(from)) {
    pointerArithmetic(sink, operand);
  } else if (check::isString(to) != check::isString(from) && operand->mode != check::Mode::Nil) {
    allocate(sink, node, 0);
    discard(operand);
  } else {
    expr(isa<check::SliceType>(from) && isa<check::ArrayType>(to) ? sink.deref() : sink, operand);
  }
}

// The Data field of reflect.SliceHeader or reflect.StringHeader, a uintptr that package unsafe lets hold a pointer.
bool FlowBuilder::isHeaderData(const Expr* node) {
  auto* field = dyn_cast<SelectorExpr>(unparen(node));
  if (!field || !field->selection || field->sel->name != "Data") return false;
  auto* holder = dyn_cast_or_null<check::NamedType>(field->selection->holder);
  return holder && holder->object->package && holder->object->package->path == "reflect" &&
         (holder->object->name == "SliceHeader" || holder->object->name == "StringHeader");
}

void FlowBuilder::pointerArithmetic(Sink sink, Expr* integer) {
  integer = unparen(integer);
  auto* call = dyn_cast<CallExpr>(integer);
  auto* both = dyn_cast<BinaryExpr>(integer);
  auto* one = dyn_cast<UnaryExpr>(integer);
  if (!isEvaluated(integer)) return;
  if (call && call->fun->mode == check::Mode::Type && check::isUnsafePointer(call->args[0]->type)) {
    expr(sink, call->args[0]);
  } else if (both && !isComparison(both->op)) {
    pointerArithmetic(sink, both->x);
    pointerArithmetic(isShift(both->op) ? Sink() : sink, both->y);
  } else if (one && one->op != Token::Arrow) {
    pointerArithmetic(sink, one->x);
  } else if (isHeaderData(integer)) {
    auto* field = cast<SelectorExpr>(integer);
    expr(sink.deref(derefsTo(*field->selection, field->x->type)), field->x);
  } else {
    discard(integer);
  }
}

}  // namespace gort::escape
