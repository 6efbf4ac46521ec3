#include "parse/branches.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Support/SaveAndRestore.h>

#include "diag/diagnostics.h"
#include "source/file_set.h"

namespace gort::ast {
namespace {

GORT_DIAGNOSTIC(LabelRedefined, Error, "label {0} already defined", Name);
GORT_DIAGNOSTIC(PreviousLabel, Note, "previous definition of {0}", Name);
GORT_DIAGNOSTIC(LabelUnused, Error, "label {0} defined and not used", Name);
GORT_DIAGNOSTIC(LabelUndefined, Error, "label {0} not defined", Name);
GORT_DIAGNOSTIC(BranchLabelUndefined, Error, "{0} label not defined: {1}", Token, Name);
GORT_DIAGNOSTIC(BranchLabelInvalid, Error, "invalid {0} label {1}", Token, Name);
GORT_DIAGNOSTIC(StrayBreak, Error, "break is not in a loop, switch, or select");
GORT_DIAGNOSTIC(StrayContinue, Error, "continue is not in a loop");
GORT_DIAGNOSTIC(StrayFallthrough, Error, "fallthrough statement out of place");
GORT_DIAGNOSTIC(FinalFallthrough, Error, "cannot fallthrough final case in switch");
GORT_DIAGNOSTIC(TypeSwitchFallthrough, Error, "cannot fallthrough in type switch");
GORT_DIAGNOSTIC(JumpIntoBlock, Error, "goto {0} jumps into block", Name);
GORT_DIAGNOSTIC(BlockStart, Note, "the block starts here");
GORT_DIAGNOSTIC(JumpOverVariable, Error, "goto {0} jumps over variable declaration at line {1}", Name, uint32_t);

bool declaresVariable(const Stmt* stmt) {
  if (auto* decl = dyn_cast<DeclStmt>(stmt)) return decl->decl->keyword == Token::Var && !decl->decl->specs.empty();
  auto* assign = dyn_cast<AssignStmt>(stmt);
  return assign && assign->op == Token::Define;
}

// Null for a statement that break cannot leave.
bool* hasBreakFlag(Stmt* stmt) {
  switch (stmt->kind) {
    case Kind::ForStmt: return &cast<ForStmt>(stmt)->hasBreak;
    case Kind::RangeStmt: return &cast<RangeStmt>(stmt)->hasBreak;
    case Kind::SwitchStmt: return &cast<SwitchStmt>(stmt)->hasBreak;
    case Kind::TypeSwitchStmt: return &cast<TypeSwitchStmt>(stmt)->hasBreak;
    case Kind::SelectStmt: return &cast<SelectStmt>(stmt)->hasBreak;
    default: return nullptr;
  }
}

// Blocks nest as their ranges of positions do, so a goto is judged by comparing positions.
class BranchResolver {
 public:
  explicit BranchResolver(Diagnostics& diags) : diags_(diags) {}

  void run(BlockStmt* body) {
    visit(body);
    for (BranchStmt* jump : gotos_) resolveGoto(jump);
    for (auto& [name, label] : labels_)
      if (!label.used) diags_.report(label.stmt->pos, LabelUnused, name);
  }

 private:
  struct Block {
    Pos start, end;
    Pos lastVariable;
  };

  struct Label {
    LabeledStmt* stmt;
    Block block;  // as it was at the label
    bool enclosing = true;
    bool used = false;
  };

  // What a fallthrough at the end of a list of statements would do.
  enum class Ending { NoCase, NextCase, FinalCase, TypeCase };

  void visitList(List<Stmt> stmts, Block block, Ending ending) {
    for (Stmt* stmt : stmts) visitInBlock(stmt, block, stmt == stmts.back() ? ending : Ending::NoCase);
  }

  void visitInBlock(Stmt* stmt, Block& block, Ending ending) {
    if (auto* labeled = dyn_cast<LabeledStmt>(stmt)) {
      bool defined = define(labeled, block);
      visitInBlock(labeled->stmt, block, ending);
      if (defined) labels_.find(labeled->label->name)->second.enclosing = false;
    } else if (auto* branch = dyn_cast<BranchStmt>(stmt)) {
      if (branch->op == Token::Goto)
        gotos_.push_back(branch);
      else if (branch->op == Token::Fallthrough)
        checkFallthrough(branch, ending);
      else
        resolveBreakOrContinue(branch);
    } else if (declaresVariable(stmt)) {
      block.lastVariable = stmt->pos;
    } else {
      visit(stmt);
    }
  }

  void visit(Stmt* stmt) {
    for (IfStmt* branch; (branch = dyn_cast_or_null<IfStmt>(stmt)); stmt = branch->otherwise) visit(branch->then);
    if (!stmt) return;
    llvm::SaveAndRestore breakable(breakable_, hasBreakFlag(stmt) ? stmt : breakable_);
    llvm::SaveAndRestore loop(loop_, isa<ForStmt, RangeStmt>(stmt) ? stmt : loop_);
    if (auto* block = dyn_cast<BlockStmt>(stmt))
      visitList(block->stmts, {block->pos, block->rbrace, {}}, Ending::NoCase);
    else if (auto* counted = dyn_cast<ForStmt>(stmt))
      visit(counted->body);
    else if (auto* range = dyn_cast<RangeStmt>(stmt))
      visit(range->body);
    else if (auto* values = dyn_cast<SwitchStmt>(stmt))
      visitClauses(values->clauses, values->rbrace, Ending::NextCase, Ending::FinalCase);
    else if (auto* types = dyn_cast<TypeSwitchStmt>(stmt))
      visitClauses(types->clauses, types->rbrace, Ending::TypeCase, Ending::TypeCase);
    else if (auto* select = dyn_cast<SelectStmt>(stmt))
      visitClauses(select->clauses, select->rbrace, Ending::NoCase, Ending::NoCase);
  }

  template <typename Clause>
  void visitClauses(List<Clause> clauses, Pos rbrace, Ending inner, Ending last) {
    for (size_t i = 0; i < clauses.size(); ++i) {
      bool isLast = i + 1 == clauses.size();
      visitList(clauses[i]->body, {clauses[i]->pos, isLast ? rbrace : clauses[i + 1]->pos, {}}, isLast ? last : inner);
    }
  }

  bool define(LabeledStmt* stmt, Block block) {
    Name name = stmt->label->name;
    if (name.isBlank()) return false;
    auto [entry, isNew] = labels_.insert({name, Label{stmt, block}});
    if (!isNew) diags_.report(stmt->pos, LabelRedefined, name).note(entry->second.stmt->pos, PreviousLabel, name);
    return isNew;
  }

  Label* use(const BranchStmt* branch) {
    auto found = labels_.find(branch->label->name);
    if (found == labels_.end()) return nullptr;
    found->second.used = true;
    return &found->second;
  }

  void checkFallthrough(BranchStmt* branch, Ending ending) {
    if (ending == Ending::NextCase) return;
    diags_.report(branch->pos, ending == Ending::FinalCase  ? FinalFallthrough
                               : ending == Ending::TypeCase ? TypeSwitchFallthrough
                                                            : StrayFallthrough);
  }

  void resolveBreakOrContinue(BranchStmt* branch) {
    bool isBreak = branch->op == Token::Break;
    if (!branch->label) {
      branch->target = isBreak ? breakable_ : loop_;
      if (!branch->target) diags_.report(branch->pos, isBreak ? StrayBreak : StrayContinue);
    } else if (Label* label = use(branch); !label) {
      diags_.report(branch->label->pos, BranchLabelUndefined, branch->op, branch->label->name);
    } else if (Stmt* target = label->stmt->stmt;
               label->enclosing && (isBreak ? hasBreakFlag(target) != nullptr : isa<ForStmt, RangeStmt>(target))) {
      branch->target = target;
    } else {
      diags_.report(branch->label->pos, BranchLabelInvalid, branch->op, branch->label->name);
    }
    if (isBreak && branch->target) *hasBreakFlag(branch->target) = true;
  }

  void resolveGoto(BranchStmt* jump) {
    Pos at = jump->label->pos;
    Name name = jump->label->name;
    Label* label = use(jump);
    if (!label) {
      diags_.report(at, LabelUndefined, name);
    } else if (at < label->block.start || at > label->block.end) {
      diags_.report(at, JumpIntoBlock, name).note(label->block.start, BlockStart);
    } else if (at < label->block.lastVariable) {
      diags_.report(at, JumpOverVariable, name, diags_.files().locate(label->block.lastVariable).line);
    } else {
      jump->target = label->stmt;
      label->stmt->isGotoTarget = true;
    }
  }

  Diagnostics& diags_;
  llvm::MapVector<Name, Label> labels_;
  llvm::SmallVector<BranchStmt*> gotos_;
  Stmt* breakable_ = nullptr;
  Stmt* loop_ = nullptr;
};

}  // namespace

void resolveBranches(BlockStmt* body, Diagnostics& diags) { BranchResolver(diags).run(body); }

}  // namespace gort::ast
