// Expressions other than calls and literals.
#include "lower/function.h"
#include "lower/synthesize.h"
#include "parse/walk.h"

namespace gort::lower {
namespace {

using check::Mode;

bool isLogical(Token op) { return op == Token::LogicalAnd || op == Token::LogicalOr; }

bool isConversion(const ast::CallExpr* call) { return call->fun->mode == Mode::Type; }

}  // namespace

void FunctionLowering::hoist(ast::Node* root) {
  ast::inspect(root, [&](ast::Node* node) {
    auto* expr = dyn_cast<ast::Expr>(node);
    if (!expr || expr->value || expr->mode == Mode::Type || isa<ast::Ident, ast::FuncLit>(expr) ||
        pinned_.contains(expr))
      return false;
    bool inOrder = isa<ast::SliceExpr, ast::TypeAssertExpr>(expr) || isLongLiteral(expr);
    if (auto* call = dyn_cast<ast::CallExpr>(expr))
      inOrder = !isConversion(call) || (isSlice(typeOf(call)) && check::isString(typeOf(call->args[0])));
    if (auto* binary = dyn_cast<ast::BinaryExpr>(expr)) inOrder = isLogical(binary->op);
    if (auto* unary = dyn_cast<ast::UnaryExpr>(expr))
      inOrder = unary->op == Token::Arrow || (unary->op == Token::And && isLongLiteral(ast::unparen(unary->x)));
    if (inOrder) pin(expr);
    return !inOrder;
  });
}

void FunctionLowering::hoistChildren(ast::Node* node) {
  ast::forEachChild(node, [&](ast::Node* child) { hoist(child); });
}

// Evaluates now what a later `values` or `value` will return.
const Values& FunctionLowering::pin(ast::Expr* expr) {
  Values results = values(expr);
  for (Value& result : results) result = stabilize(result);
  return pinned_[expr] = std::move(results);
}

// An expression that can yield a second, boolean value always does so here.
Values FunctionLowering::values(ast::Expr* expr) {
  if (auto known = pinned_.find(expr); known != pinned_.end()) return known->second;
  if (expr->value) return {constant(*expr->value, typeOf(expr))};
  if (auto* paren = dyn_cast<ast::ParenExpr>(expr)) return values(paren->x);
  if (auto* call = dyn_cast<ast::CallExpr>(expr)) return callValues(call);
  if (auto* assertion = dyn_cast<ast::TypeAssertExpr>(expr)) return this->assertion(assertion);
  if (auto* unary = dyn_cast<ast::UnaryExpr>(expr); unary && unary->op == Token::Arrow) {
    hoist(unary->x);
    Value chan = value(unary->x);
    at(unary->pos);
    return receive(chan);
  }
  if (auto* lookup = dyn_cast<ast::IndexExpr>(expr); lookup && isMap(typeOf(lookup->x))) {
    Value map = value(lookup->x);
    Value key = mapKey(map, lookup->indices[0], false);
    at(lookup->pos);
    return mapLookup(map, key);
  }
  return {evaluate(expr)};
}

Value FunctionLowering::value(ast::Expr* expr) { return values(expr)[0]; }

Value FunctionLowering::valueAs(ast::Expr* expr, const Type* target) {
  return assignable(value(expr), target, expr->boxEscapes);
}

Value FunctionLowering::evaluate(ast::Expr* expr) {
  if (expr->mode == Mode::Nil) return {basicType(check::BasicKind::UntypedNil)};
  if (ast::Ident* ident = check::denotingIdent(expr); ident && isa<check::Func>(ident->object))
    return {typeOf(expr), {unit.funcValue(staticFunction(ident).function)}};
  switch (expr->kind) {
    case ast::Kind::BinaryExpr: return binaryValue(cast<ast::BinaryExpr>(expr));
    case ast::Kind::SliceExpr: return sliceValue(cast<ast::SliceExpr>(expr));
    case ast::Kind::FuncLit: return closureValue(cast<ast::FuncLit>(expr));
    case ast::Kind::CompositeLit: return literalValue(cast<ast::CompositeLit>(expr), typeOf(expr), expr->escapes);
    case ast::Kind::UnaryExpr: {
      auto* operation = cast<ast::UnaryExpr>(expr);
      if (operation->op != Token::And) return unary(operation->op, value(operation->x)).as(typeOf(expr));
      if (auto* literal = dyn_cast<ast::CompositeLit>(ast::unparen(operation->x)))
        return literalValue(literal, typeOf(expr), expr->escapes);
      return {typeOf(expr), {addressOf(*operand(operation->x).place)}};
    }
    case ast::Kind::SelectorExpr: {
      auto* selector = cast<ast::SelectorExpr>(expr);
      if (selector->selection && !selector->selection->isField) return methodValue(selector);
      [[fallthrough]];
    }
    default: return valueOf(operand(expr));
  }
}

Emitter::Operand FunctionLowering::operand(ast::Expr* expr) {
  if (pinned_.contains(expr) || expr->value) return {std::nullopt, value(expr)};
  if (auto* paren = dyn_cast<ast::ParenExpr>(expr)) return operand(paren->x);
  if (ast::Ident* ident = check::denotingIdent(expr); ident && isa<check::Var>(ident->object)) return identifier(ident);
  if (auto* star = dyn_cast<ast::StarExpr>(expr)) {
    Value pointer = value(star->x);
    at(star->pos);
    return {dereference(pointer)};
  }
  if (auto* selector = dyn_cast<ast::SelectorExpr>(expr);
      selector && selector->selection && selector->selection->isField) {
    Operand record = operand(selector->x);
    at(selector->pos);
    return selectPath(record, selector->selection->path);
  }
  if (auto* element = dyn_cast<ast::IndexExpr>(expr);
      element && !check::denotingIdent(expr) && !isMap(typeOf(element->x)))
    return indexOperand(element);
  return {std::nullopt, value(expr)};
}

Emitter::Operand FunctionLowering::identifier(ast::Ident* ident) {
  const auto& var = *cast<check::Var>(ident->object);
  if (var.isGlobal()) return {Place{var.type(), unit.addressOf(var)}};
  return variables_.at(&var);
}

Emitter::Operand FunctionLowering::indexOperand(ast::IndexExpr* expr) {
  Operand base = operand(expr->x);
  if (!isArray(base.type())) base = {std::nullopt, valueOf(base)};
  Index position = index(value(expr->indices[0]));
  at(expr->pos);
  if (isPointer(base.type())) base = {dereference(base.value)};
  if (const auto* array = underlyingAs<check::ArrayType>(base.type())) {
    checkBounds(Bounds::Index, position, unit.word(array->length));
    if (base.place) return {element(*base.place, position.word)};
    return {std::nullopt, load(element(spill(base.value), position.word))};
  }
  checkBounds(Bounds::Index, position, base.value.length());
  const Type* type = isSlice(base.type()) ? elementOf(base.type()) : byteType();
  return {Place{type, elementAddress(type, base.value.data(), position.word)}};
}

Value FunctionLowering::sliceValue(ast::SliceExpr* expr) {
  hoistChildren(expr);
  const Type* type = typeOf(expr->x);
  Value base = isArray(type) ? Value{pointerTo(type), {operand(expr->x).place->address}} : value(expr->x);
  auto bound = [&](ast::Expr* limit) { return limit ? index(value(limit)) : Index{}; };
  Index low = bound(expr->low);
  Index high = bound(expr->high);
  Index max = bound(expr->max);
  at(expr->pos);
  if (isPointer(type)) checkNotNil(base.scalar());
  return slice(base, typeOf(expr), low, high, max);
}

Value FunctionLowering::methodValue(ast::SelectorExpr* expr) {
  check::MemberName id = expr->selection->id;
  if (expr->selection->kind == check::Selection::Kind::MethodExpr)
    return {typeOf(expr), {unit.funcValue(methodCode(unit, typeOf(expr->x), id).function)}};
  Operand target = operand(expr->x);
  at(expr->pos);
  Method method = selectMethod(target, id);
  if (!method.member->method) checkNotNil(method.receiver.typeWord());
  Place closure = allocate(boundMethodRecord(method.receiver.type), expr->escapes);
  storeWord(closure.address, 0, boundMethodCode(unit, method.receiver.type, *method.member));
  store(field(closure, 1), method.receiver);
  return {typeOf(expr), {closure.address}};
}

Values FunctionLowering::assertion(ast::TypeAssertExpr* expr) {
  hoist(expr->x);
  Value x = value(expr->x);
  const Type* target = typeOf(expr->typeExpr);
  at(expr->pos);
  if (!isa<check::TupleType>(expr->type)) return {assertType(x, target)};
  TypeTest test = testType(x, dynamicType(x), target);
  return {choose(test.ok, test.value, [&] { return zero(target); }), boolean(test.ok)};
}

// The operand of `expr` if that is a conversion that has not been evaluated.
ast::Expr* FunctionLowering::conversionOperand(ast::Expr* expr) {
  auto* call = dyn_cast<ast::CallExpr>(ast::unparen(expr));
  bool found = call && isConversion(call) && !call->value && !pinned_.contains(call) && !pinned_.contains(expr);
  return found ? call->args[0] : nullptr;
}

// For a use that ends before the bytes can change: string(bytes) makes no copy.
Value FunctionLowering::borrowString(ast::Expr* expr) {
  ast::Expr* bytes = conversionOperand(expr);
  if (!bytes || !check::isString(typeOf(expr)) || !isSlice(typeOf(bytes)) || sizeOf(elementOf(typeOf(bytes))) != 1)
    return value(expr);
  Value slice = value(bytes);
  return {typeOf(expr), {slice.data(), slice.length()}};
}

Value FunctionLowering::mapKey(const Value& map, ast::Expr* key, bool isStored) {
  const Type* type = underlyingAs<check::MapType>(map.type)->key;
  return isStored ? valueAs(key, type) : assignable(borrowString(key), type, false);
}

Value FunctionLowering::binaryValue(ast::BinaryExpr* expr) {
  const Type* type = typeOf(expr);
  if (isComparison(expr->op)) return boolean(comparison(expr), type);
  if (check::isString(type)) return concatenation(expr);
  if (!isLogical(expr->op)) {
    Value x = value(expr->x);
    Value y = value(expr->y);
    at(expr->pos);
    return binary(expr->op, x.as(type), y);
  }
  Place result = local(type);
  llvm::BasicBlock* outcomes[] = {block("false"), block("true")};
  llvm::BasicBlock* done = block("done");
  branchOn(expr, outcomes[1], outcomes[0]);
  for (bool outcome : {false, true}) {
    enter(outcomes[outcome]);
    store(result, boolean(ir.getInt1(outcome)));
    jump(done);
  }
  enter(done);
  return load(result);
}

Value FunctionLowering::concatenation(ast::BinaryExpr* expr) {
  llvm::SmallVector<ast::Expr*, 8> leaves;
  for (llvm::SmallVector<ast::Expr*, 8> pending{expr}; !pending.empty();) {
    ast::Expr* next = pending.pop_back_val();
    auto* sum = dyn_cast<ast::BinaryExpr>(ast::unparen(next));
    if (sum && !next->value) {
      pending.append({sum->y, sum->x});
    } else {
      leaves.push_back(next);
    }
  }
  // With only one operand that is not empty, the result may be that operand itself.
  bool alwaysCopies =
      llvm::any_of(leaves, [](ast::Expr* leaf) { return leaf->value && !leaf->value->asString().empty(); });
  Values strings;
  for (ast::Expr* leaf : leaves) strings.push_back(alwaysCopies ? borrowString(leaf) : value(leaf));
  at(expr->pos);
  return concatenate(strings, expr->escapes).as(typeOf(expr));
}

llvm::Value* FunctionLowering::comparison(ast::BinaryExpr* expr) {
  Value x = borrowString(expr->x);
  Value y = borrowString(expr->y);
  at(expr->pos);
  if (expr->op == Token::Equal) return equalOperands(x, y);
  return expr->op == Token::NotEqual ? ir.CreateNot(equalOperands(x, y)) : compare(expr->op, x, y);
}

// One operand may be nil, or an interface that the other implements.
llvm::Value* FunctionLowering::equalOperands(const Value& x, const Value& y) {
  if (check::isUntyped(x.type)) return ir.CreateIsNull(y.parts[0]);
  if (check::isUntyped(y.type)) return ir.CreateIsNull(x.parts[0]);
  if (check::isInterface(x.type) == check::isInterface(y.type)) return equal(x, y);
  const Value& dynamic = check::isInterface(x.type) ? x : y;
  const Value& other = check::isInterface(x.type) ? y : x;
  TypeTest test = testType(dynamic, dynamicType(dynamic), other.type);
  return truth(choose(test.ok, [&] { return boolean(equal(test.value(), other)); }, [&] { return zero(boolType()); }));
}

void FunctionLowering::branchOn(ast::Expr* condition, llvm::BasicBlock* yes, llvm::BasicBlock* no) {
  condition = ast::unparen(condition);
  if (condition->value) return jump(condition->value->asBool() ? yes : no);
  if (auto* negation = dyn_cast<ast::UnaryExpr>(condition); negation && negation->op == Token::Not)
    return branchOn(negation->x, no, yes);
  auto* operation = dyn_cast<ast::BinaryExpr>(condition);
  if (operation && isLogical(operation->op)) {
    llvm::BasicBlock* second = block("second");
    operation->op == Token::LogicalAnd ? branchOn(operation->x, second, no) : branchOn(operation->x, yes, second);
    enter(second);
    if (isReachable()) branchOn(operation->y, yes, no);
    return;
  }
  hoist(condition);
  branch(operation ? comparison(operation) : truth(value(condition)), yes, no);
}

}  // namespace gort::lower
