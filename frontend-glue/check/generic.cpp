// Type parameters, instantiation, and the satisfaction of constraints.
#include "check/checker.h"
#include "check/substitute.h"
#include "check/type_limits.h"

namespace gort::check {
namespace {

// The type arguments that are written after a generic function's name.
ast::List<ast::Expr> writtenTypeArgs(ast::Expr* expr) {
  auto* index = dyn_cast<ast::IndexExpr>(ast::unparen(expr));
  return index ? index->indices : ast::List<ast::Expr>();
}

// Gives the instance to the function's name and its type to everything around the name.
void recordInstance(ast::Expr* expr, const Type* type, TypeList typeArgs) {
  while (true) {
    record({.mode = Mode::Value, .expr = expr, .type = type});
    if (auto* paren = dyn_cast<ast::ParenExpr>(expr))
      expr = paren->x;
    else if (auto* index = dyn_cast<ast::IndexExpr>(expr))
      expr = index->x;
    else if (auto* selector = dyn_cast<ast::SelectorExpr>(expr))
      expr = selector->sel;
    else
      break;
  }
  cast<ast::Ident>(expr)->instance = make<Instance>(Instance{typeArgs});
}

}  // namespace

TypeList Checker::newTypeParams(ast::List<ast::Field> fields, TypeName* owner) {
  llvm::SmallVector<const Type*, 4> params;
  for (const ast::Field* field : fields) {
    for (ast::Ident* name : field->names) {
      auto* object = newObject<TypeName>(name, package_);
      object->owner = owner;
      object->resolvedType = params.emplace_back(make<TypeParam>(object, params.size()));
    }
  }
  return persist(params);
}

void Checker::bindTypeParams(ast::List<ast::Field> fields) {
  for (const ast::Field* field : fields)
    for (const ast::Ident* name : field->names) declare(name->object);
}

void Checker::checkConstraints(ast::List<ast::Field> fields) {
  for (const ast::Field* field : fields) {
    const Type* bound = typeElement(field->typeExpr);
    for (const ast::Ident* name : field->names) cast<TypeParam>(name->object->type())->resolvedBound = bound;
  }
}

std::optional<TypeList> Checker::typeArguments(Exprs exprs) {
  llvm::SmallVector<const Type*, 4> args;
  for (ast::Expr* expr : exprs) args.push_back(varType(expr));
  if (llvm::is_contained(args, invalidType())) return std::nullopt;
  return persist(args);
}

Operand Checker::instantiateType(const Operand& x, ast::IndexExpr* index) {
  requireVersion(index, 18, "type instantiation");
  std::optional<TypeList> args = typeArguments(index->indices);
  if (!x.generic) return x.type == invalidType() ? Operand{} : fail(x, "{0} is not a generic type", {x.expr});
  if (!args) return {};
  const auto* object = cast<TypeName>(x.generic);
  TypeList params = object->typeParams;
  if (args->size() != params.size())
    return fail(x, "{0} type arguments for type {1}: have {2}, want {3}",
                {args->size() < params.size() ? "not enough" : "too many", object->name, args->size(), params.size()});
  checkTypeArguments(params, *args, index->indices, index);
  return valueOf(limitInstance(Substitution(params, *args)(x.type), index, report_), Mode::Type);
}

Operand Checker::indexGenericFunc(Operand x, ast::IndexExpr* index) {
  requireVersion(index, 18, "function instantiation");
  std::optional<TypeList> args = typeArguments(index->indices);
  if (!args) return {};
  size_t wanted = cast<Func>(x.generic)->typeParams().size();
  if (args->size() > wanted)
    return fail(index->indices[wanted], "got {0} but {1} has {2}",
                {countOf(args->size(), "type argument"), x.expr, countOf(wanted, "type parameter")});
  x.expr = index;
  x.typeArgs = *args;
  if (args->size() == wanted) instantiateFunc(x, *args, index);
  return x;
}

void Checker::instantiateFunc(Operand& x, TypeList typeArgs, Place place) {
  const auto* func = cast<Func>(x.generic);
  checkTypeArguments(func->typeParams(), typeArgs, writtenTypeArgs(x.expr), place);
  x = {.mode = Mode::Value, .expr = x.expr, .type = Substitution(func->typeParams(), typeArgs)(func->type())};
  recordInstance(x.expr, x.type, typeArgs);
}

void Checker::checkTypeArguments(TypeList params, TypeList args, Exprs written, Place place) {
  later([=](Checker& checker) {
    Substitution substitute(params, args);
    for (size_t i = 0; i < params.size(); ++i) {
      const auto* param = cast<TypeParam>(params[i]);
      const Type* bound = substitute(param->bound());
      Place at = i < written.size() ? written[i] : place;
      if (std::string cause; !checker.satisfies(args[i], bound, cause)) {
        checker.error(at, "{0} does not satisfy {1}{2}", {args[i], bound, cause});
        return;
      }
      if (param->object->package != checker.package_) continue;
      forEachTypeParam(args[i], [&](const TypeParam* from) {
        checker.state_.typeFlows.push_back({from, param, from != args[i], at.pos()});
      });
    }
  });
}

// `cause` becomes a remark in parentheses, with a space before it, or stays empty.
bool Checker::satisfies(const Type* type, const Type* bound, std::string& cause) {
  const auto* constraint = underlyingAs<InterfaceType>(bound);
  if (!constraint || constraint->isEmpty() || isInvalid(type)) return true;
  const auto* param = dyn_cast<TypeParam>(type);
  const InterfaceType* own = param ? param->constraint() : underlyingAs<InterfaceType>(type);
  if (own && hasNoTypes(own)) return true;
  auto refuse = [&](const char* format, Parts parts = {}) {
    cause = " (" + report_.format(format, parts) + ")";
    return false;
  };
  if (hasNoTypes(constraint)) return refuse("empty type set");
  if (const InterfaceMethod* missing = missingMethod(type, constraint))
    return mayHideMethod(type, *missing) || refuse("{0}", {whyMissing(type, *missing)});
  if (constraint->comparable && !isComparable(type)) return false;
  if (constraint->comparable && !allowsVersion(20) && !isStrictlyComparable(type))
    return refuse("to satisfy comparable, {0} requires go1.20 or later", {type});
  if (!constraint->hasTerms) return true;
  if (own) return own->hasTerms && llvm::all_of(own->terms, [&](Term term) { return covers(constraint->terms, term); });
  if (covers(constraint->terms, {type})) return true;
  if (covers(constraint->terms, {underlying(type)}))
    return refuse("possibly missing ~ for {0} in {1}", {underlying(type), bound});
  return refuse("{0} missing in {1}", {type, InterfaceType::get({}, constraint->terms, true)});
}

}  // namespace gort::check
