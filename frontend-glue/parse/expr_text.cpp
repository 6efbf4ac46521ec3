// Expressions as messages quote them.
#include <llvm/Support/SaveAndRestore.h>

#include "parse/ast.h"

namespace gort::ast {
namespace {

// Nobody reads past these in a message, and they bound the printer's stack and time.
constexpr int kMaxDepth = 64;
constexpr size_t kMaxLength = 1000;

class ExprPrinter {
 public:
  std::string text;

  void put(const Expr* expr) {
    if (!expr || text.size() > kMaxLength) return;
    if (depth_ == kMaxDepth) return put("…");
    llvm::SaveAndRestore deeper(depth_, depth_ + 1);
    switch (expr->kind) {
#define NODE(name)
#define EXPR(name) \
  case Kind::name: return print(*cast<name>(expr));
#include "parse/ast.def"
      default: llvm_unreachable("not an expression");
    }
  }

 private:
  void put(llvm::StringRef piece) {
    if (text.size() <= kMaxLength) text += piece.take_front(kMaxLength + 1);
  }
  void put(const Field* field) { putAll(field->names, field->names.empty() ? "" : " ", field->typeExpr); }
  template <typename T>
  void put(List<T> items, llvm::StringRef separator = ", ") {
    llvm::interleave(items, [&](const T* item) { put(item); }, [&] { put(separator); });
  }
  void putAll(auto... pieces) { (put(pieces), ...); }

  void putSignature(const FuncType& type) {
    putAll("(", type.params, ")");
    if (type.results.size() == 1 && type.results[0]->names.empty())
      putAll(" ", type.results);
    else if (!type.results.empty())
      putAll(" (", type.results, ")");
  }

  void print(const BadExpr&) { put("<bad expression>"); }
  void print(const Ident& n) { put(n.name.text()); }
  void print(const BasicLit& n) { put(n.text); }
  void print(const CompositeLit& n) { putAll(n.typeExpr, n.elements.empty() ? "{}" : "{…}"); }
  void print(const KeyValueExpr& n) { putAll(n.key, ": ", n.element); }
  void print(const FuncLit& n) { putAll(n.funcType, n.body->stmts.empty() ? " {}" : " {…}"); }
  void print(const ParenExpr& n) { putAll("(", n.x, ")"); }
  void print(const SelectorExpr& n) { putAll(n.x, ".", n.sel); }
  void print(const IndexExpr& n) { putAll(n.x, "[", n.indices, "]"); }
  void print(const SliceExpr& n) { putAll(n.x, "[", n.low, ":", n.high, n.max ? ":" : "", n.max, "]"); }
  void print(const TypeAssertExpr& n) { putAll(n.x, n.typeExpr ? ".(" : ".(type", n.typeExpr, ")"); }
  void print(const CallExpr& n) { putAll(n.fun, "(", n.args, n.ellipsis ? "...)" : ")"); }
  void print(const StarExpr& n) { putAll("*", n.x); }
  void print(const UnaryExpr& n) { putAll(spelling(n.op), n.x); }
  void print(const BinaryExpr& n) { putAll(n.x, " ", spelling(n.op), " ", n.y); }
  void print(const Ellipsis& n) { putAll("...", n.elem); }
  void print(const ArrayType& n) { putAll("[", n.length, "]", n.elem); }
  void print(const SliceType& n) { putAll("[]", n.elem); }
  void print(const MapType& n) { putAll("map[", n.key, "]", n.elem); }

  void print(const FuncType& n) {
    put("func");
    putSignature(n);
  }

  void print(const StructType& n) {
    put("struct{");
    put(n.fields, "; ");
    put("}");
  }

  void print(const InterfaceType& n) {
    auto putElement = [&](const Field* element) {
      if (element->names.empty()) return put(element);
      put(element->names);
      putSignature(*cast<FuncType>(element->typeExpr));
    };
    put("interface{");
    llvm::interleave(n.elements, putElement, [&] { put("; "); });
    put("}");
  }

  void print(const ChanType& n) {
    auto* inner = dyn_cast<ChanType>(n.elem);
    if (n.dir == ChanDir::Both && inner && inner->dir == ChanDir::Recv) return putAll("chan (", n.elem, ")");
    putAll(n.dir == ChanDir::Both ? "chan " : n.dir == ChanDir::Send ? "chan<- " : "<-chan ", n.elem);
  }

  int depth_ = 0;
};

}  // namespace

std::string exprText(const Expr* expr) {
  ExprPrinter printer;
  printer.put(expr);
  return printer.text.size() > kMaxLength ? printer.text.substr(0, kMaxLength) + "…" : printer.text;
}

}  // namespace gort::ast
