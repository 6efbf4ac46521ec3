// The recursive-descent parser. Go's own tests fix the lines on which syntax errors are reported, so it gives up and
// picks up again at the same tokens as gc does.
#pragma once

#include <llvm/ADT/Twine.h>
#include <llvm/Support/SaveAndRestore.h>

#include <vector>

#include "diag/diagnostics.h"
#include "lex/lexer.h"
#include "parse/ast.h"
#include "parse/parse.h"

namespace gort::ast {

class TokenSet {
 public:
  constexpr TokenSet(std::initializer_list<Token> tokens) {
    for (Token token : tokens) bits_ |= bit(token);
  }
  constexpr bool contains(Token token) const { return bits_ & bit(token); }

 private:
  static constexpr __uint128_t bit(Token token) { return __uint128_t{1} << static_cast<int>(token); }

  __uint128_t bits_ = 0;
};

class Parser final : LexerClient {
 public:
  Parser(File& file, uint32_t offset, Diagnostics& diags, ParseOptions options);

  void parseFile();
  // At the '{' of a body that was skipped.
  BlockStmt* parseSkippedBody();

 private:
  // Tokens.
  Token token() const { return lexer_.current().token; }
  Pos pos() const { return lexer_.current().pos; }
  bool at(Token wanted) const { return token() == wanted; }
  bool at(TokenSet wanted) const { return wanted.contains(token()); }
  Pos consume() {
    Pos consumed = pos();
    lexer_.next();
    return consumed;
  }
  bool accept(Token wanted) {
    if (!at(wanted)) return false;
    lexer_.next();
    return true;
  }
  Pos expect(Token wanted);
  bool acceptAssign();

  // Errors (parser.cpp). After a plain `error` the tree is whole and can be checked; after a syntax error it is not.
  void error(Pos at, const llvm::Twine& message);
  void syntaxError(Pos at, const llvm::Twine& message);
  // Reports "unexpected TOKEN", followed by `context`.
  void unexpected(const llvm::Twine& context);
  // Reports that the current token is not `what`, and stands in for it.
  Expr* missing(const char* what, TokenSet resumeAt);
  void skipTo(TokenSet stops);
  void lexicalError(Pos at, std::string message) override;
  void exceedLimit(const char* what, uint32_t limit);
  void reportStrayTypeGuards();

  // Nodes.
  template <typename T>
  T* make(Pos at) {
    T* node = new (file_.arena.Allocate<T>()) T();
    node->pos = at;
    return node;
  }
  template <typename T>
  llvm::ArrayRef<T> keep(llvm::ArrayRef<T> items) {
    return items.empty() ? llvm::ArrayRef<T>() : items.copy(file_.arena);
  }
  template <typename T>
  List<T> listOf(T* node) {
    return keep(llvm::ArrayRef(node));
  }
  Ident* makeIdent(Pos at, llvm::StringRef name);

  // Collects a list on the parser's scratch stack. Builders nest: each finishes before an outer one grows.
  template <typename T>
  class ListBuilder {
   public:
    explicit ListBuilder(Parser& parser) : parser_(parser), first_(parser.scratch_.size()) {}

    void add(T* node) { parser_.scratch_.push_back(node); }
    List<T> finish() {
      size_t count = parser_.scratch_.size() - first_;
      if (count == 0) return {};
      T** items = parser_.file_.arena.Allocate<T*>(count);
      for (size_t i = 0; i < count; ++i) items[i] = static_cast<T*>(parser_.scratch_[first_ + i]);
      parser_.scratch_.resize(first_);
      return {items, count};
    }

   private:
    Parser& parser_;
    size_t first_;
  };

  // Calls `item`, until it returns false, for each item of a list that `close` ends. Returns where the list ends.
  Pos parseItems(const char* what, Token separator, Token close, llvm::function_ref<bool()> item);

  // One level of recursion. It also measures the tree, since a chain such as a+b+c is deep without being nested.
  class Nested {
   public:
    explicit Nested(Parser& parser) : parser_(parser), siblingHeight_(std::exchange(parser.height_, 0)) {
      if (++parser.nesting_ > kMaxNesting) parser.exceedLimit("nesting", kMaxNesting);
    }
    ~Nested() {
      --parser_.nesting_;
      parser_.height_ = std::max(parser_.height_, siblingHeight_);
    }

   private:
    Parser& parser_;
    uint32_t siblingHeight_;
  };
  void extendChain() {
    if (++height_ > kMaxChain) exceedLimit("chain of operations", kMaxChain);
  }

  // Directives (directives.cpp).
  enum class DirectiveSite { Nowhere, File, Func, Var };
  void comment(Pos at, llvm::StringRef text) override;
  void addLinkname(const Directive& directive);
  Directives takeDirectives(DirectiveSite site);
  void dropDirectives() {
    if (!directives_.empty()) takeDirectives(DirectiveSite::Nowhere);
  }
  void checkEmbed(ValueSpec* spec);
  void checkLinknames();
  bool imports(llvm::StringRef path) const;

  // Declarations (parse_decl.cpp).
  bool parsePackageClause();
  void parseImports(std::vector<ImportSpec*>& imports);
  void endTopLevelDecl();
  void parseSpecs(llvm::function_ref<void()> spec);
  GenDecl* parseGenDecl();
  ImportSpec* parseImportSpec();
  ValueSpec* parseValueSpec(Token keyword);
  TypeSpec* parseTypeSpec();
  Expr* parseArrayOrTypeParams(TypeSpec* spec);
  FuncDecl* parseFuncDecl();
  BlockStmt* parseFuncBody();

  // Signatures (parse_signature.cpp).
  enum class ParamKind { Parameters, Results, TypeParams, TypeArgs };
  // One item between commas. Whether a lone identifier is a name or a type depends on the other items.
  struct Param {
    Ident* name = nullptr;
    Expr* type = nullptr;
  };
  // `owner` names what may not have type parameters; they are stored in `typeParams` if it is null.
  FuncType* parseSignature(Pos at, const char* owner, List<Field>* typeParams = nullptr);
  // After the opening bracket, and after `first` if it has a name.
  List<Field> parseParams(ParamKind kind, Param first);
  Param parseParam(Ident* name, Token close);
  List<Field> groupParams(llvm::MutableArrayRef<Param> params, ParamKind kind, Pos end);
  void checkVariadic(List<Field> fields, bool allowed);

  // Types (parse_type.cpp).
  Expr* parseType();
  Expr* tryType();
  Expr* parseTypeName(Ident* first);
  Expr* parseChanType();
  Expr* parseArrayOrSliceType(Pos lbracket);
  Expr* finishArrayType(Pos lbracket, Expr* length);
  Param parseArrayOrInstance(Ident* name);
  Expr* parseStructType();
  Field* parseStructField();
  Expr* parseEmbeddedField();
  Expr* parseInterfaceType();
  Field* parseInterfaceElement();
  Expr* parseUnion(Expr* first);
  Expr* parseTerm();
  Field* makeField(List<Ident> names, Expr* type);

  // Expressions (parse_expr.cpp).
  Ident* parseIdent();
  List<Ident> parseIdentList(Ident* first);
  Expr* parseLiteral();
  Expr* parseExpr() { return parseBinary(nullptr, 0); }
  Expr* parseBracketedExpr();
  List<Expr> parseExprList();
  Expr* parseBinary(Expr* left, int minPrecedence);
  Expr* parseUnary();
  Expr* parseReceive();
  Expr* parseOperand();
  Expr* parseSuffixes(Expr* x);
  Expr* parseSelectorOrAssertion(Expr* x);
  Expr* parseIndexOrSlice(Expr* x);
  // The indices from `first` on. Sets `sawComma` if there is one, even a trailing one.
  List<Expr> parseIndices(Expr* first, bool& sawComma);
  Expr* makeIndex(Pos lbracket, Expr* x, List<Expr> indices);
  Expr* parseCall(Expr* fun);
  bool startsCompositeLit(const Expr* type) const;
  Expr* parseCompositeLit(Expr* type);
  Expr* parseElement();

  // Statements (parse_stmt.cpp).
  struct Header {
    Stmt* init = nullptr;
    Stmt* cond = nullptr;
    Stmt* post = nullptr;
  };
  BlockStmt* parseBlock(const char* after);
  List<Stmt> parseStmtList();
  Stmt* tryStmt();
  Stmt* parseLabeled(Ident* label);
  Stmt* parseSimpleStmt(bool mayRange = false);
  Stmt* finishSimpleStmt(List<Expr> lhs, bool mayRange);
  Stmt* parseRangeClause(List<Expr> lhs, Token op);
  template <typename T>
  Stmt* parseCallStmt();
  Stmt* parseBranch();
  Header parseHeader(Token keyword);
  void parseForClauses(Header& header);
  Expr* asCondition(Stmt* stmt);
  Stmt* parseIf();
  Stmt* parseFor();
  Stmt* parseSwitch();
  TypeSwitchStmt* asTypeSwitch(Pos at, Stmt* guard);
  template <typename Clause>
  List<Clause> parseClauses(Token keyword, Pos& rbrace);

  File& file_;
  Diagnostics& diags_;
  ParseOptions options_;
  Lexer lexer_;

  std::vector<Node*> scratch_;
  std::vector<Directive> directives_;        // since the last declaration or statement
  std::vector<TypeAssertExpr*> typeGuards_;  // each x.(type) that no switch has claimed
  uint32_t nesting_ = 0;
  uint32_t height_ = 0;  // links of chains on the longest path in what this level has parsed
  uint32_t errorCount_ = 0;
  uint32_t lastFaultLine_ = 0;
  bool inFunction_ = false;
  // Between if, for or switch and its block, outside any brackets, where "T {" does not start a literal.
  bool inHeader_ = false;
  bool sawBranch_ = false;  // or a label, in this function
  bool inSkippedBody_ = false;
  bool stopped_ = false;
};

}  // namespace gort::ast
