// Range statements over everything but functions.
#include "lower/function.h"
#include "parse/walk.h"

namespace gort::lower {
namespace {

constexpr int64_t kMapIteratorWords = 12;

bool isUsed(ast::Expr* target) { return target && !ast::isBlank(target); }

bool callsOrReceives(ast::Expr* expr) {
  bool found = false;
  ast::inspect(expr, [&](ast::Node* node) {
    auto* call = dyn_cast<ast::CallExpr>(node);
    auto* unary = dyn_cast<ast::UnaryExpr>(node);
    found |= (call && !call->value && call->fun->mode != check::Mode::Type) || (unary && unary->op == Token::Arrow);
    return !found && !isa<ast::FuncLit>(node);
  });
  return found;
}

}  // namespace

void FunctionLowering::rangeStatement(ast::RangeStmt* stmt) {
  auto inner = openScope();
  const Type* type = typeOf(stmt->x);
  if (underlyingAs<check::FuncType>(type)) return rangeOverFunc(stmt);
  if (isArray(type) || isPointer(type)) return rangeOverArray(stmt, type);

  // The bytes of a string cannot change, so []byte(s) needs no copy.
  ast::Expr* text = conversionOperand(stmt->x);
  bool overText = text && isSlice(type) && sizeOf(elementOf(type)) == 1 && check::isString(typeOf(text));
  hoist(overText ? text : stmt->x);
  Value x = value(overText ? text : stmt->x);
  at(stmt->pos);
  if (check::isInteger(type)) return rangeOverCount(stmt, x, nullptr);
  if (check::isString(type)) return rangeOverString(stmt, x);
  if (isMap(type)) return rangeOverMap(stmt, x);
  const Type* element = elementOf(type);
  if (isSlice(type)) {
    return rangeOverCount(stmt, {intType(), {x.length()}}, [&](llvm::Value* position) {
      return load({element, elementAddress(element, x.data(), position)});
    });
  }
  Values received;
  rangeLoop(stmt, {[&] { return truth((received = receive(x))[1]); }, [&] { return Values{received[0]}; }, [] {}});
}

void FunctionLowering::rangeLoop(ast::RangeStmt* stmt, Iteration iteration) {
  if (!hasLoopVariablePerIteration(*file_)) {
    for (ast::Expr* target : {stmt->key, stmt->value})
      if (const check::Var* var = declaredBy(target)) newVariable(*var);
  }
  llvm::BasicBlock* test = block("range");
  Targets targets = targets_[stmt] = {block("endrange"), block("next")};
  enter(test);
  size_t temporaries = markTemporaries();
  llvm::Value* more = iteration.more();
  llvm::BasicBlock* body = block("body");
  branch(more, body, targets.exit);
  enter(body);
  size_t mark = beginIteration();
  assignRangeVariables(stmt, iteration.current());
  releaseTemporaries(temporaries);
  statement(stmt->body);
  enter(targets.next);
  endIteration(mark);
  at(stmt->pos);
  iteration.advance();
  jump(test);
  enter(targets.exit);
}

void FunctionLowering::assignRangeVariables(ast::RangeStmt* stmt, const Values& current) {
  llvm::SmallVector<ast::Expr*, 2> targets;
  llvm::SmallVector<Argument, 2> sources;
  for (auto [target, source] : llvm::zip(std::array{stmt->key, stmt->value}, current)) {
    if (!isUsed(target)) continue;
    hoist(target);
    targets.push_back(target);
    sources.push_back({source, true});
  }
  assignAll(targets, sources);
}

void FunctionLowering::rangeOverCount(ast::RangeStmt* stmt, const Value& count,
                                      llvm::function_ref<Value(llvm::Value*)> element) {
  Place counter = local(count.type);
  store(counter, zero(count.type));
  Value position;
  auto more = [&] { return compare(Token::Less, position = load(counter), count); };
  auto current = [&] { return isUsed(stmt->value) ? Values{position, element(position.scalar())} : Values{position}; };
  auto advance = [&] {
    llvm::Value* one = llvm::ConstantInt::get(count.scalar()->getType(), 1);
    store(counter, {count.type, {ir.CreateAdd(position.scalar(), one, "", true, !check::isUnsigned(count.type))}});
  };
  rangeLoop(stmt, {more, current, advance});
}

void FunctionLowering::rangeOverArray(ast::RangeStmt* stmt, const Type* type) {
  const auto* array = underlyingAs<check::ArrayType>(isPointer(type) ? elementOf(type) : type);
  Value x;
  if (isUsed(stmt->value) || callsOrReceives(stmt->x)) {
    hoist(stmt->x);
    x = value(stmt->x);
  }
  std::optional<Place> copy;
  if (isUsed(stmt->value) && !isPointer(type)) copy = spill(stabilize(x));
  at(stmt->pos);
  rangeOverCount(stmt, {intType(), {unit.word(array->length)}},
                 [&](llvm::Value* position) { return load(element(copy ? *copy : dereference(x), position)); });
}

void FunctionLowering::rangeOverString(ast::RangeStmt* stmt, const Value& text) {
  Place counter = local(intType());
  store(counter, zero(intType()));
  Value position;
  auto more = [&] { return ir.CreateICmpULT((position = load(counter)).scalar(), text.length()); };
  auto current = [&] {
    const Type* pair = recordOf({runeType(), intType()});
    llvm::Value* byte = load({byteType(), elementAddress(byteType(), text.data(), position.scalar())}).scalar();
    Value decoded = choose(
        ir.CreateIsNotNeg(byte),
        [&] { return Value{pair, {ir.CreateZExt(byte, unit.i32), ir.CreateNUWAdd(position.scalar(), unit.word(1))}}; },
        [&] {
          return unpack(pair, runtime(RuntimeCall::decoderune, {text.data(), text.length(), position.scalar()}));
        });
    store(counter, field(decoded, 1));
    return Values{position, field(decoded, 0)};
  };
  rangeLoop(stmt, {more, current, [] {}});
}

// An iterator starts with the addresses of the current key, which is null at the end, and of its element.
void FunctionLowering::rangeOverMap(ast::RangeStmt* stmt, const Value& map) {
  const auto* type = underlyingAs<check::MapType>(map.type);
  Place iterator = temporary(check::ArrayType::get(uintptrType(), kMapIteratorWords));
  store(iterator, zero(iterator.type));
  runtime(RuntimeCall::mapIterStart, {unit.descriptor(map.type), map.scalar(), iterator.address});
  llvm::Value* key = nullptr;
  auto more = [&] { return ir.CreateIsNotNull(key = loadWord(iterator.address, 0, unit.ptr)); };
  auto current = [&] {
    return Values{load({type->key, key}), load({type->elem, loadWord(iterator.address, kWordSize, unit.ptr)})};
  };
  rangeLoop(stmt, {more, current, [&] { runtime(RuntimeCall::mapIterNext, iterator.address); }});
}

}  // namespace gort::lower
