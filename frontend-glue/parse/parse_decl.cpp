// Files and declarations.
#include "lex/literal.h"
#include "parse/branches.h"
#include "parse/parser.h"

namespace gort::ast {
namespace {

constexpr TokenSet kDeclKeywords = {Token::Import, Token::Const, Token::Type, Token::Var, Token::Func};
constexpr TokenSet kSpecEnd = {Token::Semicolon, Token::RParen};

// Whether the expression holds something that no array length can.
bool onlyTypeTerm(const Expr* expr) {
  for (;;) {
    expr = unparen(expr);
    if (auto* binary = dyn_cast<BinaryExpr>(expr)) {
      if (onlyTypeTerm(binary->y)) return true;
      expr = binary->x;
    } else if (auto* star = dyn_cast<StarExpr>(expr)) {
      expr = star->x;
    } else if (auto* unary = dyn_cast<UnaryExpr>(expr)) {
      if (unary->op == Token::Tilde) return true;
      expr = unary->x;
    } else {
      return isa<ArrayType, SliceType, StructType, FuncType, InterfaceType, MapType, ChanType>(expr);
    }
  }
}

}  // namespace

void Parser::parseFile() {
  if (!parsePackageClause()) {
    file_.hasSyntaxErrors = true;
    return;
  }
  std::vector<ImportSpec*> imports;
  while (at(Token::Import)) parseImports(imports);
  file_.imports = keep<ImportSpec*>(imports);
  if (options_.mode == ParseMode::Header) return;

  ListBuilder<Decl> decls(*this);
  bool afterSignature = false;
  while (!at(Token::EndOfFile)) {
    if (!at(kDeclKeywords)) {
      syntaxError(pos(), afterSignature && at(Token::LBrace) ? "unexpected semicolon or newline before {"
                                                             : "non-declaration statement outside function body");
      skipTo(kDeclKeywords);
    } else if (at(Token::Import)) {
      syntaxError(pos(), "imports must appear before other declarations");
      while (at(Token::Import)) parseImports(imports);
    } else {
      FuncDecl* func = at(Token::Func) ? parseFuncDecl() : nullptr;
      decls.add(func ? static_cast<Decl*>(func) : parseGenDecl());
      afterSignature = func && !func->hasBody();
      endTopLevelDecl();
    }
  }
  file_.decls = decls.finish();
  dropDirectives();
  checkLinknames();
  reportStrayTypeGuards();
}

bool Parser::parsePackageClause() {
  lexer_.next();
  file_.pos = pos();
  for (const Directive& directive : takeDirectives(DirectiveSite::File))
    if (directive.name == "go:debug") file_.debugSettings.push_back(directive);
  if (!accept(Token::Package)) {
    syntaxError(pos(), "package statement must be first");
    return false;
  }
  file_.packageName = parseIdent();
  expect(Token::Semicolon);
  return !file_.hasSyntaxErrors;
}

void Parser::parseImports(std::vector<ImportSpec*>& imports) {
  parseSpecs([&] {
    if (ImportSpec* spec = parseImportSpec()) imports.push_back(spec);
  });
  endTopLevelDecl();
}

void Parser::endTopLevelDecl() {
  dropDirectives();
  if (at(Token::EndOfFile) || accept(Token::Semicolon)) return;
  unexpected(" after top level declaration");
  skipTo(kDeclKeywords);
}

// At the keyword of a declaration.
void Parser::parseSpecs(llvm::function_ref<void()> spec) {
  consume();
  if (!at(Token::LParen)) return spec();
  dropDirectives();
  consume();
  parseItems("grouped declaration", Token::Semicolon, Token::RParen, [&] {
    spec();
    return true;
  });
}

GenDecl* Parser::parseGenDecl() {
  auto* decl = make<GenDecl>(pos());
  decl->keyword = token();
  ListBuilder<Spec> specs(*this);
  parseSpecs([&] {
    specs.add(decl->keyword == Token::Type ? static_cast<Spec*>(parseTypeSpec()) : parseValueSpec(decl->keyword));
  });
  decl->specs = specs.finish();
  return decl;
}

ImportSpec* Parser::parseImportSpec() {
  auto* spec = make<ImportSpec>(pos());
  dropDirectives();
  if (at(Token::Ident))
    spec->name = parseIdent();
  else if (at(Token::Dot))
    spec->name = makeIdent(consume(), ".");

  if (!isLiteral(token())) {
    syntaxError(pos(), "missing import path; require quoted string");
    skipTo(kSpecEnd);
    return nullptr;
  }
  if (!at(Token::String)) syntaxError(pos(), "import path must be a string");
  spec->literal = dyn_cast<BasicLit>(parseLiteral());
  if (!spec->literal || spec->literal->token != Token::String) {
    file_.hasSyntaxErrors = true;
    return nullptr;
  }
  spec->path = llvm::StringRef(stringLiteralValue(spec->literal->text)).copy(file_.arena);
  return spec;
}

ValueSpec* Parser::parseValueSpec(Token keyword) {
  auto* spec = make<ValueSpec>(pos());
  spec->directives = takeDirectives(keyword == Token::Var ? DirectiveSite::Var : DirectiveSite::Nowhere);
  spec->names = parseIdentList(parseIdent());
  if (!at({Token::Assign, Token::Define})) spec->typeExpr = keyword == Token::Var ? parseType() : tryType();
  if (acceptAssign()) spec->values = parseExprList();
  if (keyword == Token::Var) checkEmbed(spec);
  return spec;
}

TypeSpec* Parser::parseTypeSpec() {
  auto* spec = make<TypeSpec>(pos());
  spec->directives = takeDirectives(DirectiveSite::Nowhere);
  spec->name = parseIdent();
  if (at(Token::LBracket)) spec->typeExpr = parseArrayOrTypeParams(spec);
  if (spec->typeExpr) return spec;

  spec->isAlias = acceptAssign();
  spec->typeExpr = tryType();
  if (!spec->typeExpr) {
    spec->typeExpr = make<BadExpr>(pos());
    unexpected(" in type declaration");
    skipTo(kSpecEnd);
  }
  return spec;
}

// Returns the array or slice type, or stores the type parameters and returns null.
//
// "[P *C]" and "[P (C)]" can be read either way. The specification takes them for array lengths, unless a comma follows
// or a part can only be a type. So they are parsed as expressions, and taken apart if need be.
Expr* Parser::parseArrayOrTypeParams(TypeSpec* spec) {
  Pos lbracket = consume();
  if (!at(Token::Ident)) return parseArrayOrSliceType(lbracket);

  Ident* name = parseIdent();
  Expr* length = name;
  if (!at(Token::LBracket)) {
    llvm::SaveAndRestore bracketed(inHeader_, false);
    length = parseBinary(parseSuffixes(name), 0);
  }

  Param first{name, nullptr};
  if (length == name) {
    if (at(Token::RBracket)) return finishArrayType(lbracket, length);
  } else {
    if (!at(Token::Comma) && !onlyTypeTerm(length) &&
        !(isa<CallExpr>(length) && llvm::any_of(cast<CallExpr>(length)->args, onlyTypeTerm)))
      return finishArrayType(lbracket, length);
    Expr** leftmost = &length;
    while (isa<BinaryExpr>(*leftmost) && cast<BinaryExpr>(*leftmost)->op == Token::Or)
      leftmost = &cast<BinaryExpr>(*leftmost)->x;

    auto* product = dyn_cast<BinaryExpr>(*leftmost);
    auto* call = dyn_cast<CallExpr>(*leftmost);
    if (product && product->op == Token::Mul && product->x == name) {
      auto* pointer = make<StarExpr>(product->pos);
      pointer->x = product->y;
      *leftmost = pointer;
    } else if (call && call->fun == name && call->args.size() == 1 && !call->ellipsis) {
      *leftmost = unparen(call->args[0]);
    } else {
      return finishArrayType(lbracket, length);
    }
    first.type = length;
  }
  spec->typeParams = parseParams(ParamKind::TypeParams, first);
  return nullptr;
}

FuncDecl* Parser::parseFuncDecl() {
  Pos keyword = consume();
  auto* func = make<FuncDecl>(pos());
  func->file = &file_;
  func->directives = takeDirectives(DirectiveSite::Func);

  bool isMethod = accept(Token::LParen);
  if (isMethod) {
    List<Field> receivers = parseParams(ParamKind::Results, {});
    if (receivers.empty()) {
      error(pos(), "method has no receiver");
    } else {
      func->receiver = receivers[0];
      if (receivers.size() > 1 || receivers[0]->names.size() > 1) error(pos(), "method has multiple receivers");
      func->receiver->names = func->receiver->names.take_front();
    }
  }

  if (at(Token::Ident)) {
    func->name = parseIdent();
    func->pos = func->name->pos;
    func->funcType = parseSignature(keyword, isMethod ? "method" : nullptr, &func->typeParams);
  } else {
    func->name = makeIdent(pos(), "_");
    func->funcType = make<FuncType>(keyword);
    missing(isMethod ? "name" : "name or (", {Token::LBrace, Token::Semicolon});
  }

  if (!at(Token::LBrace)) return func;
  func->lbrace = pos();
  bool skipped = options_.mode == ParseMode::Declarations && lexer_.skipBlock();
  if (options_.mode == ParseMode::Declarations) directives_.clear();
  if (skipped)
    consume();
  else
    func->body = parseFuncBody();
  return func;
}

BlockStmt* Parser::parseFuncBody() {
  llvm::SaveAndRestore function(inFunction_, true);
  llvm::SaveAndRestore header(inHeader_, false);
  llvm::SaveAndRestore branch(sawBranch_, false);
  uint32_t errorsBefore = errorCount_;
  BlockStmt* body = parseBlock("");
  // A body with a syntax error may have lost the label or loop that a branch refers to.
  if (sawBranch_ && (errorCount_ == errorsBefore || !file_.hasSyntaxErrors)) resolveBranches(body, diags_);
  return body;
}

}  // namespace gort::ast
