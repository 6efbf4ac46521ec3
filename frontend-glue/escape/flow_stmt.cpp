// The flow of pointers through functions, statements and assignments.
#include <llvm/Support/SaveAndRestore.h>

#include "escape/flow.h"
#include "escape/type_facts.h"

namespace gort::escape {

using namespace ast;
using check::Var;

namespace {

// The variable p if `expr` is part of what p points to, as in p.f, *p and p[i], and nothing else can change p.
const Var* pointerBehind(const Expr* expr) {
  int derefs = 0;
  while (derefs == 0) {
    expr = unparen(expr);
    if (auto* field = dyn_cast<SelectorExpr>(expr); field && field->selection && field->selection->isField) {
      derefs = derefsTo(*field->selection, field->x->type);
      expr = field->x;
    } else if (auto* star = dyn_cast<StarExpr>(expr)) {
      derefs = 1;
      expr = star->x;
    } else if (auto* index = dyn_cast<IndexExpr>(expr); index && index->mode == check::Mode::Variable) {
      if (!check::coreType(index->x->type)) return nullptr;
      derefs = !mayBeArray(index->x->type);
      expr = index->x;
    } else {
      return nullptr;
    }
  }
  const Var* var = derefs == 1 ? localVariable(expr) : nullptr;
  return var && !var->addressTaken && !var->capturedByReference ? var : nullptr;
}

// An assignment such as `b.rest = b.rest[n:]` or `s[i] = s[j]` stores nothing in an object that it did not hold before.
bool staysInObject(const Expr* lhs, const Expr* rhs) {
  const Var* pointer = pointerBehind(lhs);
  if (!pointer || lhs->type != rhs->type) return false;
  if (auto* slice = dyn_cast<SliceExpr>(unparen(rhs)); slice && !mayBeArray(slice->x->type)) rhs = slice->x;
  return pointer == pointerBehind(rhs);
}

}  // namespace

Location* FlowBuilder::declare(Var* var) {
  Location* location = facts_[var].location = addLocation();
  if (var->role == Var::Role::Local && estimatedSize(var->type()) > kMaxStackVariable) location->escapes = true;
  return location;
}

void FlowBuilder::declareSignature(Frame& frame, Field* receiver, const FuncType* type) {
  llvm::SaveAndRestore inFrame(context_, Context{.frame = &frame});
  if (receiver) frame.params.push_back(declare(check::variablesOf(receiver)[0]));
  for (Var* param : check::variablesOf(type->params)) frame.params.push_back(declare(param));
  for (Var* result : check::variablesOf(type->results)) {
    frame.results.push_back(declare(result));
    frame.results.back()->resultIndex = frame.results.size() - 1;
  }
}

void FlowBuilder::declareFunc(check::Func& func) {
  func_ = &func;
  batch_.frames[&func] = topFrame_ = graph_.addFrame(nullptr);
  topFrame_->callbackArguments = graph_.addLocation(topFrame_, 1);
  declareSignature(*topFrame_, func.decl->receiver, func.decl->funcType);
}

void FlowBuilder::buildFunc() {
  context_ = {.frame = topFrame_, .returnsFrom = topFrame_, .resultTypes = func_->funcType()->results};
  stmt(func_->decl->body);
}

void FlowBuilder::buildInitializer(llvm::ArrayRef<Var*> vars, Expr* value) {
  context_ = {.frame = topFrame_ = graph_.addFrame(nullptr)};
  llvm::SmallVector<Target> targets;
  for (Var* var : vars) targets.push_back({graph_.heap(), var->type()});
  assignAll(targets, value);
}

// First asked for in the function that holds the literal.
Frame* FlowBuilder::frameOf(FuncLit* literal) {
  Frame*& frame = literalFrames_[literal];
  if (!frame) declareSignature(*(frame = graph_.addFrame(context_.frame)), nullptr, literal->funcType);
  return frame;
}

void FlowBuilder::capture(Sink closure, const FuncFacts& facts) {
  for (auto [var, byReference] : facts.captures)
    if (byReference || mayHoldPointers(var->type()))
      graph_.flow(byReference ? closure.address() : closure, facts_[var].location);
}

void FlowBuilder::closure(Sink sink, FuncLit* literal) {
  capture(allocate(sink, literal, 0), literal->facts);
  Frame* frame = frameOf(literal);
  llvm::SaveAndRestore inLiteral(
      context_,
      Context{.frame = frame, .returnsFrom = frame, .resultTypes = coreAs<check::FuncType>(literal->type)->results});
  stmt(literal->body);
}

void FlowBuilder::stmts(List<Stmt> list) {
  llvm::SaveAndRestore endOfLoopingLabels(context_.loopDepth);
  for (Stmt* each : list) stmt(each);
}

void FlowBuilder::stmt(Stmt* node) {
  if (!node) return;
  switch (node->kind) {
    case Kind::BlockStmt: return stmts(cast<BlockStmt>(node)->stmts);
    case Kind::DeclStmt: return varDecl(cast<DeclStmt>(node)->decl);
    case Kind::ExprStmt: return discard(cast<ExprStmt>(node)->x);
    case Kind::IncDecStmt: storage(cast<IncDecStmt>(node)->x); return;
    case Kind::AssignStmt: return assignStmt(cast<AssignStmt>(node));
    case Kind::ReturnStmt: return returnStmt(cast<ReturnStmt>(node));
    case Kind::IfStmt: return ifStmt(cast<IfStmt>(node));
    case Kind::ForStmt: return forStmt(cast<ForStmt>(node));
    case Kind::RangeStmt: return rangeStmt(cast<RangeStmt>(node));
    case Kind::SwitchStmt: return switchStmt(cast<SwitchStmt>(node));
    case Kind::TypeSwitchStmt: return typeSwitchStmt(cast<TypeSwitchStmt>(node));
    case Kind::GoStmt: return call({}, cast<CallExpr>(cast<GoStmt>(node)->call), graph_.heap());
    case Kind::DeferStmt: {
      // Outside loops, everything in the frame lasts until the deferred calls have run.
      auto* defer = cast<DeferStmt>(node);
      return call({}, cast<CallExpr>(defer->call), defer->inLoop ? graph_.heap() : Sink());
    }
    case Kind::SendStmt: {
      auto* send = cast<SendStmt>(node);
      auto* chan = coreAs<check::ChanType>(send->chan->type);
      discard(send->chan);
      return assign({graph_.heap(), chan ? chan->elem : nullptr}, send->value);
    }
    case Kind::SelectStmt:
      for (CommClause* clause : cast<SelectStmt>(node)->clauses) {
        stmt(clause->comm);
        stmts(clause->body);
      }
      return;
    case Kind::LabeledStmt:
      context_.loopDepth += facts_.loopingLabels.contains(node);
      return stmt(cast<LabeledStmt>(node)->stmt);
    default: return;
  }
}

// A branch that cannot run is left out, and keeps its flags as if everything in it escaped.
void FlowBuilder::ifStmt(IfStmt* node) {
  stmt(node->init);
  discard(node->cond);
  if (!isAlways(node->cond, false)) stmt(node->then);
  if (!isAlways(node->cond, true)) stmt(node->otherwise);
}

void FlowBuilder::forStmt(ForStmt* loop) {
  stmt(loop->init);
  // Each iteration has a variable of its own, and hands its value on to the next one.
  auto* init = dyn_cast_or_null<AssignStmt>(loop->init);
  if (init && init->op == Token::Define && hasPerIterationVariables(*facts_.file)) {
    for (Expr* name : init->lhs) {
      Var* var = localVariable(name);
      if (!var) continue;
      ++facts_[var].location->loopDepth;
      if (mayHoldPointers(var->type())) graph_.flow({addLocation()}, facts_[var].location);
    }
  }
  llvm::SaveAndRestore inLoop(context_.loopDepth, context_.loopDepth + 1);
  discard(loop->cond);
  stmt(loop->post);
  stmt(loop->body);
}

void FlowBuilder::rangeStmt(RangeStmt* loop) {
  if (loop->overFunc) return rangeOverFunc(loop);
  Target value;
  {
    bool sharesVariables = loop->op == Token::Define && !hasPerIterationVariables(*facts_.file);
    llvm::SaveAndRestore scope(context_.loopDepth, context_.loopDepth + !sharesVariables);
    if (loop->key) target(loop->key);
    if (loop->value) value = target(loop->value);
  }

  // Whatever a map or a channel holds is already in the heap.
  const check::Type* operand = check::coreType(loop->x->type);
  Sink sink;
  if (auto* array = dyn_cast_or_null<check::ArrayType>(operand))
    sink = converted(value, array->elem);
  else if (auto* slice = dyn_cast_or_null<check::SliceType>(operand))
    sink = converted(value, slice->elem).deref();
  else if (auto* pointer = dyn_cast_or_null<check::PointerType>(operand))
    sink = converted(value, coreAs<check::ArrayType>(pointer->elem)->elem).deref();
  expr(sink, loop->x);

  llvm::SaveAndRestore inLoop(context_.loopDepth, context_.loopDepth + 1);
  stmt(loop->body);
}

// The iterator gets the body as a closure. What it passes to that has escaped, since it cannot know what it calls.
void FlowBuilder::rangeOverFunc(RangeStmt* loop) {
  Callee iterator = resolve(loop->x);
  discard(loop->x);
  Sink body = allocate(parameter(iterator, 0, {}), loop, 0, SiteKind::RangeBody);
  capture(body, loop->facts);

  // What a return statement gives is kept in this body's closure, and then in those of the bodies around it.
  Location* outerBody = context_.rangeBody;
  llvm::SaveAndRestore inBody(context_);
  context_.rangeBody = addLocation();
  graph_.flow(body, context_.rangeBody);
  graph_.flow({outerBody}, context_.rangeBody);
  context_.frame = graph_.addFrame(context_.frame);
  context_.loopDepth = 1;
  if (loop->key) target(loop->key);
  if (loop->value) target(loop->value);
  stmt(loop->body);
}

void FlowBuilder::switchStmt(SwitchStmt* node) {
  stmt(node->init);
  discard(node->tag);
  for (CaseClause* clause : node->clauses) {
    for (Expr* value : clause->cases) assign({{}, node->tag ? node->tag->type : nullptr}, value);
    stmts(clause->body);
  }
}

void FlowBuilder::typeSwitchStmt(TypeSwitchStmt* node) {
  stmt(node->init);
  llvm::SmallVector<Sink> bindings;
  for (CaseClause* clause : node->clauses) {
    if (Var* var = clause->implicit) bindings.push_back(unboxed({declare(var)}, var->type()));
    stmts(clause->body);
  }
  expr(tee(bindings), node->x);
}

void FlowBuilder::returnStmt(ReturnStmt* node) {
  llvm::SmallVector<Target> targets;
  if (!node->results.empty())
    for (auto [result, type] : llvm::zip(context_.returnsFrom->results, context_.resultTypes))
      targets.push_back({tee({Sink{result}, Sink{context_.rangeBody}}), type});
  assignAll(targets, node->results);

  if (context_.returnsFrom == topFrame_ && context_.resultTypes.size() == 1 &&
      coreAs<check::FuncType>(context_.resultTypes[0]))
    returnedFuncs_.push_back(node->results.empty() ? Callee() : resolve(node->results[0]));
}

void FlowBuilder::varDecl(GenDecl* decl) {
  if (decl->keyword != Token::Var) return;
  for (Spec* each : decl->specs) {
    auto* spec = cast<ValueSpec>(each);
    llvm::SmallVector<Target> targets;
    for (Ident* name : spec->names) {
      Var* var = localVariable(name);
      targets.push_back(var ? Target{{declare(var)}, var->type()} : Target());
    }
    assignAll(targets, spec->values);
  }
}

void FlowBuilder::assignStmt(AssignStmt* node) {
  llvm::SmallVector<Target> targets;
  for (Expr* lhs : node->lhs) targets.push_back(target(lhs));
  // The string that += makes is always in the heap.
  if (node->op != Token::Assign && node->op != Token::Define) return discard(node->rhs[0]);
  if (node->lhs.size() != node->rhs.size()) return assignAll(targets, node->rhs);

  for (auto [target, lhs, rhs] : llvm::zip(targets, node->lhs, node->rhs)) {
    if (isHeaderData(lhs))
      pointerArithmetic(graph_.heap(), rhs);
    else
      assign(staysInObject(lhs, rhs) ? Target() : target, rhs);
  }
}

FlowBuilder::Target FlowBuilder::target(Expr* lhs) {
  Var* var = localVariable(lhs);
  if (var && cast<Ident>(unparen(lhs))->declares) declare(var);
  if (isBlank(lhs)) return {};
  return {storage(lhs), var ? var->type() : lhs->type};
}

// Evaluates the operands of a left side. A store through any pointer counts as one into the heap.
Sink FlowBuilder::storage(Expr* lhs) {
  lhs = unparen(lhs);
  if (Var* var = localVariable(lhs)) return {facts_[var].location};
  if (auto* field = dyn_cast<SelectorExpr>(lhs); field && field->selection && !field->selection->indirect)
    return storage(field->x);
  auto* element = dyn_cast<IndexExpr>(lhs);
  if (element && coreAs<check::ArrayType>(element->x->type)) {
    discard(element->indices[0]);
    return storage(element->x);
  }
  if (element && element->mode == check::Mode::MapIndex) {
    auto* map = coreAs<check::MapType>(element->x->type);
    discard(element->x);
    assign({graph_.heap(), map ? map->key : nullptr}, element->indices[0]);
  } else {
    discard(lhs);
  }
  return graph_.heap();
}

void FlowBuilder::assignAll(llvm::ArrayRef<Target> targets, List<Expr> values) {
  if (values.empty()) return;
  if (targets.size() == values.size()) {
    for (auto [target, value] : llvm::zip(targets, values)) assign(target, value);
    return;
  }
  llvm::SmallVector<Sink> sinks;
  for (auto [target, type] : llvm::zip(targets, cast<check::TupleType>(values[0]->type)->elems))
    sinks.push_back(converted(target, type));
  if (auto* results = dyn_cast<CallExpr>(unparen(values[0])))
    call(sinks, results);
  else
    expr(sinks[0], values[0]);
}

Sink FlowBuilder::converted(Target target, const check::Type* from) {
  if (!mayHoldPointers(from)) return {};
  bool mayBeBoxed = target.type && check::isInterface(target.type) && boxingOf(from) != Boxing::Direct;
  return mayBeBoxed ? graph_.heap() : target.sink;
}

}  // namespace gort::escape
