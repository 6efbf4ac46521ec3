// Values that the linker can supply. What it cannot is left over for code to store.
#include "lower/function.h"

namespace gort::lower {

void FunctionLowering::initializeGlobals(const check::Initializer& initializer) {
  runsOnce_ = true;
  size_t mark = markTemporaries();
  const check::Var& first = *initializer.vars[0];
  at(first.pos);
  if (initializer.vars.size() == 1 && !first.name.isBlank()) {
    std::vector<Leftover> leftovers;
    planVariable(unit.variable(first), first.type(), {{0, first.type(), initializer.value}}, leftovers);
    finishLeftovers(leftovers, Place::Storage::Shared);
  } else {
    hoist(initializer.value);
    for (auto [var, result] : llvm::zip(initializer.vars, values(initializer.value)))
      if (!var->name.isBlank()) store({var->type(), unit.variable(*var)}, assignable(result, var->type()));
  }
  releaseTemporaries(mark);
}

llvm::Constant* FunctionLowering::planVariable(llvm::GlobalVariable* global, const Type* type, const Elements& elements,
                                               std::vector<Leftover>& leftovers) {
  Plan target{StaticData(unit.context, sizeOf(type)), global, leftovers};
  for (const Element& element : elements) plan(target, element);
  global->replaceInitializer(target.data.finish());
  return global;
}

void FunctionLowering::finishLeftovers(const std::vector<Leftover>& leftovers, Place::Storage storage) {
  for (const auto& [base, element] : leftovers) {
    size_t mark = markTemporaries();
    at(element.expr->pos);
    hoist(element.expr);
    if (element.type) {
      Value result = valueAs(element.expr, element.type);
      store({element.type, offset(base, static_cast<int64_t>(element.offset)), storage}, result);
    } else {
      value(element.expr);
    }
    releaseTemporaries(mark);
  }
}

void FunctionLowering::plan(Plan& target, const Element& element) {
  if (!element.type || !planValue(target, element.offset, element.type, element.expr))
    target.leftovers.push_back({target.base, element});
}

// Only code that runs once can give a literal or a box a place of its own among the globals.
bool FunctionLowering::planValue(Plan& target, uint64_t offset, const Type* type, ast::Expr* expr) {
  expr = ast::unparen(expr);
  if (pinned_.contains(expr)) return false;
  if (expr->mode == check::Mode::Nil) return true;
  const Type* source = typeOf(expr);
  auto* literal = dyn_cast<ast::CompositeLit>(expr);

  if (check::isInterface(type) && !check::isInterface(source)) {
    if (expr->value) {
      for (auto [index, word] : llvm::enumerate(valueAs(expr, type).parts))
        target.data.put(offset + index * kWordSize, cast<llvm::Constant>(word));
      return true;
    }
    if (isPointerShaped(source)) {
      if (!planValue(target, offset + kWordSize, source, expr)) return false;
    } else if (runsOnce_ && literal) {
      target.data.put(offset + kWordSize,
                      planVariable(unit.anonymousVariable(source), source, {{0, source, expr}}, target.leftovers));
    } else {
      return false;
    }
    target.data.put(offset, unit.typeWord(source, type));
    return true;
  }

  if (expr->value) {
    for (auto [scalar, part] : llvm::zip_equal(shapeOf(type).scalars, unit.constant(*expr->value, type)))
      target.data.put(offset + scalar.offset, part);
    return true;
  }
  if (literal && (isArray(source) || underlyingAs<check::StructType>(source))) {
    for (const Element& element : elementsOf(literal, source))
      plan(target, {offset + element.offset, element.type, element.expr});
    return true;
  }
  if (literal && isSlice(source) && runsOnce_) {
    Elements elements = elementsOf(literal, source);
    llvm::Constant* length = unit.word(cast<check::ArrayType>(source)->length);
    llvm::Constant* data = planVariable(unit.anonymousVariable(source), source, elements, target.leftovers);
    target.data.put(offset, {data, length, length});
    return true;
  }
  if (ast::Expr* converted = conversionOperand(expr)) {
    const Type* from = typeOf(converted);
    bool keepsBits = converted->mode == check::Mode::Nil || check::underlying(from) == check::underlying(source) ||
                     (isPointer(from) && check::isUnsafePointer(source)) ||
                     (check::isUnsafePointer(from) && isPointer(source));
    bool boxes = check::isInterface(source) && !check::isInterface(from);
    if (keepsBits || boxes) return planValue(target, offset, check::isInterface(source) ? type : source, converted);
    if (!runsOnce_ || !converted->value || !isSlice(source) || sizeOf(elementOf(source)) != 1) return false;
    llvm::StringRef text = converted->value->asString();
    llvm::GlobalVariable* bytes = unit.anonymousVariable(byteType());
    if (!text.empty()) bytes->replaceInitializer(llvm::ConstantDataArray::getString(unit.context, text, false));
    target.data.put(offset, {bytes, unit.word(text.size()), unit.word(text.size())});
    return true;
  }

  llvm::Constant* address = staticAddress(expr, target.leftovers);
  if (address) target.data.put(offset, address);
  return address != nullptr;
}

// Of a function, of a global or of a literal.
llvm::Constant* FunctionLowering::staticAddress(ast::Expr* expr, std::vector<Leftover>& leftovers) {
  ast::Ident* name = check::denotingIdent(expr);
  auto* closure = dyn_cast<ast::FuncLit>(expr);
  auto* selector = dyn_cast<ast::SelectorExpr>(expr);
  if ((name && isa<check::Func>(name->object)) || (closure && closure->facts.captures.empty()) ||
      (selector && selector->selection && selector->selection->kind == check::Selection::Kind::MethodExpr))
    return cast<llvm::Constant>(value(expr).scalar());

  const Type* type = typeOf(expr);
  auto* address = dyn_cast<ast::UnaryExpr>(expr);
  if (!isPointer(type) || (address ? address->op != Token::And : !isa<ast::CompositeLit>(expr))) return nullptr;
  ast::Expr* pointee = address ? ast::unparen(address->x) : expr;
  if (auto* literal = dyn_cast<ast::CompositeLit>(pointee)) {
    const Type* stored = elementOf(type);
    if (!runsOnce_ || isMap(stored) || isSlice(stored) || sizeOf(stored) == 0) return nullptr;
    return planVariable(unit.anonymousVariable(stored), stored, elementsOf(literal, stored), leftovers);
  }
  ast::Ident* variable = check::denotingIdent(pointee);
  return variable && variable->object->isGlobal() ? unit.addressOf(*cast<check::Var>(variable->object)) : nullptr;
}

}  // namespace gort::lower
