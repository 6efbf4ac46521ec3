// Expression switches and type switches.
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallPtrSet.h>

#include "lower/function.h"

namespace gort::lower {
namespace {

// With fewer concrete types in a row, comparing each is faster than looking at the hash first.
constexpr size_t kMinHashedTypes = 6;

}  // namespace

void FunctionLowering::switchStatement(ast::SwitchStmt* stmt) {
  auto inner = openScope();
  statement(stmt->init);
  bool allConstant = llvm::all_of(stmt->clauses, [](ast::CaseClause* clause) {
    return llvm::all_of(clause->cases, [](ast::Expr* option) { return option->value; });
  });
  std::optional<Value> tag;
  if (stmt->tag) {
    hoist(stmt->tag);
    tag = allConstant ? borrowString(stmt->tag) : stabilize(value(stmt->tag));
  }
  llvm::BasicBlock* done = targets_[stmt].exit = block("endswitch");
  llvm::BasicBlock* otherwise = done;
  Blocks bodies;
  for (ast::CaseClause* clause : stmt->clauses) {
    bodies.push_back(block("case"));
    if (clause->cases.empty()) otherwise = bodies.back();
  }

  if (tag && allConstant && !stmt->tag->value && isReachable() &&
      (check::isInteger(tag->type) || check::isString(tag->type))) {
    dispatchConstants(*tag, stmt->clauses, bodies, otherwise);
  } else {
    for (auto [clause, body] : llvm::zip_equal(stmt->clauses, bodies)) {
      for (ast::Expr* option : clause->cases) {
        if (!isReachable()) break;
        llvm::BasicBlock* next = block("test");
        at(option->pos);
        if (tag) {
          hoist(option);
          branch(equalOperands(*tag, value(option)), body, next);
        } else if (check::isInterface(typeOf(option))) {
          hoist(option);
          branch(equalOperands(boolean(ir.getTrue()), value(option)), body, next);
        } else {
          branchOn(option, body, next);
        }
        enter(next);
      }
    }
    jump(otherwise);
  }

  llvm::BasicBlock* outer = fallthrough_;
  for (auto [position, clause] : llvm::enumerate(stmt->clauses)) {
    enter(bodies[position]);
    fallthrough_ = position + 1 < bodies.size() ? bodies[position + 1] : done;
    statements(clause->body);
    jump(done);
  }
  fallthrough_ = outer;
  enter(done);
}

// Integers are told apart by value, and strings by length first.
void FunctionLowering::dispatchConstants(const Value& tag, ast::List<ast::CaseClause> clauses, const Blocks& bodies,
                                         llvm::BasicBlock* otherwise) {
  bool isString = check::isString(tag.type);
  llvm::MapVector<llvm::Value*, llvm::SmallVector<std::pair<Value, llvm::BasicBlock*>, 1>> groups;
  for (auto [clause, body] : llvm::zip_equal(clauses, bodies)) {
    for (ast::Expr* option : clause->cases) {
      Value known = constant(*option->value, tag.type);
      groups[known.parts.back()].emplace_back(known, body);
    }
  }
  llvm::SwitchInst* table = ir.CreateSwitch(tag.parts.back(), otherwise, groups.size());
  for (auto& [key, options] : groups)
    table->addCase(cast<llvm::ConstantInt>(key), isString ? block("length") : options[0].second);
  stop();
  if (!isString) return;
  for (auto [entry, group] : llvm::zip_equal(table->cases(), groups)) {
    enter(entry.getCaseSuccessor());
    for (auto& [text, body] : group.second) {
      llvm::BasicBlock* next = block("test");
      branch(equalBytes(tag.data(), text.data(), text.length()), body, next);
      enter(next);
    }
    jump(otherwise);
  }
}

void FunctionLowering::typeSwitch(ast::TypeSwitchStmt* stmt) {
  auto inner = openScope();
  statement(stmt->init);
  hoist(stmt->x);
  Value x = value(stmt->x);
  llvm::Value* dynamic = dynamicType(x);
  llvm::BasicBlock* done = targets_[stmt].exit = block("endswitch");
  llvm::BasicBlock* otherwise = done;

  struct Option {
    const Type* type;  // null for nil
    size_t clause;
  };
  std::vector<Option> options;
  Blocks bodies;
  for (auto [position, clause] : llvm::enumerate(stmt->clauses)) {
    bodies.push_back(block("case"));
    if (clause->cases.empty()) otherwise = bodies.back();
    for (ast::Expr* option : clause->cases)
      options.push_back({option->mode == check::Mode::Type ? typeOf(option) : nullptr, position});
  }

  std::vector<std::function<Value()>> bound(bodies.size(), [&] { return x; });
  auto test = [&](const Option& option) {
    llvm::Value* matches = nullptr;
    if (option.type) {
      TypeTest result = testType(x, dynamic, option.type);
      matches = result.ok;
      if (stmt->clauses[option.clause]->cases.size() == 1) bound[option.clause] = result.value;
    } else {
      matches = ir.CreateIsNull(dynamic);
    }
    llvm::BasicBlock* next = block("test");
    branch(matches, bodies[option.clause], next);
    enter(next);
  };
  for (llvm::ArrayRef<Option> rest = options; !rest.empty();) {
    auto run = rest.take_while([](const Option& option) { return option.type && !check::isInterface(option.type); });
    if (run.size() < kMinHashedTypes || !isReachable()) {
      run = rest.take_front(std::max<size_t>(run.size(), 1));
      llvm::for_each(run, test);
    } else {
      llvm::BasicBlock* missed = block("missed");
      when(ir.CreateIsNotNull(dynamic), [&] {
        llvm::MapVector<uint32_t, llvm::SmallVector<Option, 1>> groups;
        for (const Option& option : run) groups[Unit::typeHash(option.type)].push_back(option);
        llvm::SwitchInst* table = ir.CreateSwitch(loadWord(dynamic, kTypeHash, unit.i32), missed, groups.size());
        for (auto& group : groups) table->addCase(ir.getInt32(group.first), block("hash"));
        for (auto [entry, group] : llvm::zip_equal(table->cases(), groups)) {
          enter(entry.getCaseSuccessor());
          llvm::for_each(group.second, test);
          jump(missed);
        }
        stop();
      });
      enter(missed);
    }
    rest = rest.drop_front(run.size());
  }
  jump(otherwise);

  for (auto [position, clause] : llvm::enumerate(stmt->clauses)) {
    enter(bodies[position]);
    auto clauseScope = openScope();
    at(clause->pos);
    if (clause->implicit) declare(*clause->implicit, bound[position]());
    statements(clause->body);
    jump(done);
  }
  enter(done);
}

}  // namespace gort::lower
