#include "compiler.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/SaveAndRestore.h>

#include "runtime_calls.h"

namespace chirp {
namespace {

using llvm::BasicBlock;
using llvm::StringRef;

enum Type { Nothing, Int, List, IntChannel, ListChannel };
constexpr const char* kTypeNames[] = {"nothing", "int", "list", "chan int", "chan list"};
constexpr int kDeepestNesting = 500;

struct Typed {
  Value* value;
  Type type;
};

struct Signature {
  llvm::Function* function = nullptr;
  llvm::SmallVector<Type> parameters;
  Type result = Nothing;
};

int precedenceOf(StringRef symbol) {
  return llvm::StringSwitch<int>(symbol)
      .Cases({"==", "!=", "<", "<=", ">", ">="}, 1)
      .Cases({"+", "-"}, 2)
      .Cases({"*", "/", "%"}, 3)
      .Default(0);
}

class Compiler {
 public:
  Compiler(Lexer& lexer, llvm::Module& module) : in_(lexer), module_(module), ir_(module) {}

  void program() {
    while (in_.peek().kind != Token::End) function();
    Signature main = functions_.lookup("main");
    if (main.function == nullptr || !main.parameters.empty()) in_.fail(in_.peek(), "the program needs 'fn main()'");
    ir_.defineMain(main.function);
  }

 private:
  // Declarations.

  Type type() {
    bool channel = in_.accept("chan");
    if (in_.accept("int")) return channel ? IntChannel : Int;
    if (in_.accept("list")) return channel ? ListChannel : List;
    in_.fail(in_.peek(), "expected 'int' or 'list'");
  }

  llvm::Type* lower(Type type) {
    if (type == Nothing) return ir_.getVoidTy();
    return type == Int ? static_cast<llvm::Type*>(ir_.getInt64Ty()) : ir_.getPtrTy();
  }

  void commaList(llvm::function_ref<void()> item) {
    in_.expect("(");
    if (in_.accept(")")) return;
    do item();
    while (in_.accept(","));
    in_.expect(")");
  }

  void function() {
    in_.expect("fn");
    Token name = in_.expectName();
    auto [entry, isNew] = functions_.try_emplace(name.spelling);
    if (!isNew) in_.fail(name, "there is a function of this name already");
    Signature& signature = entry->second;
    llvm::SmallVector<Token> names;
    llvm::SmallVector<llvm::Type*> lowered;
    commaList([&] {
      names.push_back(in_.expectName());
      in_.expect(":");
      lowered.push_back(lower(signature.parameters.emplace_back(type())));
    });
    result_ = signature.result = in_.accept(":") ? type() : Nothing;
    signature.function = llvm::Function::Create(llvm::FunctionType::get(lower(result_), lowered, false),
                                                llvm::Function::InternalLinkage, "chirp." + name.spelling, module_);
    ir_.SetInsertPoint(BasicBlock::Create(module_.getContext(), "", signature.function));
    for (auto [index, type] : llvm::enumerate(signature.parameters))
      declare(names[index], {signature.function->getArg(index), type});
    ir_.safepoint();
    block(0);
    if (result_ == Nothing) {
      ir_.CreateRetVoid();
    } else {
      ir_.failIf(ir_.getTrue(), (name.spelling + " ended without a return").str());
      ir_.CreateUnreachable();
    }
  }

  void declare(const Token& name, Typed initial) {
    if (initial.type == Nothing) in_.fail(name, "a variable needs a value");
    Value* slot = ir_.stackSlot(lower(initial.type));
    ir_.CreateStore(initial.value, slot);
    variables_[name.spelling].push_back({slot, initial.type});
    declared_.push_back(name.spelling);
  }

  Typed variable(const Token& name) {
    if (variables_[name.spelling].empty()) in_.fail(name, "there is no variable '" + name.spelling + "'");
    return variables_[name.spelling].back();
  }

  // Statements.

  [[nodiscard]] llvm::SaveAndRestore<int> nest() {
    if (depth_ == kDeepestNesting) in_.fail(in_.peek(), "nested more than " + llvm::Twine(kDeepestNesting) + " deep");
    return {depth_, depth_ + 1};
  }

  // At its end, only the first `outerVariables` declarations remain.
  void block(size_t outerVariables) {
    auto nested = nest();
    in_.expect("{");
    while (!in_.accept("}")) statement();
    while (declared_.size() > outerVariables) variables_[declared_.pop_back_val()].pop_back();
  }

  void blockBetween(BasicBlock* start, BasicBlock* next) {
    ir_.SetInsertPoint(start);
    block(declared_.size());
    ir_.CreateBr(next);
  }

  void statement() {
    if (in_.accept("if")) return ifStatement();
    if (in_.accept("while")) return whileStatement();
    if (in_.accept("select")) return selectStatement();
    if (in_.accept("let")) {
      Token name = in_.expectName();
      in_.expect("=");
      declare(name, expression());
    } else if (in_.accept("return")) {
      result_ == Nothing ? ir_.CreateRetVoid() : ir_.CreateRet(expression(result_));
      ir_.SetInsertPoint(ir_.newBlock());
    } else if (in_.accept("spawn")) {
      const Signature& callee = signatureOf(in_.expectName());
      ir_.spawn(callee.function, arguments(callee.parameters));
    } else if (in_.accept("print")) {
      printStatement();
    } else {
      simpleStatement();
    }
    in_.expect(";");
  }

  void simpleStatement() {
    Token first = in_.peek();
    if (Lexer ahead = in_; ahead.take().kind == Token::Word && ahead.accept("=")) {
      Typed target = variable(in_.take());
      in_.take();
      ir_.CreateStore(expression(target.type), target.value);
      return;
    }
    Typed left = expression();
    if (in_.accept("<-")) ir_.send(left.value, expression(elementOf(left, first)));
  }

  void ifStatement() {
    BasicBlock *then = ir_.newBlock(), *otherwise = ir_.newBlock(), *done = ir_.newBlock();
    ir_.CreateCondBr(ir_.CreateIsNotNull(expression(Int)), then, otherwise);
    blockBetween(then, done);
    ir_.SetInsertPoint(otherwise);
    if (in_.accept("else")) block(declared_.size());
    ir_.CreateBr(done);
    ir_.SetInsertPoint(done);
  }

  void whileStatement() {
    BasicBlock *test = ir_.newBlock(), *body = ir_.newBlock(), *done = ir_.newBlock();
    ir_.CreateBr(test);
    ir_.SetInsertPoint(test);
    ir_.safepoint();
    ir_.CreateCondBr(ir_.CreateIsNotNull(expression(Int)), body, done);
    blockBetween(body, test);
    ir_.SetInsertPoint(done);
  }

  // The channels are evaluated in line, each body goes to a block of its own, and the select comes last.
  void selectStatement() {
    Value* received = ir_.stackSlot(ir_.getInt64Ty());
    BasicBlock* done = ir_.newBlock();
    llvm::SmallVector<Value*> channels;
    llvm::SmallVector<BasicBlock*> bodies;
    for (in_.expect("{"); !in_.accept("}");) {
      in_.expect("case");
      Token name = in_.peek();
      if (name.kind == Token::Word) in_.take(), in_.expect("=");
      in_.expect("<-");
      Token first = in_.peek();
      Typed channel = operand();
      Type element = elementOf(channel, first);
      channels.push_back(channel.value);

      llvm::IRBuilderBase::InsertPointGuard backToChannels(ir_);
      ir_.SetInsertPoint(bodies.emplace_back(ir_.newBlock()));
      size_t outerVariables = declared_.size();
      if (name.kind == Token::Word) declare(name, {ir_.CreateLoad(lower(element), received), element});
      block(outerVariables);
      ir_.CreateBr(done);
    }
    llvm::SwitchInst* choice = ir_.CreateSwitch(ir_.select(channels, received), done);
    for (auto [index, body] : llvm::enumerate(bodies)) choice->addCase(ir_.getInt64(index), body);
    ir_.SetInsertPoint(done);
  }

  void printStatement() {
    std::string format;
    llvm::SmallVector<Value*> values;
    commaList([&] {
      bool text = in_.peek().kind == Token::Text;
      format += (llvm::Twine(values.empty() ? "" : " ") + (text ? "%s" : "%ld")).str();
      values.push_back(text ? ir_.CreateGlobalString(in_.take().spelling.drop_front().drop_back()) : expression(Int));
    });
    values.push_back(ir_.CreateGlobalString("\n"));
    ir_.print(format + "%s", values);
  }

  // Expressions.

  Value* require(Typed found, Type wanted, const Token& at) {
    if (found.type != wanted)
      in_.fail(at, llvm::Twine("expected ") + kTypeNames[wanted] + ", found " + kTypeNames[found.type]);
    return found.value;
  }

  Type elementOf(Typed channel, const Token& at) {
    if (channel.type < IntChannel) in_.fail(at, llvm::Twine("expected a channel, found ") + kTypeNames[channel.type]);
    return channel.type == IntChannel ? Int : List;
  }

  Value* expression(Type wanted) {
    Token first = in_.peek();
    return require(expression(), wanted, first);
  }

  Typed expression() { return operatorsAbove(0); }

  Typed operatorsAbove(int precedence) {
    Typed left = operand();
    while (precedenceOf(in_.peek().spelling) > precedence) {
      Token symbol = in_.take();
      Value* right = require(operatorsAbove(precedenceOf(symbol.spelling)), Int, symbol);
      left = {apply(symbol.spelling, require(left, Int, symbol), right), Int};
    }
    return left;
  }

  Value* apply(StringRef symbol, Value* left, Value* right) {
    if (symbol == "+") return ir_.CreateAdd(left, right);
    if (symbol == "-") return ir_.CreateSub(left, right);
    if (symbol == "*") return ir_.CreateMul(left, right);
    if (symbol == "/" || symbol == "%") {
      ir_.failIf(ir_.CreateIsNull(right), "division by zero");
      // The least integer over -1 overflows in LLVM, so that divisor becomes a negation.
      Value* negates = ir_.CreateICmpEQ(right, ir_.getInt64(-1));
      right = ir_.CreateSelect(negates, ir_.getInt64(1), right);
      if (symbol == "%") return ir_.CreateSRem(left, right);
      return ir_.CreateSelect(negates, ir_.CreateNeg(left), ir_.CreateSDiv(left, right));
    }
    auto predicate = llvm::StringSwitch<llvm::CmpInst::Predicate>(symbol)
                         .Case("==", llvm::CmpInst::ICMP_EQ)
                         .Case("!=", llvm::CmpInst::ICMP_NE)
                         .Case("<", llvm::CmpInst::ICMP_SLT)
                         .Case("<=", llvm::CmpInst::ICMP_SLE)
                         .Case(">", llvm::CmpInst::ICMP_SGT)
                         .Default(llvm::CmpInst::ICMP_SGE);
    return ir_.CreateZExt(ir_.CreateICmp(predicate, left, right), ir_.getInt64Ty());
  }

  Typed operand() {
    auto nested = nest();
    Token first = in_.peek();
    if (first.kind == Token::Number) {
      int64_t number = 0;
      if (in_.take().spelling.getAsInteger(10, number)) in_.fail(first, "this is not a 64-bit integer");
      return {ir_.getInt64(number), Int};
    }
    if (first.spelling == "chan") {
      Typed channel{nullptr, type()};
      return {ir_.makeChannel(lower(elementOf(channel, first)), arguments({Int})[0]), channel.type};
    }
    if (in_.accept("nil")) return {llvm::Constant::getNullValue(lower(List)), List};
    if (in_.accept("-")) return {ir_.CreateNeg(require(operand(), Int, first)), Int};
    if (in_.accept("<-")) {
      Typed channel = operand();
      Type element = elementOf(channel, first);
      return {ir_.receive(channel.value, lower(element)), element};
    }
    if (in_.accept("(")) {
      Typed inner = expression();
      in_.expect(")");
      return inner;
    }
    if (in_.take().kind != Token::Word) in_.fail(first, "expected an expression");
    if (in_.peek().spelling == "(") return callOf(first);
    Typed slot = variable(first);
    return {ir_.CreateLoad(lower(slot.type), slot.value), slot.type};
  }

  const Signature& signatureOf(const Token& name) {
    auto entry = functions_.find(name.spelling);
    if (entry == functions_.end()) in_.fail(name, "no function '" + name.spelling + "' is defined before this");
    return entry->second;
  }

  llvm::SmallVector<Value*> arguments(llvm::ArrayRef<Type> parameters) {
    llvm::SmallVector<Value*> values;
    in_.expect("(");
    for (Type parameter : parameters) {
      if (!values.empty()) in_.expect(",");
      values.push_back(expression(parameter));
    }
    in_.expect(")");
    return values;
  }

  Typed callOf(const Token& name) {
    StringRef builtIn = functions_.contains(name.spelling) ? "" : name.spelling;
    if (builtIn == "head") return {ir_.head(arguments({List})[0]), Int};
    if (builtIn == "tail") return {ir_.tail(arguments({List})[0]), List};
    if (builtIn == "empty") return {ir_.CreateZExt(ir_.CreateIsNull(arguments({List})[0]), lower(Int)), Int};
    if (builtIn == "after") return {ir_.after(arguments({Int})[0]), IntChannel};
    if (builtIn == "sleep") return ir_.sleep(arguments({Int})[0]), Typed{nullptr, Nothing};
    if (builtIn == "cons") {
      llvm::SmallVector<Value*> cell = arguments({Int, List});
      return {ir_.cons(cell[0], cell[1]), List};
    }
    const Signature& callee = signatureOf(name);
    return {ir_.CreateCall(callee.function, arguments(callee.parameters)), callee.result};
  }

  Lexer& in_;
  llvm::Module& module_;
  RuntimeCalls ir_;
  llvm::StringMap<Signature> functions_;
  llvm::StringMap<llvm::SmallVector<Typed, 1>> variables_;  // The slots of each name, the innermost last.
  llvm::SmallVector<StringRef> declared_;
  Type result_ = Nothing;
  int depth_ = 0;
};

}  // namespace

void compile(Lexer& lexer, llvm::Module& module) { Compiler(lexer, module).program(); }

}  // namespace chirp
