#include "parse/walk.h"

#include <llvm/ADT/SmallVector.h>

namespace gort::ast {
namespace {

struct ChildVisitor {
  llvm::function_ref<void(Node*)> visit;

  void one(Node* child) const {
    if (child) visit(child);
  }
  template <typename T>
  void one(List<T> children) const {
    for (T* child : children) visit(child);
  }
  void each(auto... children) const { (one(children), ...); }

  void of(BadExpr&) const {}
  void of(Ident&) const {}
  void of(BasicLit&) const {}
  void of(CompositeLit& n) const { each(n.typeExpr, n.elements); }
  void of(KeyValueExpr& n) const { each(n.key, n.element); }
  void of(FuncLit& n) const { each(n.funcType, n.body); }
  void of(ParenExpr& n) const { each(n.x); }
  void of(SelectorExpr& n) const { each(n.x, n.sel); }
  void of(IndexExpr& n) const { each(n.x, n.indices); }
  void of(SliceExpr& n) const { each(n.x, n.low, n.high, n.max); }
  void of(TypeAssertExpr& n) const { each(n.x, n.typeExpr); }
  void of(CallExpr& n) const { each(n.fun, n.args); }
  void of(StarExpr& n) const { each(n.x); }
  void of(UnaryExpr& n) const { each(n.x); }
  void of(BinaryExpr& n) const { each(n.x, n.y); }
  void of(Ellipsis& n) const { each(n.elem); }
  void of(ArrayType& n) const { each(n.length, n.elem); }
  void of(SliceType& n) const { each(n.elem); }
  void of(StructType& n) const { each(n.fields); }
  void of(FuncType& n) const { each(n.params, n.results); }
  void of(InterfaceType& n) const { each(n.elements); }
  void of(MapType& n) const { each(n.key, n.elem); }
  void of(ChanType& n) const { each(n.elem); }
  void of(EmptyStmt&) const {}
  void of(DeclStmt& n) const { each(n.decl); }
  void of(LabeledStmt& n) const { each(n.label, n.stmt); }
  void of(ExprStmt& n) const { each(n.x); }
  void of(SendStmt& n) const { each(n.chan, n.value); }
  void of(IncDecStmt& n) const { each(n.x); }
  void of(AssignStmt& n) const { each(n.lhs, n.rhs); }
  void of(GoStmt& n) const { each(n.call); }
  void of(DeferStmt& n) const { each(n.call); }
  void of(ReturnStmt& n) const { each(n.results); }
  void of(BranchStmt& n) const { each(n.label); }
  void of(BlockStmt& n) const { each(n.stmts); }
  void of(IfStmt& n) const { each(n.init, n.cond, n.then, n.otherwise); }
  void of(SwitchStmt& n) const { each(n.init, n.tag, n.clauses); }
  void of(TypeSwitchStmt& n) const { each(n.init, n.binding, n.x, n.clauses); }
  void of(SelectStmt& n) const { each(n.clauses); }
  void of(ForStmt& n) const { each(n.init, n.cond, n.post, n.body); }
  void of(RangeStmt& n) const { each(n.key, n.value, n.extra, n.x, n.body); }
  void of(GenDecl& n) const { each(n.specs); }
  void of(FuncDecl& n) const { each(n.receiver, n.name, n.typeParams, n.funcType, n.body); }
  void of(ImportSpec& n) const { each(n.name, n.literal); }
  void of(ValueSpec& n) const { each(n.names, n.typeExpr, n.values); }
  void of(TypeSpec& n) const { each(n.name, n.typeParams, n.typeExpr); }
  void of(Field& n) const { each(n.names, n.typeExpr, n.tag); }
  void of(CaseClause& n) const { each(n.cases, n.body); }
  void of(CommClause& n) const { each(n.comm, n.body); }
  void of(File& n) const { each(n.packageName, n.imports, n.decls); }
};

// The child that holds the node's first token, if any does.
const Node* leadingChild(const Node* node) {
  switch (node->kind) {
    case Kind::CompositeLit: return cast<CompositeLit>(node)->typeExpr;
    case Kind::KeyValueExpr: return cast<KeyValueExpr>(node)->key;
    case Kind::SelectorExpr: return cast<SelectorExpr>(node)->x;
    case Kind::IndexExpr: return cast<IndexExpr>(node)->x;
    case Kind::SliceExpr: return cast<SliceExpr>(node)->x;
    case Kind::TypeAssertExpr: return cast<TypeAssertExpr>(node)->x;
    case Kind::CallExpr: return cast<CallExpr>(node)->fun;
    case Kind::BinaryExpr: return cast<BinaryExpr>(node)->x;
    case Kind::ExprStmt: return cast<ExprStmt>(node)->x;
    case Kind::SendStmt: return cast<SendStmt>(node)->chan;
    case Kind::IncDecStmt: return cast<IncDecStmt>(node)->x;
    case Kind::AssignStmt: return cast<AssignStmt>(node)->lhs[0];
    case Kind::FuncDecl: return cast<FuncDecl>(node)->funcType;
    default: return nullptr;
  }
}

}  // namespace

void forEachChild(Node* node, llvm::function_ref<void(Node*)> visit) {
  switch (node->kind) {
#define NODE(name) \
  case Kind::name: return ChildVisitor{visit}.of(*cast<name>(node));
#include "parse/ast.def"
  }
}

void inspect(Node* root, llvm::function_ref<bool(Node*)> visit) {
  llvm::SmallVector<Node*, 64> pending = {root};
  while (!pending.empty()) {
    Node* node = pending.pop_back_val();
    if (!visit(node)) continue;
    size_t first = pending.size();
    forEachChild(node, [&](Node* child) { pending.push_back(child); });
    std::reverse(pending.begin() + first, pending.end());
  }
}

Pos startPos(const Node* node) {
  while (const Node* child = leadingChild(node)) node = child;
  return node->pos;
}

}  // namespace gort::ast
