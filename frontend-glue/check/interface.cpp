// Interface types and the unions in them.
#include "check/checker.h"

namespace gort::check {
namespace {

constexpr size_t kMaxUnionTerms = 100;

bool isUnionSyntax(const ast::Expr* expr) {
  const auto* binary = dyn_cast<ast::BinaryExpr>(expr);
  const auto* unary = dyn_cast<ast::UnaryExpr>(expr);
  return (binary && binary->op == Token::Or) || (unary && unary->op == Token::Tilde);
}

llvm::SmallVector<ast::Expr*, 8> termsOf(ast::Expr* expr) {
  llvm::SmallVector<ast::Expr*, 8> terms;
  for (ast::BinaryExpr* rest; (rest = dyn_cast<ast::BinaryExpr>(expr)) && rest->op == Token::Or; expr = rest->x)
    terms.push_back(rest->y);
  terms.push_back(expr);
  std::reverse(terms.begin(), terms.end());
  return terms;
}

struct DeclaredMethod : InterfaceMethod {
  Pos pos;
  bool isEmbedded;
};

// Sorts the methods and drops repeats, which are allowed only through embedding.
llvm::SmallVector<InterfaceMethod, 8> distinctMethods(llvm::MutableArrayRef<DeclaredMethod> methods, bool mayOverlap,
                                                      Reporter& report) {
  llvm::sort(methods, [](const DeclaredMethod& a, const DeclaredMethod& b) {
    return a.id == b.id ? std::tie(a.isEmbedded, a.pos) < std::tie(b.isEmbedded, b.pos) : a.id < b.id;
  });
  llvm::SmallVector<InterfaceMethod, 8> distinct;
  const DeclaredMethod* kept = nullptr;
  for (const DeclaredMethod& method : methods) {
    if (!kept || kept->id != method.id) {
      distinct.push_back(*(kept = &method));
    } else if (!method.isEmbedded || !mayOverlap || method.type != kept->type) {
      report.error(method.pos, "duplicate method {0}", {method.id.name})
          .note(kept->pos, "other declaration of method " + method.id.name.str());
    }
  }
  return distinct;
}

}  // namespace

const Type* Checker::interfaceType(ast::InterfaceType* node) {
  llvm::SmallVector<DeclaredMethod, 8> methods;
  TermList terms;
  bool hasTerms = false;
  bool comparable = false;
  bool isValid = true;
  for (const ast::Field* element : node->elements) {
    if (!element->names.empty()) {
      const ast::Ident* name = element->names[0];
      const FuncType* type = signature(cast<ast::FuncType>(element->typeExpr));
      if (name->name.isBlank())
        error(name, "methods must have a unique non-blank name");
      else
        methods.push_back({{MemberName::get(name->name, package_), type}, name->pos, false});
      continue;
    }
    const auto* embedded = underlyingAs<InterfaceType>(typeElement(element->typeExpr));
    isValid &= embedded != nullptr;
    if (!embedded) continue;
    if (embedded->hasTerms)
      requireVersion(element->typeExpr, 18, "embedding interface element {0}", {element->typeExpr});
    for (const InterfaceMethod& method : embedded->methods)
      methods.push_back({method, ast::startPos(element->typeExpr), true});
    if (embedded->hasTerms) terms = hasTerms ? intersect(terms, embedded->terms) : TermList(embedded->terms);
    hasTerms |= embedded->hasTerms;
    comparable |= embedded->comparable;
  }
  auto distinct = distinctMethods(methods, allowsVersion(14), report_);
  if (comparable)
    llvm::erase_if(terms, [](Term term) { return !term.type->hasTypeParams() && !isStrictlyComparable(term.type); });
  return isValid ? InterfaceType::get(distinct, terms, hasTerms, comparable) : invalidType();
}

// An element of an interface, or a constraint: an interface, whatever was written.
const Type* Checker::typeElement(ast::Expr* expr) {
  if (isUnionSyntax(expr)) return unionType(expr);
  std::optional<Term> term = unionTerm(expr, true);
  if (!term) return invalidType();
  return isInterface(term->type) ? term->type : InterfaceType::get({}, *term, true);
}

const Type* Checker::unionType(ast::Expr* expr) {
  auto exprs = termsOf(expr);
  if (exprs.size() > kMaxUnionTerms)
    return fail(exprs[kMaxUnionTerms], "cannot handle more than {0} union terms (implementation limitation)",
                {kMaxUnionTerms})
        .type;
  TermList terms;
  TermList written;
  bool isValid = true;
  bool hasAllTypes = false;
  for (ast::Expr* each : exprs) {
    std::optional<Term> term = unionTerm(each, false);
    isValid &= term.has_value();
    if (!term) continue;
    if (const auto* interface = underlyingAs<InterfaceType>(term->type)) {
      hasAllTypes |= !interface->hasTerms;
      for (Term inner : interface->terms) addToUnion(terms, inner);
      continue;
    }
    const Term* other =
        llvm::find_if(written, [&](Term known) { return covers(known, *term) || covers(*term, known); });
    if (other != written.end())
      error(each, "overlapping terms {0} and {1}{2}", {each, other->tilde ? "~" : "", other->type});
    written.push_back(*term);
    addToUnion(terms, *term);
  }
  if (!isValid) return invalidType();
  return hasAllTypes ? anyType() : InterfaceType::get({}, terms, true);
}

std::optional<Term> Checker::unionTerm(ast::Expr* expr, bool isAlone) {
  auto* unary = dyn_cast<ast::UnaryExpr>(expr);
  bool tilde = unary && unary->op == Token::Tilde;
  const Type* type = typeExpr(tilde ? unary->x : expr);
  const auto* interface = underlyingAs<InterfaceType>(type);
  if (isInvalid(type)) return std::nullopt;
  if (isa<TypeParam>(type))
    error(expr, isAlone ? "cannot use a type parameter as constraint or embed it" : "term cannot be a type parameter");
  else if (tilde && interface)
    error(expr, "invalid use of ~ ({0} is an interface)", {type});
  else if (tilde && underlying(type) != type)
    error(expr, "invalid use of ~ (underlying type of {0} is {1})", {type, underlying(type)});
  else if (!isAlone && interface && !interface->methods.empty())
    error(expr, "cannot use {0} in union ({0} contains methods)", {type});
  else if (!isAlone && interface && interface->comparable && !interface->hasTerms)
    error(
        expr,
        type == comparableType() ? "cannot use comparable in union" : "cannot use {0} in union ({0} embeds comparable)",
        {type});
  else
    return Term{type, tilde};
  return std::nullopt;
}

}  // namespace gort::check
