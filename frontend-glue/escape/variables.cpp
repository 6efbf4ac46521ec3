#include "escape/variables.h"

#include <llvm/Support/SaveAndRestore.h>

#include <deque>

#include "escape/summary.h"
#include "escape/type_facts.h"
#include "parse/walk.h"

namespace gort::escape {

using namespace ast;
using check::Var;

namespace {

constexpr uint64_t kMaxCopiedCapture = 128;

// The local variable that holds what `expr` denotes, or null if a pointer lies between them.
Var* enclosingVariable(const Expr* expr) {
  for (;;) {
    expr = unparen(expr);
    if (auto* index = dyn_cast<IndexExpr>(expr); index && mayBeArray(index->x->type))
      expr = index->x;
    else if (auto* field = dyn_cast<SelectorExpr>(expr); field && field->selection && !field->selection->indirect)
      expr = field->x;
    else
      return localVariable(expr);
  }
}

// Visits a body in the order in which it runs, loops aside. So a variable may be copied into a closure if it is not
// modified after the visit of its first capture, and no loop leads back from there to an earlier modification.
class Scanner {
 public:
  explicit Scanner(const File& file) { body_.file = &file; }

  BodyFacts run(FuncDecl& func) {
    findLoopingLabels(func.body);
    enter(func.facts);
    if (func.receiver) declareAll(func.receiver);
    visitFunction(func.funcType, func.body);
    return finish();
  }

  BodyFacts run(Expr* value) {
    findLoopingLabels(value);
    FuncFacts unused;
    enter(unused);
    visit(value);
    return finish();
  }

 private:
  struct Function {
    FuncFacts* facts;
    bool isRangeBody;
    uint32_t loopDepth = 0;
    llvm::SmallSetVector<Var*, 4> captures = {};
  };

  void findLoopingLabels(Node* root) {
    inspect(root, [&](Node* node) {
      auto* jump = dyn_cast<BranchStmt>(node);
      if (jump && jump->op == Token::Goto && jump->target->pos < jump->pos) body_.loopingLabels.insert(jump->target);
      return true;
    });
  }

  void enter(FuncFacts& facts, bool isRangeBody = false) {
    facts = {};
    open_.push_back(&functions_.emplace_back(Function{&facts, isRangeBody}));
  }
  Function& current() { return *open_.back(); }

  BodyFacts finish() {
    for (SelectorExpr* call : interfaceCalls_)
      if (const check::Member* member = body_.devirtualize(call).member) body_.callees.insert(member->method);
    for (const LocalVariable& local : body_.locals) {
      Var* var = local.var;
      if (local.captured && (var->addressTaken || estimatedSize(var->type()) > kMaxCopiedCapture))
        var->capturedByReference = true;
      var->escapes = var->addressTaken || var->capturedByReference;
    }
    for (const Function& function : functions_) {
      llvm::SmallVector<Capture> captures;
      for (Var* var : function.captures) captures.push_back({var, var->capturedByReference});
      function.facts->captures = llvm::ArrayRef(captures).copy(resultArena());
    }
    return std::move(body_);
  }

  void declare(check::Object* object, Expr* initialValue = nullptr) {
    auto* var = dyn_cast_or_null<Var>(object);
    if (!var) return;
    var->modified = var->role == Var::Role::Result;
    var->addressTaken = var->capturedByReference = false;
    var->escapeSlot = body_.locals.size();
    body_.locals.push_back({var, uint32_t(open_.size() - 1), current().loopDepth, initialValue});
  }
  void declareAll(List<Field> fields) {
    for (Var* var : check::variablesOf(fields)) declare(var);
  }

  void use(Var* var, bool asCallee) {
    LocalVariable& local = body_[var];
    local.onlyCalled &= asCallee;
    if (local.closureDepth + 1 == open_.size()) return;
    local.captured = true;
    bool inLaterLoop = open_[local.closureDepth]->loopDepth > local.loopDepth;
    if ((var->modified && inLaterLoop) || var->role == Var::Role::Result) var->capturedByReference = true;
    // Once one closure has the variable, so have those around it.
    for (size_t depth = open_.size() - 1; depth > local.closureDepth && open_[depth]->captures.insert(var);) --depth;
  }

  void modify(const Expr* target) {
    Var* var = enclosingVariable(target);
    if (!var) return;
    var->modified = true;
    if (body_[var].captured) var->capturedByReference = true;
  }
  void takeAddress(const Expr* operand) {
    if (Var* var = enclosingVariable(operand)) var->modified = var->addressTaken = true;
  }

  void visitChildren(Node* node) {
    forEachChild(node, [this](Node* child) { visit(child); });
  }

  void visit(Node* node) {
    if (!node || (isa<Expr>(node) && !isEvaluated(cast<Expr>(node)))) return;
    switch (node->kind) {
      case Kind::Ident: return visitIdent(cast<Ident>(node), /*asCallee=*/false);
      case Kind::SelectorExpr: return visitSelector(cast<SelectorExpr>(node));
      case Kind::CallExpr: return visitCall(cast<CallExpr>(node));
      case Kind::AssignStmt: return visitAssign(cast<AssignStmt>(node));
      case Kind::GenDecl: return visitDecl(cast<GenDecl>(node));
      case Kind::IfStmt: return visitIf(cast<IfStmt>(node));
      case Kind::ForStmt: return visitFor(cast<ForStmt>(node));
      case Kind::RangeStmt: return visitRange(cast<RangeStmt>(node));
      case Kind::DeferStmt: return visitDefer(cast<DeferStmt>(node));
      case Kind::FuncLit:
        enter(cast<FuncLit>(node)->facts);
        visitFunction(cast<FuncLit>(node)->funcType, cast<FuncLit>(node)->body);
        return open_.pop_back();
      case Kind::UnaryExpr:
        if (cast<UnaryExpr>(node)->op == Token::And) takeAddress(cast<UnaryExpr>(node)->x);
        return visitChildren(node);
      case Kind::SliceExpr:
        if (mayBeArray(cast<SliceExpr>(node)->x->type)) takeAddress(cast<SliceExpr>(node)->x);
        return visitChildren(node);
      case Kind::IncDecStmt: visitChildren(node); return modify(cast<IncDecStmt>(node)->x);
      case Kind::LabeledStmt:
        current().loopDepth += body_.loopingLabels.contains(cast<Stmt>(node));
        return visitChildren(node);
      case Kind::SwitchStmt: return visitSwitch(cast<SwitchStmt>(node));
      case Kind::SelectStmt: return visitSelect(cast<SelectStmt>(node));
      case Kind::CaseClause: declare(cast<CaseClause>(node)->implicit); return visitBlock(cast<CaseClause>(node)->body);
      case Kind::BlockStmt: return visitBlock(cast<BlockStmt>(node)->stmts);
      default: return visitChildren(node);
    }
  }

  void visitBlock(List<Stmt> stmts) {
    llvm::SaveAndRestore endOfLoopingLabels(current().loopDepth);
    for (Stmt* stmt : stmts) visit(stmt);
  }

  void visitIf(IfStmt* stmt) {
    visit(stmt->init);
    visit(stmt->cond);
    for (auto [branch, outcome] : {std::pair<Stmt*, bool>(stmt->then, true), {stmt->otherwise, false}}) {
      llvm::SaveAndRestore reachable(reachable_, reachable_ && !isAlways(stmt->cond, !outcome));
      visit(branch);
    }
  }

  // Calls that cannot run, mostly for debugging, would join many functions into one cycle.
  void addCallee(check::Func* func) {
    if (reachable_) body_.callees.insert(func);
  }

  // The expressions of a later clause may run before the body of an earlier one.
  void visitSwitch(SwitchStmt* stmt) {
    visit(stmt->init);
    visit(stmt->tag);
    for (CaseClause* clause : stmt->clauses)
      for (Expr* value : clause->cases) visit(value);
    for (CaseClause* clause : stmt->clauses) visitBlock(clause->body);
  }

  void visitSelect(SelectStmt* stmt) {
    for (CommClause* clause : stmt->clauses)
      if (auto* receive = dyn_cast_or_null<AssignStmt>(clause->comm))
        visit(receive->rhs[0]);
      else
        visit(clause->comm);
    for (CommClause* clause : stmt->clauses) {
      if (auto* receive = dyn_cast_or_null<AssignStmt>(clause->comm)) {
        for (Expr* target : receive->lhs) visit(target);
        for (Expr* target : receive->lhs) assign(target, nullptr);
      }
      visitBlock(clause->body);
    }
  }

  void visitFunction(FuncType* type, BlockStmt* body) {
    declareAll(type->params);
    declareAll(type->results);
    visit(body);
  }

  void visitIdent(Ident* ident, bool asCallee) {
    if (ident->declares) return;
    if (Var* var = localVariable(ident))
      use(var, asCallee);
    else if (auto* func = dyn_cast_or_null<check::Func>(ident->object))
      addCallee(func);
  }

  void visitSelector(SelectorExpr* selector) {
    const check::Selection* selection = selector->selection;
    if (!selection) return visitIdent(selector->sel, /*asCallee=*/false);
    if (selection->method) addCallee(selection->method);
    if (selection->kind == check::Selection::Kind::MethodValue) {
      if (!selection->method)
        interfaceCalls_.push_back(selector);
      else if (derefsTo(*selection, selector->x->type) < 0)
        takeAddress(selector->x);
    }
    visit(selector->x);
  }

  void visitCall(CallExpr* call) {
    if (const check::Builtin* builtin = check::calledBuiltin(call))
      current().facts->callsRecover |= builtin->id == check::BuiltinId::Recover;
    else if (localVariable(call->fun))
      visitIdent(cast<Ident>(unparen(call->fun)), /*asCallee=*/true);
    else
      visit(call->fun);
    for (Expr* argument : call->args) visit(argument);
  }

  // The left side of an assignment or range clause, once its operands have been visited.
  void assign(Expr* target, Expr* value) {
    if (auto* ident = dyn_cast_or_null<Ident>(target); ident && ident->declares)
      declare(ident->object, value);
    else if (target)
      modify(target);
  }

  void visitAssign(AssignStmt* stmt) {
    visitChildren(stmt);
    for (auto [i, target] : llvm::enumerate(stmt->lhs))
      assign(target, stmt->lhs.size() == stmt->rhs.size() ? stmt->rhs[i] : nullptr);
  }

  void visitDecl(GenDecl* decl) {
    if (decl->keyword != Token::Var) return;
    for (Spec* each : decl->specs) {
      auto* spec = cast<ValueSpec>(each);
      for (Expr* value : spec->values) visit(value);
      for (auto [i, name] : llvm::enumerate(spec->names))
        declare(name->object, spec->names.size() == spec->values.size() ? spec->values[i] : nullptr);
    }
  }

  // An iteration starts with fresh copies of the variables, on which the post statement acts first.
  void visitFor(ForStmt* loop) {
    visit(loop->init);
    llvm::SaveAndRestore inLoop(current().loopDepth, current().loopDepth + 1);
    if (auto* init = dyn_cast_or_null<AssignStmt>(loop->init); init && hasPerIterationVariables(*body_.file))
      for (Expr* target : init->lhs)
        if (Var* var = localVariable(target); var && init->op == Token::Define) ++body_[var].loopDepth;
    visit(loop->post);
    visit(loop->cond);
    visit(loop->body);
  }

  void visitRange(RangeStmt* loop) {
    visit(loop->x);
    loop->overFunc = coreAs<check::FuncType>(loop->x->type) != nullptr;
    bool sharesVariables = !hasPerIterationVariables(*body_.file) && loop->op == Token::Define && !loop->overFunc;
    if (loop->overFunc) enter(loop->facts, /*isRangeBody=*/true);
    {
      llvm::SaveAndRestore inLoop(current().loopDepth, current().loopDepth + 1);
      visit(loop->key);
      visit(loop->value);
      for (Expr* target : {loop->key, loop->value}) {
        assign(target, nullptr);
        if (Var* var = sharesVariables && target ? localVariable(target) : nullptr) {
          var->modified = true;
          --body_[var].loopDepth;
        }
      }
      visit(loop->body);
    }
    if (loop->overFunc) open_.pop_back();
  }

  void visitDefer(DeferStmt* stmt) {
    stmt->inLoop = current().loopDepth > 0;
    stmt->inRangeBody = current().isRangeBody;
    for (Function* function : llvm::reverse(open_)) {
      function->facts->hasDefer = true;
      function->facts->defersInRangeBody |= stmt->inRangeBody;
      if (!function->isRangeBody) break;
    }
    visit(stmt->call);
  }

  BodyFacts body_;
  bool reachable_ = true;
  std::deque<Function> functions_;
  llvm::SmallVector<Function*> open_;
  llvm::SmallVector<SelectorExpr*> interfaceCalls_;
};

}  // namespace

Var* localVariable(const Expr* expr) {
  auto* ident = dyn_cast<Ident>(unparen(expr));
  auto* var = ident ? dyn_cast_or_null<Var>(ident->object) : nullptr;
  return var && var->role != Var::Role::Global ? var : nullptr;
}

bool isAlways(const Expr* condition, bool outcome) {
  condition = unparen(condition);
  if (condition->value) return condition->value->asBool() == outcome;
  auto* binary = dyn_cast<BinaryExpr>(condition);
  return binary && binary->op == (outcome ? Token::LogicalOr : Token::LogicalAnd) &&
         (isAlways(binary->y, outcome) || isAlways(binary->x, outcome));
}

Expr* BodyFacts::staticValue(Expr* expr, check::Type::Kind kind) {
  // Bounds the time that a long run of copies takes.
  constexpr int kMaxSteps = 16;
  for (int step = 0; step < kMaxSteps && check::underlying(expr->type)->kind() == kind; ++step) {
    if (Var* var = localVariable(expr); var && !var->modified && (*this)[var].initialValue)
      expr = (*this)[var].initialValue;
    else if (auto* call = dyn_cast<CallExpr>(unparen(expr)); call && call->fun->mode == check::Mode::Type)
      expr = call->args[0];
    else
      break;
  }
  return unparen(expr);
}

Devirtualized BodyFacts::devirtualize(const SelectorExpr* selector) {
  if (!check::isInterface(selector->x->type)) return {};
  const check::Type* type = staticValue(selector->x, check::Type::Kind::Interface)->type;
  const check::Member* member = check::findMethod(type, selector->selection->id);
  return member && member->method ? Devirtualized{member, type} : Devirtualized();
}

BodyFacts scanFunc(FuncDecl& func) { return Scanner(*func.file).run(func); }
BodyFacts scanInitializer(Expr* value, const File& file) { return Scanner(file).run(value); }

}  // namespace gort::escape
