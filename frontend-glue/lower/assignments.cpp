// Assignments and the declarations of local variables.
#include "lower/function.h"
#include "parse/walk.h"

namespace gort::lower {
namespace {

// Whether both name one variable, by a path that has no effects.
bool isSamePlace(ast::Expr* a, ast::Expr* b) {
  a = ast::unparen(a);
  b = ast::unparen(b);
  if (a->kind != b->kind) return false;
  if (auto* name = dyn_cast<ast::Ident>(a)) return name->object && name->object == cast<ast::Ident>(b)->object;
  if (auto* star = dyn_cast<ast::StarExpr>(a)) return isSamePlace(star->x, cast<ast::StarExpr>(b)->x);
  if (auto* selector = dyn_cast<ast::SelectorExpr>(a)) {
    auto* other = cast<ast::SelectorExpr>(b);
    return selector->sel->name == other->sel->name && isSamePlace(selector->x, other->x);
  }
  auto* element = dyn_cast<ast::IndexExpr>(a);
  return element && isSamePlace(element->x, cast<ast::IndexExpr>(b)->x) &&
         isSamePlace(element->indices[0], cast<ast::IndexExpr>(b)->indices[0]);
}

ast::IndexExpr* asMapElement(ast::Expr* expr) {
  auto* element = dyn_cast<ast::IndexExpr>(ast::unparen(expr));
  return element && element->mode == check::Mode::MapIndex ? element : nullptr;
}

}  // namespace

const check::Var* FunctionLowering::declaredBy(ast::Expr* target) {
  auto* name = llvm::dyn_cast_or_null<ast::Ident>(target);
  return name && name->declares && !name->name.isBlank() ? cast<check::Var>(name->object) : nullptr;
}

void FunctionLowering::assignment(ast::AssignStmt* stmt) {
  if (stmt->op != Token::Assign && stmt->op != Token::Define)
    return update(stmt->lhs[0], stmt->op, stmt->rhs[0], stmt->pos);
  if (stmt->lhs.size() == 1) return assignOne(stmt->lhs[0], stmt->rhs[0]);
  hoistChildren(stmt);
  assignAll(stmt->lhs, arguments(stmt->rhs));
}

void FunctionLowering::declaration(ast::ValueSpec* spec) {
  llvm::SmallVector<ast::Expr*, 4> names(spec->names.begin(), spec->names.end());
  for (ast::Ident* name : spec->names) name->declares = true;
  if (names.size() == 1 && !spec->values.empty()) return assignOne(names[0], spec->values[0]);
  for (ast::Expr* source : spec->values) hoist(source);
  if (!spec->values.empty()) return assignAll(names, arguments(spec->values));
  for (ast::Expr* name : names)
    if (const check::Var* var = declaredBy(name)) declare(*var, zero(concrete(var->type())));
}

void FunctionLowering::assignOne(ast::Expr* target, ast::Expr* source) {
  const check::Var* var = declaredBy(target);
  if (var && !isFlat(concrete(var->type()))) {
    if (!isLongLiteral(source)) hoist(source);
    Place place = newVariable(*var);
    if (isa<ast::CompositeLit>(ast::unparen(source))) {
      store(place, zero(place.type));
      place.storage = Place::Storage::Fresh;
    }
    return fill(place, source);
  }

  auto* call = dyn_cast<ast::CallExpr>(ast::unparen(source));
  const check::Builtin* called = call && !var ? check::calledBuiltin(call) : nullptr;
  if (called && called->id == check::BuiltinId::Append && !asMapElement(target) && isSamePlace(target, call->args[0]) &&
      !(call->ellipsis && isa<ast::CallExpr>(ast::unparen(call->args.back())))) {
    hoistChildren(call);
    Place home = *operand(target).place;
    pinned_[call->args[0]] = {load(home)};
    append(call, &home);
    return;
  }
  hoist(target);
  hoist(source);
  auto* literal = dyn_cast<ast::CompositeLit>(ast::unparen(source));
  if (literal && !isLongLiteral(literal) && !isFlat(typeOf(literal)) && !ast::isBlank(target) && !var &&
      !asMapElement(target) && !check::isInterface(typeOf(target)))
    return overwrite(target, literal);
  assignTo(target, {value(source), source->boxEscapes});
}

// Builds a large literal where it is wanted, once its elements no longer depend on what is there.
void FunctionLowering::overwrite(ast::Expr* target, ast::CompositeLit* literal) {
  const Type* type = typeOf(literal);
  llvm::SmallVector<std::pair<uint64_t, Value>, 8> parts;
  for (const Element& element : elementsOf(literal, type)) {
    if (element.type) {
      parts.emplace_back(element.offset, stabilize(valueAs(element.expr, element.type)));
    } else {
      value(element.expr);
    }
  }
  Place place = *operand(target).place;
  store(place, zero(place.type));
  for (const auto& [at, part] : parts)
    store({part.type, offset(place.address, static_cast<int64_t>(at)), Place::Storage::Fresh}, part);
}

// Every operand is read before anything is written.
void FunctionLowering::assignAll(ast::List<ast::Expr> targets, llvm::ArrayRef<Argument> sources) {
  for (ast::Expr* target : targets) pinOperands(target);
  llvm::SmallVector<Argument, 4> stable;
  for (auto [position, source] : llvm::enumerate(sources.take_front(targets.size()))) {
    bool readAtOnce = position == 0 || ast::isBlank(targets[position]) ||
                      llvm::all_of(targets.take_front(position),
                                   [&](ast::Expr* target) { return declaredBy(target) || ast::isBlank(target); });
    stable.push_back({readAtOnce ? source.value : stabilize(source.value), source.boxEscapes});
  }
  for (auto [target, source] : llvm::zip_equal(targets, stable)) assignTo(target, source);
}

void FunctionLowering::pinOperands(ast::Expr* target) {
  auto pinBase = [&](ast::Expr* base) {
    const Type* type = typeOf(base);
    if (isArray(type) || underlyingAs<check::StructType>(type)) return pinOperands(base);
    pin(base);
  };
  target = ast::unparen(target);
  if (auto* star = dyn_cast<ast::StarExpr>(target)) pin(star->x);
  if (auto* selector = dyn_cast<ast::SelectorExpr>(target); selector && selector->selection) pinBase(selector->x);
  if (auto* element = dyn_cast<ast::IndexExpr>(target)) {
    pinBase(element->x);
    pin(element->indices[0]);
  }
}

void FunctionLowering::assignTo(ast::Expr* target, const Argument& source) {
  if (ast::isBlank(target)) return;
  auto as = [&](const Type* type) { return assignable(source.value, type, source.boxEscapes); };
  if (const check::Var* var = declaredBy(target)) {
    // Before Go 1.22, a range statement declares its variables once.
    if (auto known = variables_.find(var); known != variables_.end())
      return store(*known->second.place, as(known->second.type()));
    return declare(*var, as(concrete(var->type())));
  }
  if (ast::IndexExpr* entry = asMapElement(target)) {
    Value map = value(entry->x);
    Value key = mapKey(map, entry->indices[0], true);
    Value element = stabilize(as(elementOf(map.type)));
    at(entry->pos);
    return store(mapSlot(map, key), element);
  }
  Place place = *operand(target).place;
  store(place, as(place.type));
}

// `target op= source`; without a source, ++ or --.
void FunctionLowering::update(ast::Expr* target, Token op, ast::Expr* source, Pos pos) {
  hoist(target);
  if (source) hoist(source);
  auto combine = [&](const Value& x, const std::optional<Value>& y) {
    at(pos);
    if (y) return binary(op, x, *y);
    Value one = zero(x.type);
    llvm::Type* type = one.scalar()->getType();
    one.parts[0] = type->isIntegerTy() ? llvm::ConstantInt::get(type, 1) : llvm::ConstantFP::get(type, 1);
    return binary(op, x, one);
  };
  auto operandValue = [&] { return source ? std::optional(value(source)) : std::nullopt; };

  ast::IndexExpr* entry = asMapElement(target);
  if (!entry) {
    Place place = *operand(target).place;
    Value x = load(place);
    return store(place, combine(x, operandValue()));
  }
  Value map = value(entry->x);
  Value key = mapKey(map, entry->indices[0], true);
  std::optional<Value> y = operandValue();
  at(entry->pos);
  // An operation that panics must not leave a new entry behind.
  if (op == Token::Div || op == Token::Rem || isShift(op)) {
    Value result = combine(mapLookup(map, key)[0], y);
    return store(mapSlot(map, key), result);
  }
  Place slot = mapSlot(map, key);
  store(slot, combine(load(slot), y));
}

}  // namespace gort::lower
