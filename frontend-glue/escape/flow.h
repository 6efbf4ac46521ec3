// The second pass over a body: builds the graph of its pointers, and afterwards writes the solution into the tree.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "escape/graph.h"
#include "escape/variables.h"

namespace gort::escape {

// A remark for -gcflags=-m.
struct Decision {
  Pos pos;
  std::string text;
};

// Functions that call each other, or one initialiser.
struct Batch {
  Graph graph;
  llvm::SmallDenseMap<const check::Func*, Frame*> frames;
};

// What is known of a called function: its frame if it is in the graph, else its summary, else nothing.
struct Callee {
  const Frame* frame = nullptr;
  llvm::ArrayRef<Leaks> leaks;
  check::Func* func = nullptr;
  // 1 if the receiver is not among the arguments.
  size_t firstParam = 0;
  // It is a parameter of the function that is being analysed, so that function's callers know it.
  bool isCallback = false;

  Leaks leaksOf(size_t argument) const;
};

class FlowBuilder {
 public:
  FlowBuilder(Batch& batch, BodyFacts facts) : batch_(batch), graph_(batch.graph), facts_(std::move(facts)) {}

  // Every function of a batch is declared before any is built.
  void declareFunc(check::Func& func);
  void buildFunc();
  void buildInitializer(llvm::ArrayRef<check::Var*> vars, ast::Expr* value);

  // Once the graph is solved (solution.cpp).
  void applySolution();
  Summary summarize() const;
  void explain(std::vector<Decision>& decisions) const;

 private:
  // Larger values are not put on the stack.
  static constexpr uint64_t kMaxStackVariable = 128 << 10;
  static constexpr uint64_t kMaxStackAllocation = 64 << 10;

  // Where a value goes, and the type that it is converted to. Without a type it keeps its own.
  struct Target {
    Sink sink;
    const check::Type* type = nullptr;
  };

  struct CallSite {
    llvm::ArrayRef<Sink> results;
    // Also gets the function and its arguments: the heap if the call runs later or elsewhere, or a method value.
    Sink keeper;
    // Null if the arguments are not known.
    const ast::CallExpr* call = nullptr;
  };

  enum class SiteKind : uint8_t { Value, Box, Variadic, RangeBody };
  struct Site {
    ast::Node* node;
    SiteKind kind;
    const Location* location;
  };

  // The function whose statements are being visited.
  struct Context {
    Frame* frame = nullptr;
    uint32_t loopDepth = 1;
    // Inside the body of a range over a function these are the enclosing function's.
    const Frame* returnsFrom = nullptr;
    check::TypeList resultTypes;
    // The part of that body's closure which holds returned values.
    Location* rangeBody = nullptr;
  };

  // flow_stmt.cpp
  Location* addLocation() { return graph_.addLocation(context_.frame, context_.loopDepth); }
  Location* declare(check::Var* var);
  void declareSignature(Frame& frame, ast::Field* receiver, const ast::FuncType* type);
  Frame* frameOf(ast::FuncLit* literal);
  void closure(Sink sink, ast::FuncLit* literal);
  void capture(Sink closure, const ast::FuncFacts& facts);
  void stmt(ast::Stmt* stmt);
  void stmts(ast::List<ast::Stmt> list);
  void ifStmt(ast::IfStmt* stmt);
  void forStmt(ast::ForStmt* loop);
  void rangeStmt(ast::RangeStmt* loop);
  void rangeOverFunc(ast::RangeStmt* loop);
  void switchStmt(ast::SwitchStmt* stmt);
  void typeSwitchStmt(ast::TypeSwitchStmt* stmt);
  void returnStmt(ast::ReturnStmt* stmt);
  void varDecl(ast::GenDecl* decl);
  void assignStmt(ast::AssignStmt* stmt);
  Target target(ast::Expr* lhs);
  Sink storage(ast::Expr* lhs);
  void assignAll(llvm::ArrayRef<Target> targets, ast::List<ast::Expr> values);
  // Where a value of type `from` that no expression stands for must go, to be assigned to `target`.
  Sink converted(Target target, const check::Type* from);

  // flow_expr.cpp
  void expr(Sink sink, ast::Expr* expr);
  void discard(ast::Expr* operand) { expr({}, operand); }
  void assign(Target target, ast::Expr* value);
  // Sends the address of a new allocation to `sink`, and returns the sink for its contents.
  Sink allocate(Sink sink, ast::Node* node, uint64_t size, SiteKind kind = SiteKind::Value);
  Sink tee(llvm::ArrayRef<Sink> sinks);
  void unary(Sink sink, ast::UnaryExpr* unary);
  void addressOfLiteral(Sink sink, ast::Expr* address, ast::CompositeLit* literal, const check::Type* type);
  void binary(Sink sink, ast::BinaryExpr* binary);
  void compare(ast::Expr* x, ast::Expr* y);
  void selector(Sink sink, ast::SelectorExpr* selector);
  void index(Sink sink, ast::IndexExpr* index);
  void compositeLit(Sink sink, ast::CompositeLit* literal, const check::Type* type);
  void conversion(Sink sink, ast::CallExpr* conversion);
  // Follows a uintptr back to the pointers that it was computed from within the expression.
  void pointerArithmetic(Sink sink, ast::Expr* integer);
  static bool isHeaderData(const ast::Expr* expr);
  static Sink unboxed(Sink sink, const check::Type* type);

  // flow_call.cpp
  void call(llvm::ArrayRef<Sink> results, ast::CallExpr* call, Sink keeper = {});
  void arguments(const Callee& callee, const CallSite& site, ast::CallExpr* call);
  void builtin(Sink result, ast::CallExpr* call, check::BuiltinId id, Sink keeper);
  void append(Sink result, ast::CallExpr* call);
  void make(Sink result, ast::CallExpr* call);
  Callee calleeOf(check::Func* func);
  Callee resolve(ast::Expr* function);
  Callee resolveMethod(ast::SelectorExpr* selector, int& receiverDerefs);
  void receiver(ast::SelectorExpr* selector, const CallSite& site);
  Sink parameter(const Callee& callee, size_t argument, const CallSite& site);
  Sink callbacksOf(const ast::CallExpr* call);
  void connectResults(const Callee& callee, llvm::ArrayRef<Sink> results);

  Batch& batch_;
  Graph& graph_;
  BodyFacts facts_;
  check::Func* func_ = nullptr;
  Frame* topFrame_ = nullptr;
  Context context_;
  llvm::SmallDenseMap<const ast::FuncLit*, Frame*> literalFrames_;
  std::vector<Site> sites_;
  // What each return statement gives, if the function's one result is a function.
  llvm::SmallVector<Callee, 1> returnedFuncs_;
};

}  // namespace gort::escape
