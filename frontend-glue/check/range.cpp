// for ... range
#include "check/checker.h"

namespace gort::check {

// The types of the iteration values, of which there are up to two.
std::optional<llvm::SmallVector<const Type*, 2>> Checker::iterationTypes(const Operand& x) {
  using Types = llvm::SmallVector<const Type*, 2>;
  auto refuse = [&](const char* cause) {
    error(x, "cannot range over {0}{1}", {x, cause});
    return std::nullopt;
  };
  const Type* core = coreType(x.type);
  const Type* index = basic(BasicKind::Int);
  if (!core) return refuse(": its types have no common underlying type");
  if (isString(core)) return Types{index, basic(BasicKind::Int32)};
  if (const ArrayType* array = arrayBehind(core)) return Types{index, array->elem};
  if (const auto* slice = dyn_cast<SliceType>(core)) return Types{index, slice->elem};
  if (const auto* map = dyn_cast<MapType>(core)) return Types{map->key, map->elem};
  if (const auto* chan = dyn_cast<ChanType>(core)) {
    if (chan->dir == ChanDir::Send) return refuse(": receive from send-only channel");
    return Types{chan->elem};
  }
  if (isInteger(core)) {
    if (!requireVersion(x, 22, "cannot range over {0}: it", {x})) return std::nullopt;
    return Types{x.type};
  }
  const auto* iterator = dyn_cast<FuncType>(core);
  if (!iterator) return refuse("");
  if (!requireVersion(x, 23, "cannot range over {0}: it", {x})) return std::nullopt;
  const auto* yield = iterator->params.size() == 1 ? coreAs<FuncType>(iterator->params[0]) : nullptr;
  if (!yield || !iterator->results.empty()) return refuse(": func must be func(yield func(...) bool)");
  if (yield->params.size() > 2) return refuse(": yield func has too many parameters");
  if (yield->results != TypeList(basic(BasicKind::Bool))) return refuse(": yield func does not return bool");
  return Types(yield->params);
}

void Checker::rangeStmt(ast::RangeStmt* stmt) {
  LocalScope::Block scope(locals_);
  Operand x = value(stmt->x);
  auto types = iterationTypes(x);
  size_t count = types ? types->size() : 0;
  if (types && stmt->key && count == 0)
    error(stmt->key, "range over {0} permits no iteration variables", {x});
  else if (types && stmt->value && count == 1)
    error(stmt->value, "range over {0} permits only one iteration variable", {x});
  else if (types && stmt->extra)
    error(stmt->extra, "range clause permits at most two iteration variables");

  llvm::SmallVector<Var*, 2> vars;
  ast::Expr* targets[] = {stmt->key, stmt->value};
  for (size_t i = 0; i < 2 && targets[i]; ++i) {
    Operand source = i < count ? Operand{.mode = Mode::Value, .expr = targets[i], .type = (*types)[i]} : Operand{};
    // An integer is its own iteration value, so an untyped one takes the variable's type.
    Operand& from = i < count && isInteger(x.type) ? x : source;
    if (stmt->op != Token::Define) {
      const Type* target = assignmentTarget(targets[i]);
      assign(from, target, "range clause");
      if (&from == &x && !isInteger(x.type)) error(targets[i], "cannot use iteration variable of type {0}", {x.type});
    } else if (auto* name = dyn_cast<ast::Ident>(targets[i])) {
      initVar(vars.emplace_back(newVar(name)), from, "range clause");
      record({.mode = Mode::Variable, .expr = name, .type = vars.back()->type()});
    } else {
      error(targets[i], "non-name {0} on left side of :=", {targets[i]});
    }
  }
  if (types) assign(x, nullptr, "range clause");
  if (!vars.empty() && llvm::all_of(vars, [](const Var* var) { return var->name.isBlank(); }))
    error(stmt->key, "no new variables on left side of :=");
  for (Var* var : vars) declare(var);
  statement(stmt->body);
}

}  // namespace gort::check
