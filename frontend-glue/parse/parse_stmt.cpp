// Statements.
#include "parse/parser.h"

namespace gort::ast {
namespace {

std::string listText(List<Expr> list) {
  std::string text;
  for (const Expr* expr : list) {
    if (!text.empty()) text += ", ";
    text += isa<BinaryExpr>(expr) ? "(" + exprText(expr) + ")" : exprText(expr);
  }
  return text;
}

std::string simpleStmtText(const Stmt* stmt) {
  if (auto* send = dyn_cast<SendStmt>(stmt)) return exprText(send->chan) + " <- " + exprText(send->value);
  if (auto* step = dyn_cast<IncDecStmt>(stmt)) return exprText(step->x) + (step->op == Token::Add ? "++" : "--");
  auto* assign = cast<AssignStmt>(stmt);
  return (assign->op == Token::Assign ? "assignment " : "") + listText(assign->lhs) + " " + spelling(assign->op) +
         (precedence(assign->op) ? "= " : " ") + listText(assign->rhs);
}

}  // namespace

BlockStmt* Parser::parseBlock(const char* after) {
  auto* block = make<BlockStmt>(pos());
  if (!accept(Token::LBrace)) {
    unexpected(llvm::Twine(", expected { after ") + after);
    skipTo({Token::Ident, Token::RBrace});
  }
  block->stmts = parseStmtList();
  block->rbrace = expect(Token::RBrace);
  return block;
}

List<Stmt> Parser::parseStmtList() {
  ListBuilder<Stmt> stmts(*this);
  while (Stmt* stmt = tryStmt()) {
    dropDirectives();
    if (!isa<EmptyStmt>(stmt)) stmts.add(stmt);
    if (accept(Token::Semicolon) || at(Token::RBrace)) continue;
    unexpected(" at end of statement");
    skipTo({Token::Semicolon, Token::RBrace, Token::Case, Token::Default});
    accept(Token::Semicolon);
  }
  return stmts.finish();
}

// Null if no statement starts here.
Stmt* Parser::tryStmt() {
  Nested nested(*this);
  if (at({Token::Const, Token::Type, Token::Var})) {
    auto* stmt = make<DeclStmt>(pos());
    stmt->decl = parseGenDecl();
    return stmt;
  }
  dropDirectives();
  switch (token()) {
    case Token::Ident: {
      List<Expr> lhs = parseExprList();
      if (at(Token::Colon) && lhs.size() == 1 && isa<Ident>(lhs[0])) return parseLabeled(cast<Ident>(lhs[0]));
      return finishSimpleStmt(lhs, /*mayRange=*/false);
    }
    case Token::Semicolon: return make<EmptyStmt>(pos());
    case Token::LBrace: return parseBlock("");
    case Token::If: return parseIf();
    case Token::For: return parseFor();
    case Token::Switch: return parseSwitch();
    case Token::Go: return parseCallStmt<GoStmt>();
    case Token::Defer: return parseCallStmt<DeferStmt>();
    case Token::Break:
    case Token::Continue:
    case Token::Goto:
    case Token::Fallthrough: return parseBranch();
    case Token::Select: {
      auto* select = make<SelectStmt>(consume());
      select->clauses = parseClauses<CommClause>(Token::Select, select->rbrace);
      return select;
    }
    case Token::Return: {
      auto* stmt = make<ReturnStmt>(consume());
      if (!at({Token::Semicolon, Token::RBrace})) stmt->results = parseExprList();
      return stmt;
    }
    default: {
      using enum Token;
      bool startsExpr = isLiteral(token()) ||
                        at({Add, Sub, Mul, And, Xor, Not, Arrow, LParen, LBracket, Func, Struct, Map, Chan, Interface});
      return startsExpr ? parseSimpleStmt() : nullptr;
    }
  }
}

Stmt* Parser::parseLabeled(Ident* label) {
  sawBranch_ = true;
  Pos colon = consume();
  auto* labeled = make<LabeledStmt>(label->pos);
  labeled->label = label;
  labeled->stmt = at(Token::RBrace) ? make<EmptyStmt>(pos()) : tryStmt();
  if (labeled->stmt) return labeled;
  syntaxError(colon, "missing statement after label");
  return nullptr;
}

Stmt* Parser::parseSimpleStmt(bool mayRange) {
  if (mayRange && at(Token::Range)) return parseRangeClause({}, Token::None);
  return finishSimpleStmt(parseExprList(), mayRange);
}

Stmt* Parser::finishSimpleStmt(List<Expr> lhs, bool mayRange) {
  Token op = token();
  if (at({Token::Assign, Token::Define}) || (at(Token::OpAssign) && lhs.size() == 1)) {
    bool compound = at(Token::OpAssign);
    if (compound) op = lexer_.current().op;
    Pos at = consume();
    if (mayRange && !compound && token() == Token::Range) return parseRangeClause(lhs, op);
    auto* assign = make<AssignStmt>(at);
    assign->op = op;
    assign->lhs = lhs;
    assign->rhs = compound ? listOf(parseExpr()) : parseExprList();
    return assign;
  }

  if (lhs.size() > 1) {
    missing(":= or = or comma", {Token::Semicolon, Token::RBrace});
  } else if (at({Token::Inc, Token::Dec})) {
    auto* step = make<IncDecStmt>(consume());
    step->op = op == Token::Inc ? Token::Add : Token::Sub;
    step->x = lhs[0];
    return step;
  } else if (at(Token::Arrow)) {
    auto* send = make<SendStmt>(consume());
    send->chan = lhs[0];
    send->value = parseExpr();
    return send;
  }
  auto* stmt = make<ExprStmt>(lhs[0]->pos);
  stmt->x = lhs[0];
  return stmt;
}

// A RangeStmt without its body.
Stmt* Parser::parseRangeClause(List<Expr> lhs, Token op) {
  auto* range = make<RangeStmt>(consume());
  range->op = op;
  if (lhs.size() > 0) range->key = lhs[0];
  if (lhs.size() > 1) range->value = lhs[1];
  if (lhs.size() > 2) range->extra = lhs[2];
  range->x = parseExpr();
  return range;
}

template <typename T>
Stmt* Parser::parseCallStmt() {
  const char* keyword = spelling(token());
  auto* stmt = make<T>(consume());
  Expr* call = parseSuffixes(parseOperand());
  if (isa<ParenExpr>(call)) error(call->pos, llvm::Twine("expression in ") + keyword + " must not be parenthesized");
  stmt->call = unparen(call);
  return stmt;
}

Stmt* Parser::parseBranch() {
  sawBranch_ = true;
  Token op = token();
  auto* branch = make<BranchStmt>(consume());
  branch->op = op;
  if (op == Token::Goto || (op != Token::Fallthrough && at(Token::Ident))) branch->label = parseIdent();
  return branch;
}

// What stands between the keyword and the block. A range clause comes back as `cond`.
Parser::Header Parser::parseHeader(Token keyword) {
  llvm::SaveAndRestore inHeader(inHeader_, true);
  Header header;
  if (!at({Token::Semicolon, Token::LBrace})) {
    if (accept(Token::Var))
      syntaxError(pos(), llvm::Twine("var declaration not allowed in ") + spelling(keyword) + " initializer");
    header.cond = parseSimpleStmt(/*mayRange=*/keyword == Token::For);
    if (isa<RangeStmt>(header.cond)) return header;
  }

  Lexeme separator = lexer_.current();
  if (!at(Token::LBrace)) {
    header.init = std::exchange(header.cond, nullptr);
    if (!accept(Token::Semicolon)) {
      expect(Token::LBrace);
      skipTo({Token::LBrace, Token::RBrace});
    }
    if (keyword == Token::For)
      parseForClauses(header);
    else if (!at(Token::LBrace))
      header.cond = parseSimpleStmt();
  }

  if (keyword == Token::If && !header.cond) {
    bool atNewline = separator.token == Token::Semicolon && separator.text != ";";
    syntaxError(separator.pos,
                atNewline ? "unexpected newline, expected { after if clause" : "missing condition in if statement");
  }
  return header;
}

void Parser::parseForClauses(Header& header) {
  if (at(Token::LBrace)) return unexpected(", expected for loop condition");
  if (!at(Token::Semicolon)) header.cond = parseSimpleStmt();
  expect(Token::Semicolon);
  if (at(Token::LBrace)) return;
  header.post = parseSimpleStmt();
  if (auto* assign = dyn_cast<AssignStmt>(header.post); assign && assign->op == Token::Define)
    syntaxError(assign->pos, "cannot declare in post statement of for loop");
}

Expr* Parser::asCondition(Stmt* stmt) {
  if (!stmt) return nullptr;
  if (auto* expr = dyn_cast<ExprStmt>(stmt)) return expr->x;
  syntaxError(stmt->pos, "cannot use " + simpleStmtText(stmt) + " as value");
  return make<BadExpr>(stmt->pos);
}

Stmt* Parser::parseIf() {
  Stmt* first = nullptr;
  for (Stmt** slot = &first;; extendChain()) {
    auto* stmt = make<IfStmt>(consume());
    *slot = stmt;
    Header header = parseHeader(Token::If);
    stmt->init = header.init;
    stmt->cond = asCondition(header.cond);
    stmt->then = parseBlock("if clause");
    if (!accept(Token::Else)) return first;
    slot = &stmt->otherwise;
    if (at(Token::If)) continue;

    if (at(Token::LBrace)) {
      *slot = parseBlock("");
    } else {
      syntaxError(pos(), "else must be followed by if or statement block");
      skipTo({Token::Ident, Token::RBrace});
    }
    return first;
  }
}

Stmt* Parser::parseFor() {
  Pos keyword = consume();
  Header header = parseHeader(Token::For);
  if (auto* range = dyn_cast_or_null<RangeStmt>(header.cond)) {
    range->pos = keyword;
    range->body = parseBlock("for clause");
    return range;
  }
  auto* loop = make<ForStmt>(keyword);
  loop->init = header.init;
  loop->cond = asCondition(header.cond);
  loop->post = header.post;
  loop->body = parseBlock("for clause");
  return loop;
}

Stmt* Parser::parseSwitch() {
  Pos keyword = consume();
  Header header = parseHeader(Token::Switch);
  if (TypeSwitchStmt* stmt = asTypeSwitch(keyword, header.cond)) {
    stmt->init = header.init;
    stmt->clauses = parseClauses<CaseClause>(Token::Switch, stmt->rbrace);
    return stmt;
  }
  auto* stmt = make<SwitchStmt>(keyword);
  stmt->init = header.init;
  stmt->tag = asCondition(header.cond);
  stmt->clauses = parseClauses<CaseClause>(Token::Switch, stmt->rbrace);
  return stmt;
}

// Null unless `guard` is "x.(type)" or "name := x.(type)".
TypeSwitchStmt* Parser::asTypeSwitch(Pos at, Stmt* guard) {
  if (!guard || typeGuards_.empty()) return nullptr;
  Ident* binding = nullptr;
  Expr* operand = nullptr;
  if (auto* expr = dyn_cast<ExprStmt>(guard)) {
    operand = expr->x;
  } else if (auto* assign = dyn_cast<AssignStmt>(guard);
             assign && assign->op == Token::Define && assign->lhs.size() == 1 && assign->rhs.size() == 1) {
    binding = dyn_cast<Ident>(assign->lhs[0]);
    if (binding) operand = assign->rhs[0];
  }
  if (operand != typeGuards_.back()) return nullptr;

  auto* stmt = make<TypeSwitchStmt>(at);
  stmt->binding = binding;
  stmt->x = typeGuards_.back()->x;
  typeGuards_.pop_back();
  return stmt;
}

template <typename Clause>
List<Clause> Parser::parseClauses(Token keyword, Pos& rbrace) {
  if (!accept(Token::LBrace)) {
    syntaxError(pos(), llvm::Twine("missing { after ") + spelling(keyword) + " clause");
    skipTo({Token::Case, Token::Default, Token::RBrace});
  }
  ListBuilder<Clause> clauses(*this);
  while (!at({Token::RBrace, Token::EndOfFile})) {
    auto* clause = make<Clause>(pos());
    if (accept(Token::Case)) {
      if constexpr (std::is_same_v<Clause, CaseClause>)
        clause->cases = parseExprList();
      else
        clause->comm = parseSimpleStmt();
    } else if (!accept(Token::Default)) {
      missing("case or default or }", {Token::Colon, Token::Case, Token::Default, Token::RBrace});
    }
    clause->colon = expect(Token::Colon);
    clause->body = parseStmtList();
    clauses.add(clause);
  }
  rbrace = expect(Token::RBrace);
  return clauses.finish();
}

}  // namespace gort::ast
