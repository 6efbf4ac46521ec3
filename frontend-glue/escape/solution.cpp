// Reads a solved graph: into the tree's flags, into a summary, and into words.
#include "escape/flow.h"
#include "escape/type_facts.h"

namespace gort::escape {

using namespace ast;

namespace {

std::string describeParam(const check::Var& param, const Leaks& leaks) {
  std::string name = param.name.str();
  std::string text;
  if (std::optional<int> derefs = leaks.heap()) text = (*derefs ? "leaking param content: " : "leaking param: ") + name;
  auto add = [&](const std::string& place, std::optional<int> derefs) {
    if (derefs)
      text +=
          (text.empty() ? "leaking param: " + name : ", and") + " to " + place + " level=" + std::to_string(*derefs);
  };
  add("callbacks", leaks.callbacks());
  for (size_t index = 0; index < Leaks::kResults; ++index) add("result " + std::to_string(index), leaks.result(index));
  return text.empty() ? name + " does not escape" : text;
}

}  // namespace

void FlowBuilder::applySolution() {
  for (const LocalVariable& local : facts_.locals)
    if (local.location) local.var->escapes = local.location->escapes;

  for (auto [node, kind, location] : sites_) {
    bool escapes = location->escapes;
    switch (kind) {
      case SiteKind::Value:
        cast<Expr>(node)->escapes = escapes;
        if (auto* address = dyn_cast<UnaryExpr>(node)) unparen(address->x)->escapes = escapes;
        break;
      case SiteKind::Box: cast<Expr>(node)->boxEscapes = unparen(cast<Expr>(node))->boxEscapes = escapes; break;
      case SiteKind::Variadic: cast<CallExpr>(node)->variadicEscapes = escapes; break;
      case SiteKind::RangeBody: cast<RangeStmt>(node)->bodyEscapes = escapes; break;
    }
  }
}

Summary FlowBuilder::summarize() const {
  llvm::SmallVector<Leaks> params;
  for (const Location* param : topFrame_->params) params.push_back(param->leaks);

  // A deferred call could replace the result.
  llvm::SmallVector<Leaks> returned;
  if (!returnedFuncs_.empty() && !func_->decl->facts.hasDefer) {
    returned.resize(coreAs<check::FuncType>(func_->funcType()->results[0])->params.size());
    for (const Callee& callee : returnedFuncs_)
      for (auto [index, leaks] : llvm::enumerate(returned)) leaks.merge(callee.leaksOf(index));
  }
  return {llvm::ArrayRef(params).copy(resultArena()), llvm::ArrayRef(returned).copy(resultArena())};
}

void FlowBuilder::explain(std::vector<Decision>& decisions) const {
  for (const LocalVariable& local : facts_.locals) {
    const check::Var& var = *local.var;
    if (!local.location || var.name.empty() || var.name.isBlank()) continue;
    bool isParam = var.role == check::Var::Role::Param || var.role == check::Var::Role::Receiver;
    if (var.escapes)
      decisions.push_back({var.pos, "moved to heap: " + var.name.str()});
    else if (isParam && mayHoldPointers(var.type()))
      decisions.push_back({var.pos, describeParam(var, local.location->leaks)});
    if (local.captured)
      decisions.push_back(
          {var.pos, var.name.str() + " is captured by " + (var.capturedByReference ? "reference" : "value")});
  }

  for (auto [node, kind, location] : sites_) {
    auto* call = dyn_cast<CallExpr>(node);
    // Its box is listed too.
    if (kind == SiteKind::Value && call && check::isInterface(call->type)) continue;
    std::string what = kind == SiteKind::RangeBody  ? "loop body"
                       : kind == SiteKind::Variadic ? "... argument"
                       : isa<FuncLit>(node)         ? "func literal"
                                                    : exprText(cast<Expr>(node));
    decisions.push_back({node->pos, what + (location->escapes ? " escapes to heap" : " does not escape")});
  }
}

}  // namespace gort::escape
