// Types as diagnostics spell them.
#include <llvm/ADT/STLExtras.h>

#include "check/package.h"
#include "lex/literal.h"

namespace gort::check {
namespace {

using llvm::cast;

class TypePrinter {
 public:
  explicit TypePrinter(const Package* from) : from_(from) {}

  void print(const Type* type) {
    if (text.size() > kLongest) {
      text += "…";
      return;
    }
    switch (type->kind()) {
      case Type::Kind::Basic: text += cast<BasicType>(type)->name(); return;
      case Type::Kind::Pointer: return printAfter("*", cast<PointerType>(type)->elem);
      case Type::Kind::Slice: return printSlice(cast<SliceType>(type));
      case Type::Kind::Array:
        return printAfter("[" + std::to_string(cast<ArrayType>(type)->length) + "]", cast<ArrayType>(type)->elem);
      case Type::Kind::Map:
        printAfter("map[", cast<MapType>(type)->key);
        return printAfter("]", cast<MapType>(type)->elem);
      case Type::Kind::Chan: return printChan(cast<ChanType>(type));
      case Type::Kind::Struct: return printStruct(cast<StructType>(type));
      case Type::Kind::Tuple: return printList("(", cast<TupleType>(type)->elems, ")");
      case Type::Kind::Func: text += "func"; return printSignature(cast<FuncType>(type));
      case Type::Kind::Interface: return printInterface(cast<InterfaceType>(type));
      case Type::Kind::Named: return printNamed(cast<NamedType>(type));
      case Type::Kind::TypeParam: text += cast<TypeParam>(type)->object->name.text(); return;
    }
  }

  std::string text;

 private:
  // Aliases let a short program name a type whose spelling is exponentially long.
  static constexpr size_t kLongest = 2000;

  void printAfter(llvm::StringRef prefix, const Type* type) {
    text += prefix;
    print(type);
  }

  void printList(llvm::StringRef open, TypeList types, llvm::StringRef close, bool variadic = false) {
    text += open;
    for (size_t i = 0; i < types.size(); ++i) {
      if (i > 0) text += ", ";
      if (variadic && i + 1 == types.size())
        printAfter("...", cast<SliceType>(types[i])->elem);
      else
        print(types[i]);
    }
    text += close;
  }

  void printSlice(const SliceType* slice) {
    if (slice->elem != BasicType::get(BasicKind::Uint8)) return printAfter("[]", slice->elem);
    text += "[]byte";
  }

  // By its path, if its name could mean another.
  void printQualifier(const Package* package) {
    auto isNamesake = [&](const Package* other) { return other != package && other->name == package->name; };
    text += from_ && llvm::any_of(from_->imports, isNamesake) ? quote(package->path) : package->name.str();
    text += ".";
  }

  void printChan(const ChanType* chan) {
    const auto* inner = llvm::dyn_cast<ChanType>(chan->elem);
    if (chan->dir == ChanDir::Both && inner && inner->dir == ChanDir::Recv) return printList("chan (", {inner}, ")");
    printAfter(chan->dir == ChanDir::Both ? "chan " : chan->dir == ChanDir::Send ? "chan<- " : "<-chan ", chan->elem);
  }

  void printStruct(const StructType* type) {
    text += "struct{";
    for (const Field& field : type->fields) {
      if (&field != type->fields.begin()) text += "; ";
      printAfter(field.embedded ? "" : field.id.name.str() + " ", field.type);
      if (!field.tag.empty()) text += " " + quote(field.tag);
    }
    text += "}";
  }

  void printSignature(const FuncType* type) {
    printList("(", type->params, ")", type->variadic);
    if (type->results.size() == 1) printAfter(" ", type->results[0]);
    if (type->results.size() > 1) printList(" (", type->results, ")");
  }

  void printInterface(const InterfaceType* type) {
    if (type->isEmpty()) {
      text += "any";
      return;
    }
    text += "interface{";
    const char* separator = "";
    auto startElement = [&] { text += std::exchange(separator, "; "); };
    if (type->comparable) {
      startElement();
      text += "comparable";
    }
    if (type->hasTerms) startElement();
    if (type->hasTerms && type->terms.empty()) text += "∅";
    for (const Term& term : type->terms) {
      if (&term != type->terms.begin()) text += " | ";
      printAfter(term.tilde ? "~" : "", term.type);
    }
    for (const InterfaceMethod& method : type->methods) {
      startElement();
      text += method.id.name.text();
      printSignature(method.type);
    }
    text += "}";
  }

  void printNamed(const NamedType* type) {
    const TypeName* object = type->object;
    if (object->package && object->package != from_) printQualifier(object->package);
    text += object->name.text();
    TypeList args = type->typeArgs.drop_front(object->outerTypeParams);
    if (!args.empty()) printList("[", args, "]");
  }

  const Package* from_;
};

}  // namespace

std::string toString(const Type* type, const Package* from) {
  TypePrinter printer(from);
  printer.print(type);
  return std::move(printer.text);
}

}  // namespace gort::check
