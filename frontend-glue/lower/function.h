// Lowers the syntax of one function body. A closure, a range-over-func body, and the call of a go or defer statement
// each get a lowering of their own. Each group of members has a file named for it.
//
// Order of evaluation is gc's, which programs rely on: within a statement, calls, receives and the like happen first,
// from left to right (`hoist`), and variables are read afterwards.
#pragma once

#include <llvm/Support/SaveAndRestore.h>

#include "check/package.h"
#include "check/substitute.h"
#include "lower/emitter.h"

namespace gort::lower {

void defineFunction(Unit& unit, check::Func& func, TypeList typeArgs, llvm::Function* function);

inline bool hasLoopVariablePerIteration(const ast::File& file) {
  return file.goMinorVersion == 0 || file.goMinorVersion >= 22;
}

class FunctionLowering : public Emitter {
 public:
  FunctionLowering(Unit& unit, Code code, FunctionName name, Pos pos, bool isWrapper,
                   check::Substitution& substitution);

  // function.cpp
  void setFile(const ast::File& file);
  void body(ast::Field* receiver, const ast::FuncType& type, ast::BlockStmt& body, const ast::FuncFacts& facts);

  // static_init.cpp
  void initializeGlobals(const check::Initializer& initializer);

 private:
  // function.cpp
  FunctionLowering(FunctionLowering& parent, Code code, FunctionName name, Pos pos, bool isWrapper);
  Code nestedFunction(const std::string& suffix, const check::FuncType* signature);
  const Type* concrete(const Type* type) { return substitution_(type); }
  const Type* typeOf(const ast::Expr* expr) { return concrete(check::defaultType(expr->type)); }
  Place newVariable(const check::Var& var);
  void declare(const check::Var& var, const Value& value);
  // Without results, a bare return.
  void leave(std::optional<Values> results);

  // debug_variables.cpp
  llvm::SaveAndRestore<llvm::DILocalScope*> openScope();
  void showToDebugger(const check::Var& var, bool isParameter);

  // expressions.cpp
  void hoist(ast::Node* root);
  void hoistChildren(ast::Node* node);
  const Values& pin(ast::Expr* expr);
  Values values(ast::Expr* expr);
  Value value(ast::Expr* expr);
  Value valueAs(ast::Expr* expr, const Type* target);
  Value evaluate(ast::Expr* expr);
  Value borrowString(ast::Expr* expr);
  Value mapKey(const Value& map, ast::Expr* key, bool isStored);
  Operand operand(ast::Expr* expr);
  Operand identifier(ast::Ident* ident);
  Operand indexOperand(ast::IndexExpr* expr);
  Value sliceValue(ast::SliceExpr* expr);
  Value methodValue(ast::SelectorExpr* expr);
  Values assertion(ast::TypeAssertExpr* expr);
  Value binaryValue(ast::BinaryExpr* expr);
  Value concatenation(ast::BinaryExpr* expr);
  llvm::Value* comparison(ast::BinaryExpr* expr);
  llvm::Value* equalOperands(const Value& x, const Value& y);
  void branchOn(ast::Expr* condition, llvm::BasicBlock* yes, llvm::BasicBlock* no);
  ast::Expr* conversionOperand(ast::Expr* expr);

  // literals.cpp
  struct Element {
    uint64_t offset;
    const Type* type;  // null for a blank field
    ast::Expr* expr;
  };
  using Elements = std::vector<Element>;
  static bool isLongLiteral(const ast::Node* node);
  // For a slice literal, changes `type` to the array behind it.
  Elements elementsOf(ast::CompositeLit* literal, const Type*& type);
  Value literalValue(ast::CompositeLit* literal, const Type* type, bool escapes);
  Value mapLiteral(ast::CompositeLit* literal, const Type* type);
  Place literalStorage(const Type* type, const Elements& elements, bool escapes);
  void fill(Place fresh, ast::Expr* expr);
  void fillElements(Place fresh, const Elements& elements);

  // static_init.cpp
  struct Leftover {
    llvm::Value* base;
    Element element;
  };
  struct Plan {
    StaticData data;
    llvm::Value* base;
    std::vector<Leftover>& leftovers;
  };
  void plan(Plan& target, const Element& element);
  bool planValue(Plan& target, uint64_t offset, const Type* type, ast::Expr* expr);
  llvm::Constant* staticAddress(ast::Expr* expr, std::vector<Leftover>& leftovers);
  llvm::Constant* planVariable(llvm::GlobalVariable* global, const Type* type, const Elements& elements,
                               std::vector<Leftover>& leftovers);
  void finishLeftovers(const std::vector<Leftover>& leftovers, Place::Storage storage);

  // calls.cpp
  // A call whose operands are evaluated. If `func` is null, the first argument is the receiver or the func value.
  struct Invocation {
    ast::CallExpr* source;
    check::Func* func = nullptr;
    llvm::SmallVector<const Type*, 2> typeArgs;
    const check::Member* method = nullptr;
    ast::FuncLit* literal = nullptr;  // if it is called on the spot; it has no argument of its own
    Values args;
    size_t keptAlive = 0;  // How many of the last `args` are not passed: pointers that others were converted from.
  };
  Values callValues(ast::CallExpr* call);
  Value conversion(ast::CallExpr* call);
  Invocation prepare(ast::CallExpr* call);
  Values invoke(Invocation invocation);
  struct Argument {
    Value value;
    bool boxEscapes;
  };
  llvm::SmallVector<Argument, 4> arguments(ast::List<ast::Expr> exprs);
  Value pack(const Type* slice, llvm::ArrayRef<Argument> given, bool escapes);
  Code staticFunction(ast::Ident* ident);

  // builtins.cpp
  Values builtin(check::BuiltinId id, ast::CallExpr* call);
  Value lengthOf(check::BuiltinId id, const Value& x);
  Value make(ast::CallExpr* call);
  Value newValue(ast::CallExpr* call);
  Value append(ast::CallExpr* call, const Place* home);
  Value unsafeView(const Type* type, const Value& pointer, const Value& length);
  Value unsafeConstant(check::BuiltinId id, ast::Expr* argument);
  void print(llvm::ArrayRef<Argument> args, bool newline);

  // closures.cpp
  const Type* closureRecord(TypeList head, llvm::ArrayRef<ast::Capture> captures);
  void storeCaptures(Place record, llvm::ArrayRef<ast::Capture> captures);
  void loadCaptures(Place record, llvm::ArrayRef<ast::Capture> captures);
  Code closureCode(ast::FuncLit* literal);
  Value closureValue(ast::FuncLit* literal);

  // assignments.cpp
  void assignment(ast::AssignStmt* stmt);
  void assignOne(ast::Expr* target, ast::Expr* source);
  void overwrite(ast::Expr* target, ast::CompositeLit* literal);
  void assignAll(ast::List<ast::Expr> targets, llvm::ArrayRef<Argument> sources);
  void assignTo(ast::Expr* target, const Argument& source);
  void update(ast::Expr* target, Token op, ast::Expr* source, Pos pos);
  void pinOperands(ast::Expr* target);
  void declaration(ast::ValueSpec* spec);
  const check::Var* declaredBy(ast::Expr* target);

  // statements.cpp
  struct Targets {
    llvm::BasicBlock* exit = nullptr;
    llvm::BasicBlock* next = nullptr;
  };
  void statements(ast::List<ast::Stmt> list);
  void statement(ast::Stmt* stmt);
  void ifStatement(ast::IfStmt* stmt);
  void forStatement(ast::ForStmt* stmt);
  void returnStatement(ast::ReturnStmt* stmt);
  void branchStatement(ast::BranchStmt* stmt);
  llvm::BasicBlock* labelBlock(ast::Stmt* labeled);

  // switches.cpp
  using Blocks = llvm::SmallVector<llvm::BasicBlock*, 8>;
  void switchStatement(ast::SwitchStmt* stmt);
  void dispatchConstants(const Value& tag, ast::List<ast::CaseClause> clauses, const Blocks& bodies,
                         llvm::BasicBlock* otherwise);
  void typeSwitch(ast::TypeSwitchStmt* stmt);

  // ranges.cpp
  struct Iteration {
    llvm::function_ref<llvm::Value*()> more;
    llvm::function_ref<Values()> current;
    llvm::function_ref<void()> advance;
  };
  void rangeStatement(ast::RangeStmt* stmt);
  void rangeLoop(ast::RangeStmt* stmt, Iteration iteration);
  void rangeOverCount(ast::RangeStmt* stmt, const Value& count, llvm::function_ref<Value(llvm::Value*)> element);
  void rangeOverArray(ast::RangeStmt* stmt, const Type* type);
  void rangeOverString(ast::RangeStmt* stmt, const Value& text);
  void rangeOverMap(ast::RangeStmt* stmt, const Value& map);
  void assignRangeVariables(ast::RangeStmt* stmt, const Values& current);

  // range_func.cpp
  // A way out of a range-over-func body, which its parent completes once the iterator has returned.
  struct BodyExit {
    ast::BranchStmt* branch = nullptr;  // null for a return
    bool hasResults = false;
  };
  struct RangeBody {
    ast::RangeStmt* stmt;
    Place record;
    std::vector<BodyExit> exits;
  };
  void rangeOverFunc(ast::RangeStmt* stmt);
  void rangeBodyFunction(RangeBody& range);
  void leaveRangeBody(BodyExit exit, llvm::ArrayRef<Value> results = {});

  // channels.cpp
  void send(const Value& chan, const Value& element);
  Place receivingPlace(const Type* type);
  Values receive(const Value& chan);
  void selectStatement(ast::SelectStmt* stmt);
  void checkSent(llvm::Value* status);

  // defers.cpp
  struct Thunk {
    Code code;
    Place record;
  };
  struct Defers {
    llvm::Value* frame = nullptr;
    bool frameOnHeap = false;
    bool anyOnHeap = false;
    std::vector<Thunk> onStack;
    unsigned inlinedCalls = 0;
  };
  Thunk thunk(ast::CallExpr* call, bool isDefer, bool onHeap);
  void goStatement(ast::GoStmt* stmt);
  void deferStatement(ast::DeferStmt* stmt);
  void enterDeferFrame(ast::BlockStmt& body, const ast::FuncFacts& facts);
  void resumePoint(const Type* exitRecord);
  void runDefers();
  void unlinkDeferFrame(llvm::Value* frame);
  llvm::Value* currentGoroutine();

  FunctionName name_;
  check::Substitution& substitution_;
  const ast::File* file_ = nullptr;
  bool isNested_ = false;
  bool runsOnce_ = false;  // as the package's initialiser does
  struct {
    unsigned closures = 0, ranges = 0, goes = 0, defers = 0, parameters = 0;
  } counts_;

  llvm::DenseMap<const check::Var*, Operand> variables_;
  llvm::DenseMap<const check::Var*, llvm::Value*> debugSlots_;
  llvm::DenseMap<const ast::Expr*, Values> pinned_;
  llvm::DenseMap<const ast::FuncLit*, Code> closures_;
  llvm::DenseMap<const ast::Stmt*, Targets> targets_;
  llvm::BasicBlock* fallthrough_ = nullptr;

  // Those of the function that a return statement leaves, which for a range body is an enclosing one.
  TypeList resultTypes_;
  llvm::SmallVector<check::Var*, 2> results_;
  RangeBody* rangeBody_ = nullptr;
  Defers defers_;
};

}  // namespace gort::lower
