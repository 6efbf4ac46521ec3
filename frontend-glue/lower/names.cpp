#include "lower/names.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/Unicode.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>

#include <memory>

#include "check/package.h"

namespace gort::lower {
namespace {

// Nested instances can double a name's length at every level.
constexpr size_t kMaxLinkName = 800;

enum class Style {
  Reflect,       // packages by name
  TypeArgument,  // packages by path, as reflect shows them between brackets
  Link,
};

// As strconv.Quote does.
void printQuoted(llvm::raw_ostream& out, llvm::StringRef text) {
  constexpr llvm::StringLiteral kSpecial = "\a\b\f\n\r\t\v\\\"";
  constexpr llvm::StringLiteral kLetters = "abfnrtv\\\"";
  out << '"';
  for (const llvm::UTF8* at = text.bytes_begin(); at != text.bytes_end();) {
    const llvm::UTF8* next = at;
    llvm::UTF32 rune = 0;
    bool valid =
        llvm::convertUTF8Sequence(&next, text.bytes_end(), &rune, llvm::strictConversion) == llvm::conversionOK;
    if (!valid) next = at + 1;
    if (size_t special = kSpecial.find(static_cast<char>(*at)); special != llvm::StringRef::npos) {
      out << '\\' << kLetters[special];
    } else if (valid && llvm::sys::unicode::isPrintable(static_cast<int>(rune))) {
      out << llvm::toStringRef(llvm::ArrayRef(at, next));
    } else if (!valid || rune < 0x80) {
      out << llvm::format("\\x%02x", *at);
    } else {
      out << llvm::format(rune < 0x10000 ? "\\u%04x" : "\\U%08x", rune);
    }
    at = next;
  }
  out << '"';
}

class TypePrinter {
 public:
  TypePrinter(llvm::raw_ostream& out, Style style) : out_(out), style_(style) {}

  void print(const Type* type) {
    if (style_ == Style::Link) {
      out_ << linkName(type);
    } else {
      spell(type);
    }
  }

  void spell(const Type* type) {
    if (const auto* basic = dyn_cast<check::BasicType>(type)) {
      out_ << (check::isUnsafePointer(basic) ? "unsafe.Pointer" : basic->name());
    } else if (const auto* named = dyn_cast<check::NamedType>(type)) {
      spellNamed(named);
    } else if (const auto* record = dyn_cast<check::StructType>(type)) {
      spellBraces("struct", record->fields, [&](const check::Field& field) { spellField(field); });
    } else if (const auto* interface = dyn_cast<check::InterfaceType>(type)) {
      spellBraces("interface", interface->methods, [&](const check::InterfaceMethod& method) {
        qualify(method.id.package);
        out_ << method.id.name.text();
        spellSignature(method.type);
      });
    } else if (const auto* signature = dyn_cast<check::FuncType>(type)) {
      out_ << "func";
      spellSignature(signature);
    } else if (const auto* chan = dyn_cast<check::ChanType>(type)) {
      spellChan(chan);
    } else {
      spellPrefix(type);
      print(elementOf(type));
    }
  }

  void spellArguments(TypeList args, size_t outer) {
    if (args.empty()) return;
    TypePrinter inner(out_, style_ == Style::Link ? Style::Link : Style::TypeArgument);
    for (size_t i = 0; i < args.size(); ++i) {
      out_ << (i == 0 ? '[' : i == outer ? ';' : ',');
      inner.print(args[i]);
    }
    out_ << ']';
  }

 private:
  void qualify(const check::Package* package) {
    if (package) out_ << (style_ == Style::Reflect ? package->name.str() : symbolPrefix(package->path)) << '.';
  }

  void spellPrefix(const Type* type) {
    if (const auto* array = dyn_cast<check::ArrayType>(type)) {
      out_ << '[' << array->length << ']';
    } else if (const auto* map = dyn_cast<check::MapType>(type)) {
      out_ << "map[";
      print(map->key);
      out_ << ']';
    } else {
      out_ << (isa<check::PointerType>(type) ? "*" : "[]");
    }
  }

  void spellNamed(const check::NamedType* named) {
    const check::TypeName& object = *named->object;
    qualify(object.package);
    out_ << object.name.text();
    spellArguments(named->typeArgs, object.outerTypeParams);
    if (object.localIndex != 0 && style_ != Style::Reflect) out_ << "·" << object.localIndex;
  }

  template <typename T, typename Spell>
  void spellBraces(const char* keyword, llvm::ArrayRef<T> members, Spell spellMember) {
    out_ << keyword << (members.empty() ? " {" : " { ");
    llvm::interleave(members, out_, spellMember, "; ");
    out_ << (members.empty() ? "}" : " }");
  }

  // Whether the name of an embedded field follows from its type, which an alias or type arguments prevent.
  static bool isNamedByType(const check::Field& field) {
    const Type* type = isa<check::PointerType>(field.type) ? elementOf(field.type) : field.type;
    const auto* named = dyn_cast<check::NamedType>(type);
    return named && named->typeArgs.empty() &&
           field.id == check::MemberName::get(named->object->name, named->object->package);
  }

  void spellField(const check::Field& field) {
    if (!field.embedded || (style_ != Style::Reflect && !isNamedByType(field))) {
      if (style_ != Style::Reflect) qualify(field.id.package);
      out_ << field.id.name.text() << (field.embedded ? " = " : " ");
    }
    print(field.type);
    if (field.tag.empty()) return;
    out_ << ' ';
    if (style_ == Style::Link) {
      out_ << '#' << llvm::toHex(field.tag);  // Linkers give '@' a meaning.
    } else {
      printQuoted(out_, field.tag);
    }
  }

  void spellList(TypeList types, bool variadic) {
    out_ << '(';
    for (size_t i = 0; i < types.size(); ++i) {
      bool dots = variadic && i + 1 == types.size();
      out_ << (i == 0 ? "" : ", ") << (dots ? "..." : "");
      print(dots ? elementOf(types[i]) : types[i]);
    }
    out_ << ')';
  }

  void spellSignature(const check::FuncType* signature) {
    spellList(signature->params, signature->variadic);
    if (signature->results.empty()) return;
    out_ << ' ';
    if (signature->results.size() == 1) {
      print(signature->results[0]);
    } else {
      spellList(signature->results, false);
    }
  }

  void spellChan(const check::ChanType* chan) {
    using check::ChanDir;
    const auto* inner = dyn_cast<check::ChanType>(chan->elem);
    bool ambiguous = chan->dir == ChanDir::Both && inner && inner->dir == ChanDir::Recv;
    out_ << (chan->dir == ChanDir::Recv ? "<-chan " : chan->dir == ChanDir::Send ? "chan<- " : "chan ");
    out_ << (ambiguous ? "(" : "");
    print(chan->elem);
    out_ << (ambiguous ? ")" : "");
  }

  llvm::raw_ostream& out_;
  Style style_;
};

FunctionName withArguments(const std::string& base, TypeList typeArgs) {
  FunctionName name{base, typeArgs.empty() ? base : base + "[...]"};
  llvm::raw_string_ostream out(name.symbol);
  TypePrinter(out, Style::Link).spellArguments(typeArgs, 0);
  return name;
}

}  // namespace

std::string reflectName(const Type* type) {
  std::string name;
  llvm::raw_string_ostream out(name);
  TypePrinter(out, Style::Reflect).spell(type);
  return name;
}

const std::string& linkName(const Type* type) {
  static llvm::DenseMap<const Type*, std::unique_ptr<std::string>> names;
  if (auto known = names.find(type); known != names.end()) return *known->second;
  auto name = std::make_unique<std::string>();
  llvm::raw_string_ostream out(*name);
  TypePrinter(out, Style::Link).spell(type);
  if (name->size() > kMaxLinkName) {
    llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(*name));
    *name = "#" + llvm::utohexstr(hash.high64, true, 16) + llvm::utohexstr(hash.low64, true, 16);
  }
  return *(names[type] = std::move(name));
}

std::string symbolPrefix(llvm::StringRef packagePath) {
  size_t lastElement = packagePath.rfind('/') + 1;
  std::string prefix;
  for (size_t i = 0; i < packagePath.size(); ++i) {
    auto byte = static_cast<uint8_t>(packagePath[i]);
    bool reserved = i == 0 && packagePath.take_until([](char c) { return c == '.'; }) == "llvm";
    if (byte <= ' ' || byte >= 0x7f || byte == '%' || byte == '"' || byte == '@' || (byte == '.' && i >= lastElement) ||
        reserved) {
      prefix += "%" + llvm::utohexstr(byte, true, 2);
    } else {
      prefix += static_cast<char>(byte);
    }
  }
  return prefix;
}

FunctionName methodName(const Type* receiver, check::MemberName id) {
  bool byPointer = isa<check::PointerType>(receiver);
  const auto* named = dyn_cast<check::NamedType>(byPointer ? elementOf(receiver) : receiver);
  const check::Package* home = named ? named->object->package : nullptr;
  std::string method = "." + (id.package && id.package != home ? symbolPrefix(id.package->path) + "." : "");
  method += id.name.text();
  if (!home) {
    std::string name = "go:(" + linkName(receiver) + ")" + method;
    return {name, name};
  }
  FunctionName name =
      withArguments(symbolPrefix(home->path) + (byPointer ? ".(*" : ".") + named->object->name.str(), named->typeArgs);
  if (uint32_t index = named->object->localIndex) name.symbol += "·" + std::to_string(index);
  return name + ((byPointer ? ")" : "") + method);
}

FunctionName functionName(const check::Func& func, TypeList typeArgs) {
  if (const ast::Directive* replace = func.decl->directives.find("gort:replace"))
    return {replace->arguments.str(), replace->arguments.str()};
  if (func.linkname && !func.linkname->target.empty())
    return {func.linkname->target.str(), func.linkname->target.str()};
  if (func.isMethod()) {
    const Type* base = func.hasPointerReceiver ? elementOf(func.receiverType()) : func.receiverType();
    if (!typeArgs.empty()) base = check::NamedType::instantiate(cast<check::NamedType>(base)->origin, typeArgs);
    return methodName(func.hasPointerReceiver ? pointerTo(base) : base, func.id());
  }
  std::string name = symbolPrefix(func.package->path) + "." + func.name.str();
  if (func.name == "init")
    name += "." + std::to_string(llvm::find(func.package->initFuncs, &func) - func.package->initFuncs.begin());
  return withArguments(name, typeArgs);
}

std::string variableSymbol(const check::Var& var) {
  if (const ast::Directive* foreign = var.spec->directives.find("gort:c")) return foreign->arguments.str();
  if (var.linkname && !var.linkname->target.empty()) return var.linkname->target.str();
  return symbolPrefix(var.package->path) + "." + var.name.str();
}

}  // namespace gort::lower
