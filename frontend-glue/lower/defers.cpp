// Go and defer statements, which both save a call for later, and the frames of <gort/panic.h>.
#include <gort/goroutine.h>
#include <gort/panic.h>
#include <llvm/IR/InlineAsm.h>

#include "check/package.h"
#include "lower/function.h"
#include "parse/walk.h"

namespace gort::lower {
namespace {

// A frame is followed by what a recovery needs: the caller's frame pointer, and each result or its address. A frame on
// the heap is followed by the address of such a record instead.
enum ExitField : unsigned { kFrame, kCallerFrame, kResults };
constexpr int64_t kFrameWords = sizeof(gort_defer_frame) / kWordSize;
constexpr int64_t kPending = offsetof(gort_defer_frame, pending);

// After this many, a function's exits leave its deferred calls to the runtime.
constexpr unsigned kMaxInlinedCalls = 12;

const check::FuncType* thunkSignature() { return check::FuncType::get(unsafePointerType(), {}); }

// Reads the text, since the bodies of other packages are not parsed.
bool mentionsRecover(const check::Func& func) {
  const ast::FuncDecl& decl = *func.decl;
  if (!decl.hasBody()) return true;
  llvm::ArrayRef<ast::Decl*> decls = decl.file->decls;
  const auto* following = llvm::partition_point(decls, [&](ast::Decl* other) { return other->pos <= decl.pos; });
  const SourceFile& source = *decl.file->source;
  size_t end = following == decls.end() ? source.text().size() : source.offset((*following)->pos);
  return source.text().slice(source.offset(decl.lbrace), end).contains("recover");
}

bool mayRecover(ast::CallExpr* call) {
  ast::Expr* callee = ast::unparen(call->fun);
  if (auto* literal = dyn_cast<ast::FuncLit>(callee)) return literal->facts.callsRecover;
  if (check::calledBuiltin(call)) return false;
  const check::Object* target = nullptr;
  if (ast::Ident* name = check::denotingIdent(callee)) target = name->object;
  if (auto* selector = dyn_cast<ast::SelectorExpr>(callee); selector && selector->selection)
    target = selector->selection->method;
  const auto* func = llvm::dyn_cast_or_null<check::Func>(target);
  return !func || mentionsRecover(*func);
}

}  // namespace

// Evaluates the operands of `call` into a record, and makes a function that performs the call given that record. The
// closure of a function literal lies in the record too.
FunctionLowering::Thunk FunctionLowering::thunk(ast::CallExpr* call, bool isDefer, bool onHeap) {
  const check::Builtin* called = check::calledBuiltin(call);
  Invocation invocation{call};
  llvm::SmallVector<ast::Expr*, 2> saved;
  if (called) {
    for (ast::Expr* arg : call->args) hoist(arg);
    llvm::copy_if(call->args, std::back_inserter(saved), [](ast::Expr* arg) { return arg->mode != check::Mode::Nil; });
    for (const Argument& arg : arguments(saved)) invocation.args.push_back(arg.value);
  } else {
    invocation = prepare(call);
  }
  ast::FuncLit* literal = invocation.literal;
  if (invocation.method && !invocation.method->method) checkNotNil(invocation.args[0].typeWord());
  if (!isDefer && !called && !literal && !invocation.func && !invocation.method)
    panicIf(ir.CreateIsNull(invocation.args[0].scalar()), RuntimeCall::panicnilgo);

  llvm::SmallVector<const Type*, 8> fields;
  if (isDefer) fields = {unsafePointerType(), uintptrType()};
  unsigned first = fields.size();
  for (const Value& arg : invocation.args) fields.push_back(arg.type);
  // The code's address is known, so the closure's first word need not exist.
  const Type* captured = literal ? closureRecord({}, literal->facts.captures) : nullptr;
  if (literal) fields.push_back(captured);
  Place record = onHeap    ? allocate(recordOf(fields), true)
                 : isDefer ? local(recordOf(fields))
                           : temporary(recordOf(fields));
  for (auto [position, arg] : llvm::enumerate(invocation.args)) store(field(record, first + position), arg);
  Code closure = literal ? closureCode(literal) : Code{};
  if (literal) storeCaptures(field(record, fields.size() - 1), literal->facts.captures);

  std::string suffix =
      isDefer ? ".deferwrap" + std::to_string(++counts_.defers) : ".gowrap" + std::to_string(++counts_.goes);
  Code code = nestedFunction(suffix, thunkSignature());
  FunctionName name = name_ + suffix;
  // Timelines name a goroutine after its entry.
  if (!isDefer && literal) name.display = "go " + closure.function->getSubprogram()->getName().str();
  if (!isDefer && invocation.func) name.display = "go " + functionName(*invocation.func, invocation.typeArgs).display;
  FunctionLowering inner(*this, code, name, call->pos, true);
  Place incoming{record.type, inner.parameters()[0].scalar()};
  for (auto [position, arg] : llvm::enumerate(invocation.args))
    arg = inner.load(inner.field(incoming, first + position));
  if (called) {
    const Value* next = invocation.args.begin();
    for (ast::Expr* arg : saved) {
      const Value* end = saved.size() == 1 ? invocation.args.end() : next + 1;
      inner.pinned_[arg].assign(std::exchange(next, end), end);
    }
    inner.builtin(called->id, call);
  } else if (literal) {
    llvm::Value* context =
        inner.ir.CreatePtrAdd(inner.field(incoming, fields.size() - 1).address, unit.word(-uint64_t{kWordSize}));
    inner.call({closure.function, closure.signature, context}, invocation.args);
  } else {
    inner.invoke(std::move(invocation));
  }
  inner.returnValues({});
  return {code, record};
}

void FunctionLowering::goStatement(ast::GoStmt* stmt) {
  Thunk start = thunk(cast<ast::CallExpr>(ast::unparen(stmt->call)), false, false);
  at(stmt->pos);
  runtime(RuntimeCall::gort_newproc, {start.code.function, start.record.address, unit.word(sizeOf(start.record.type))});
}

void FunctionLowering::deferStatement(ast::DeferStmt* stmt) {
  bool onHeap = stmt->inLoop || stmt->inRangeBody;
  Thunk deferred = thunk(cast<ast::CallExpr>(ast::unparen(stmt->call)), true, onHeap);
  at(stmt->pos);
  llvm::Value* record = deferred.record.address;
  storeWord(record, offsetof(gort_defer, next), loadWord(defers_.frame, kPending, unit.ptr));
  storeWord(record, offsetof(gort_defer, call), deferred.code.function);
  auto storage = defers_.frameOnHeap ? Place::Storage::Shared : Place::Storage::Stack;
  store({unsafePointerType(), offset(defers_.frame, kPending), storage}, {unsafePointerType(), {record}});
  if (!onHeap) defers_.onStack.push_back(deferred);
}

// One instruction, so that a move to another thread cannot split it. It counts as an effect, so that no exit reuses the
// register of an earlier read, which a recovery would find overwritten.
llvm::Value* FunctionLowering::currentGoroutine() {
  llvm::CallInst* read = ir.CreateCall(
      llvm::InlineAsm::get(llvm::FunctionType::get(unit.ptr, false), "movq %fs:gort_current@tpoff, $0", "=r", true));
  read->setOnlyAccessesInaccessibleMemory();
  return read;
}

// Also gives the results their places, where a recovery can find them.
void FunctionLowering::enterDeferFrame(ast::BlockStmt& body, const ast::FuncFacts& facts) {
  bool recovers = false;
  ast::inspect(&body, [&](ast::Node* node) {
    if (auto* deferral = dyn_cast<ast::DeferStmt>(node)) {
      defers_.anyOnHeap |= deferral->inLoop || deferral->inRangeBody;
      recovers |= mayRecover(cast<ast::CallExpr>(ast::unparen(deferral->call)));
    }
    return !isa<ast::Expr>(node);
  });

  if (defers_.anyOnHeap || facts.defersInRangeBody) function->addFnAttr("gort-defers-on-heap");

  // Words that are never written are left out, since the collector would take what they hold for pointers.
  constexpr int64_t kWordsWithoutResuming = offsetof(gort_defer_frame, resume_fp) / kWordSize;
  llvm::SmallVector<const Type*, 8> fields{
      check::ArrayType::get(uintptrType(), recovers ? kFrameWords : kWordsWithoutResuming)};
  if (recovers) fields.push_back(unsafePointerType());
  for (auto [var, type] : llvm::zip_equal(results_, resultTypes_))
    if (recovers) fields.push_back(var->name && var->escapes ? unsafePointerType() : type);
  Place exit = local(recordOf(fields));
  for (auto [position, var] : llvm::enumerate(results_)) {
    const Type* type = resultTypes_[position];
    if (var->name && var->escapes) {
      llvm::Value* cell = newVariable(*var).address;
      if (recovers) store(field(exit, kResults + position), {unsafePointerType(), {cell}});
    } else {
      Place place = recovers ? field(exit, kResults + position) : local(type);
      store(place, zero(type));
      if (recovers && var->name) place.storage = Place::Storage::Result;
      variables_[var] = {place};
    }
  }
  if (recovers && framePointer()) store(field(exit, kCallerFrame), {unsafePointerType(), {framePointer()}});

  llvm::Value* frame = exit.address;
  defers_.frameOnHeap = facts.defersInRangeBody;
  if (defers_.frameOnHeap) {
    frame = allocate(check::ArrayType::get(unsafePointerType(), kFrameWords + 1), true).address;
    storeWord(frame, sizeof(gort_defer_frame), exit.address);
  }
  defers_.frame = frame;
  llvm::Value* newest = offset(currentGoroutine(), offsetof(gort_goroutine, defers));
  storeWord(frame, offsetof(gort_defer_frame, parent), loadWord(newest, 0, unit.ptr));
  storeWord(frame, kPending, unit.null());
  if (recovers) {
    resumePoint(exit.type);
  } else {
    storeWord(frame, offsetof(gort_defer_frame, resume_pc), unit.null());
  }
  storeWord(newest, 0, frame);
}

// LLVM believes that a recovery leaves from here. In truth it comes much later, when any register and spill slot may
// have changed, so the code that it reaches takes everything from the frame, whose address the runtime passes.
void FunctionLowering::resumePoint(const Type* exitRecord) {
  static const std::string code =
      "leaq ${2:l}(%rip), %rcx\n"
      "movq %rcx, " +
      std::to_string(offsetof(gort_defer_frame, resume_pc)) +
      "(%rax)\n"
      "movq %rbp, " +
      std::to_string(offsetof(gort_defer_frame, resume_fp)) +
      "(%rax)\n"
      "movq %rbp, %rcx\n"
      "subq %rsp, %rcx\n"
      "movq %rcx, " +
      std::to_string(offsetof(gort_defer_frame, resume_depth)) + "(%rax)";
  std::string constraints = "={ax},0,!i,~{memory},~{flags},~{rbx},~{rcx},~{rdx},~{rsi},~{rdi}";
  for (int i = 8; i < 16; ++i) constraints += ",~{r" + std::to_string(i) + "}";
  for (int i = 0; i < 16; ++i) constraints += ",~{xmm" + std::to_string(i) + "}";

  llvm::BasicBlock* proceed = block("proceed");
  llvm::BasicBlock* recovered = label("recovered");
  auto* type = llvm::FunctionType::get(unit.ptr, unit.ptr, false);
  llvm::Value* frame =
      ir.CreateCallBr(llvm::InlineAsm::get(type, code, constraints, true), proceed, recovered, defers_.frame);

  enter(recovered);
  runtime(RuntimeCall::gort_defer_run, frame);
  unlinkDeferFrame(frame);
  Place exit{exitRecord, defers_.frameOnHeap ? loadWord(frame, sizeof(gort_defer_frame), unit.ptr) : frame,
             Place::Storage::Stack};
  Values results;
  for (auto [position, var] : llvm::enumerate(results_)) {
    Place place = field(exit, kResults + position);
    if (var->name && var->escapes) place = {resultTypes_[position], load(place).scalar()};
    results.push_back(load(place));
  }
  returnValues(results, load(field(exit, kCallerFrame)).scalar());
  enter(proceed);
}

void FunctionLowering::unlinkDeferFrame(llvm::Value* frame) {
  storeWord(currentGoroutine(), offsetof(gort_goroutine, defers),
            loadWord(frame, offsetof(gort_defer_frame, parent), unit.ptr));
}

// Without loops, only the defer statements that precede this exit can have run.
void FunctionLowering::runDefers() {
  defers_.inlinedCalls += defers_.onStack.size();
  if (defers_.anyOnHeap || (defers_.inlinedCalls > kMaxInlinedCalls && !defers_.onStack.empty())) {
    runtime(RuntimeCall::gort_defer_run, defers_.frame);
  } else {
    for (const Thunk& deferred : llvm::reverse(defers_.onStack)) {
      llvm::Value* record = deferred.record.address;
      when(ir.CreateICmpEQ(loadWord(defers_.frame, kPending, unit.ptr), record), [&] {
        storeWord(defers_.frame, kPending, loadWord(record, offsetof(gort_defer, next), unit.ptr));
        call({deferred.code.function, deferred.code.signature}, Value{unsafePointerType(), {record}});
      });
    }
  }
  unlinkDeferFrame(defers_.frame);
}

}  // namespace gort::lower
