// The syntax tree, shaped like go/ast. Nodes live in their file's arena and are never destroyed.
// Members under "check:" and "escape:" are filled in by those stages; the parser sets the rest.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/Casting.h>

#include <vector>

#include "lex/token.h"
#include "source/name.h"
#include "source/pos.h"

namespace gort {
class SourceFile;
}

namespace gort::check {
class Constant;
class Func;
class Object;
class Type;
class Var;
enum class Mode : uint8_t;
struct Instance;
struct Selection;
}  // namespace gort::check

namespace gort::ast {

using llvm::cast;
using llvm::dyn_cast;
using llvm::dyn_cast_or_null;
using llvm::isa;
using llvm::isa_and_nonnull;

enum class Kind : uint8_t {
#define NODE(name) name,
#include "parse/ast.def"
};

#define NODE(name) struct name;
#include "parse/ast.def"

template <typename T>
using List = llvm::ArrayRef<T*>;

struct Node {
  // Where gc places the node, and so the line that a traceback shows: the operator, '.', '[' or '(' of an expression
  // that has one, the operator of an assignment, the name of a function or spec, else the first token.
  // `startPos` finds the first token of any node.
  Pos pos;
  Kind kind;
};

struct Expr : Node {
  // check:
  check::Mode mode{};
  // escape: what this expression allocates must be on the heap.
  bool escapes = true;
  // escape: the same for the copy that is made if the value is implicitly converted to an interface.
  bool boxEscapes = true;
  // check:
  const check::Type* type = nullptr;
  const check::Constant* value = nullptr;

  static bool classof(const Node* node) { return node->kind <= Kind::ChanType; }
};

struct Stmt : Node {
  static bool classof(const Node* node) { return node->kind >= Kind::EmptyStmt && node->kind <= Kind::RangeStmt; }
};

struct Decl : Node {
  static bool classof(const Node* node) { return node->kind == Kind::GenDecl || node->kind == Kind::FuncDecl; }
};

// A //go: or //gort: comment. For "//go:linkname a b", `name` is "go:linkname" and `arguments` is "a b".
struct Directive {
  Pos pos;
  llvm::StringRef name;
  llvm::StringRef arguments;
};

struct Directives : llvm::ArrayRef<Directive> {
  const Directive* find(llvm::StringRef name) const {
    for (const Directive& directive : *this)
      if (directive.name == name) return &directive;
    return nullptr;
  }
  bool has(llvm::StringRef name) const { return find(name) != nullptr; }
};

struct Spec : Node {
  Directives directives;

  static bool classof(const Node* node) { return node->kind >= Kind::ImportSpec && node->kind <= Kind::TypeSpec; }
};

template <Kind K, typename Base>
struct NodeOf : Base {
  NodeOf() { this->kind = K; }
  static bool classof(const Node* node) { return node->kind == K; }
};

// A variable of an enclosing function that a closure uses. All closures capture one variable in the same way.
struct Capture {
  check::Var* var;
  bool byReference;
};

// escape: about a function, a function literal, or the body of a range over a function, which is lowered as a closure.
struct FuncFacts {
  // In order of first use, with those that nested closures need.
  llvm::ArrayRef<Capture> captures;
  // Defer statements in range-over-func bodies count for the enclosing function, and for the bodies between.
  bool hasDefer = false;
  bool defersInRangeBody = false;
  bool callsRecover = false;
};

// Expressions.

struct BadExpr : NodeOf<Kind::BadExpr, Expr> {};

struct Ident : NodeOf<Kind::Ident, Expr> {
  Name name;
  // check: what the name declares or denotes.
  check::Object* object = nullptr;
  // check: the type arguments, written or inferred, if it denotes a generic function.
  const check::Instance* instance = nullptr;
  // check: the name is declared here. Tells new variables from reused ones in `:=`.
  bool declares = false;
};

struct BasicLit : NodeOf<Kind::BasicLit, Expr> {
  llvm::StringRef text;  // as written, with quotes
  Token token;           // Int, Float, Imag, Rune or String
};

struct CompositeLit : NodeOf<Kind::CompositeLit, Expr> {  // at '{'
  Expr* typeExpr = nullptr;                               // null if elided
  List<Expr> elements;
  Pos rbrace;
};

struct KeyValueExpr : NodeOf<Kind::KeyValueExpr, Expr> {
  Expr* key;
  Expr* element;
};

struct FuncLit : NodeOf<Kind::FuncLit, Expr> {  // check: `type` is its signature
  FuncType* funcType;
  BlockStmt* body;
  FuncFacts facts;
};

struct ParenExpr : NodeOf<Kind::ParenExpr, Expr> {
  Expr* x;
};

struct SelectorExpr : NodeOf<Kind::SelectorExpr, Expr> {
  Expr* x;
  Ident* sel;
  // check: null for a qualified identifier, whose object is `sel->object`.
  const check::Selection* selection = nullptr;
};

// An index expression or an instantiation.
struct IndexExpr : NodeOf<Kind::IndexExpr, Expr> {
  Expr* x;
  List<Expr> indices;  // at least one
};

struct SliceExpr : NodeOf<Kind::SliceExpr, Expr> {
  Expr* x;
  Expr* low = nullptr;
  Expr* high = nullptr;
  Expr* max = nullptr;
};

struct TypeAssertExpr : NodeOf<Kind::TypeAssertExpr, Expr> {
  Expr* x;
  Expr* typeExpr = nullptr;  // null for .(type), which only the parser sees
};

struct CallExpr : NodeOf<Kind::CallExpr, Expr> {
  Expr* fun;
  List<Expr> args;
  Pos ellipsis;  // set for f(xs...)
  Pos rparen;
  // escape: the slice that is made for variadic arguments must be on the heap.
  bool variadicEscapes = true;
};

// An indirection or a pointer type.
struct StarExpr : NodeOf<Kind::StarExpr, Expr> {
  Expr* x;
};

struct UnaryExpr : NodeOf<Kind::UnaryExpr, Expr> {
  Token op;  // Add, Sub, Not, Xor, And, Arrow or Tilde
  Expr* x;
};

// Also a union of type terms, with `op` Or.
struct BinaryExpr : NodeOf<Kind::BinaryExpr, Expr> {
  Token op;
  Expr* x;
  Expr* y;
};

// Types.

// The type of a variadic parameter or, without `elem`, the length in [...]T.
struct Ellipsis : NodeOf<Kind::Ellipsis, Expr> {
  Expr* elem = nullptr;
};

// Struct fields, parameters, results or type parameters of one type; or one element of an interface.
struct Field : NodeOf<Kind::Field, Node> {
  List<Ident> names;  // empty if embedded or unnamed
  Expr* typeExpr;
  BasicLit* tag = nullptr;
  // check: the variable of a parameter, result or receiver that has no name.
  check::Object* object = nullptr;
};

struct ArrayType : NodeOf<Kind::ArrayType, Expr> {
  Expr* length;
  Expr* elem;
};

struct SliceType : NodeOf<Kind::SliceType, Expr> {
  Expr* elem;
};

struct StructType : NodeOf<Kind::StructType, Expr> {
  List<Field> fields;
};

struct FuncType : NodeOf<Kind::FuncType, Expr> {
  List<Field> params;
  List<Field> results;
};

struct InterfaceType : NodeOf<Kind::InterfaceType, Expr> {
  List<Field> elements;  // a method has one name and a FuncType
};

struct MapType : NodeOf<Kind::MapType, Expr> {
  Expr* key;
  Expr* elem;
};

enum class ChanDir : uint8_t { Recv = 1, Send = 2, Both = 3 };

struct ChanType : NodeOf<Kind::ChanType, Expr> {
  ChanDir dir = ChanDir::Both;
  Expr* elem;
};

// Statements.

struct EmptyStmt : NodeOf<Kind::EmptyStmt, Stmt> {};

struct DeclStmt : NodeOf<Kind::DeclStmt, Stmt> {
  GenDecl* decl;
};

struct LabeledStmt : NodeOf<Kind::LabeledStmt, Stmt> {
  Ident* label;
  Stmt* stmt;
  bool isGotoTarget = false;
};

struct ExprStmt : NodeOf<Kind::ExprStmt, Stmt> {
  Expr* x;
};

struct SendStmt : NodeOf<Kind::SendStmt, Stmt> {
  Expr* chan;
  Expr* value;
};

struct IncDecStmt : NodeOf<Kind::IncDecStmt, Stmt> {
  Token op;  // Add for ++, Sub for --
  Expr* x;
};

struct AssignStmt : NodeOf<Kind::AssignStmt, Stmt> {
  Token op;  // Assign, Define, or the binary operator of `op=`
  List<Expr> lhs;
  List<Expr> rhs;
};

struct GoStmt : NodeOf<Kind::GoStmt, Stmt> {
  Expr* call;  // check: is a CallExpr
};

struct DeferStmt : NodeOf<Kind::DeferStmt, Stmt> {
  Expr* call;  // check: is a CallExpr
  // escape: may run more than once in one call of its function.
  bool inLoop = true;
  bool inRangeBody = false;
};

struct ReturnStmt : NodeOf<Kind::ReturnStmt, Stmt> {
  List<Expr> results;
};

// The parser resolves branches and reports every misuse of a label, of break, continue, goto and fallthrough.
struct BranchStmt : NodeOf<Kind::BranchStmt, Stmt> {
  Token op;  // Break, Continue, Goto or Fallthrough
  Ident* label = nullptr;
  // The loop, switch or select that is left or continued; the LabeledStmt of a goto; null for fallthrough.
  Stmt* target = nullptr;
};

struct BlockStmt : NodeOf<Kind::BlockStmt, Stmt> {
  List<Stmt> stmts;
  Pos rbrace;
};

struct IfStmt : NodeOf<Kind::IfStmt, Stmt> {
  Stmt* init = nullptr;
  Expr* cond;
  BlockStmt* then;
  Stmt* otherwise = nullptr;  // an IfStmt or a BlockStmt
};

struct CaseClause : NodeOf<Kind::CaseClause, Node> {
  List<Expr> cases;  // empty for default
  List<Stmt> body;
  Pos colon;
  // check: this clause's copy of the variable that a type switch binds.
  check::Var* implicit = nullptr;
};

struct SwitchStmt : NodeOf<Kind::SwitchStmt, Stmt> {
  Stmt* init = nullptr;
  Expr* tag = nullptr;
  List<CaseClause> clauses;
  Pos rbrace;
  bool hasBreak = false;  // is the target of some break
};

// switch init; binding := x.(type) { clauses }
struct TypeSwitchStmt : NodeOf<Kind::TypeSwitchStmt, Stmt> {
  Stmt* init = nullptr;
  Ident* binding = nullptr;
  Expr* x;
  List<CaseClause> clauses;
  Pos rbrace;
  bool hasBreak = false;
};

struct CommClause : NodeOf<Kind::CommClause, Node> {
  Stmt* comm = nullptr;  // null for default
  List<Stmt> body;
  Pos colon;
};

struct SelectStmt : NodeOf<Kind::SelectStmt, Stmt> {
  List<CommClause> clauses;
  Pos rbrace;
  bool hasBreak = false;
};

struct ForStmt : NodeOf<Kind::ForStmt, Stmt> {
  Stmt* init = nullptr;
  Expr* cond = nullptr;
  Stmt* post = nullptr;
  BlockStmt* body;
  bool hasBreak = false;
};

struct RangeStmt : NodeOf<Kind::RangeStmt, Stmt> {
  Token op = Token::None;  // Define, Assign, or None without variables
  Expr* key = nullptr;
  Expr* value = nullptr;
  Expr* extra = nullptr;  // a third variable, for the checker to refuse
  Expr* x;
  BlockStmt* body;
  bool hasBreak = false;
  // escape: `x` is a function, so that the body is a closure, which `bodyEscapes` places and `facts` describes.
  bool overFunc = false;
  bool bodyEscapes = true;
  FuncFacts facts;
};

// Declarations.

struct ImportSpec : NodeOf<Kind::ImportSpec, Spec> {
  Ident* name = nullptr;  // may be "." or "_"
  BasicLit* literal;
  llvm::StringRef path;  // the literal's value
  // check:
  check::Object* object = nullptr;
};

// Of constants or of variables. A constant's iota is its spec's index in the GenDecl.
struct ValueSpec : NodeOf<Kind::ValueSpec, Spec> {
  List<Ident> names;
  Expr* typeExpr = nullptr;
  List<Expr> values;
};

struct TypeSpec : NodeOf<Kind::TypeSpec, Spec> {
  Ident* name;
  List<Field> typeParams;
  Expr* typeExpr;
  bool isAlias = false;
};

struct GenDecl : NodeOf<Kind::GenDecl, Decl> {
  Token keyword;  // Const, Type or Var; imports are in File::imports
  List<Spec> specs;
};

struct FuncDecl : NodeOf<Kind::FuncDecl, Decl> {
  File* file;
  Directives directives;
  Field* receiver = nullptr;
  Ident* name;
  List<Field> typeParams;
  FuncType* funcType;
  // The body's '{', if there is one. A body that was skipped stays null until `parseBody`.
  Pos lbrace;
  BlockStmt* body = nullptr;
  // check:
  check::Func* object = nullptr;
  FuncFacts facts;

  bool hasBody() const { return static_cast<bool>(lbrace); }
};

struct Comment {
  Pos pos;
  llvm::StringRef text;  // with its // or /* */
};

struct Linkname {
  Pos pos;
  Name local;
  llvm::StringRef target;  // empty in the form with one argument
};

// The one node that is not in an arena: it owns the arena.
struct File : NodeOf<Kind::File, Node> {  // at "package"
  SourceFile* source;
  Ident* packageName = nullptr;  // null only after a syntax error
  List<ImportSpec> imports;
  List<Decl> decls;
  bool hasSyntaxErrors = false;

  // N of the file's language version go1.N, which the loader sets; 0 is the latest.
  int goMinorVersion = 0;
  std::vector<Linkname> linknames;
  std::vector<Directive> debugSettings;  // //go:debug
  std::vector<ValueSpec*> embeds;        // the variables that have //go:embed among their directives
  std::vector<Comment> comments;         // only on request

  llvm::BumpPtrAllocator arena;
};

inline Expr* unparen(Expr* expr) {
  while (auto* paren = dyn_cast_or_null<ParenExpr>(expr)) expr = paren->x;
  return expr;
}
inline const Expr* unparen(const Expr* expr) { return unparen(const_cast<Expr*>(expr)); }

inline bool isBlank(const Expr* expr) {
  auto* ident = dyn_cast<Ident>(unparen(expr));
  return ident && ident->name.isBlank();
}

// The position of the node's first token.
Pos startPos(const Node* node);

// Go source for an expression, with function bodies and the elements of literals left out, as messages quote it.
std::string exprText(const Expr* expr);
inline std::string diagText(const Expr* expr) { return exprText(expr); }

}  // namespace gort::ast
