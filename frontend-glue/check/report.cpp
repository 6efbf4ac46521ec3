#include "check/report.h"

#include <llvm/ADT/StringExtras.h>

#include "check/predicates.h"
#include "diag/diagnostics.h"

namespace gort::check {
namespace {

const char* modeName(Mode mode) {
  switch (mode) {
    case Mode::Invalid: return "invalid operand";
    case Mode::NoValue: return "no value";
    case Mode::Builtin: return "built-in";
    case Mode::Type: return "type";
    case Mode::Constant: return "constant";
    case Mode::Variable: return "variable";
    case Mode::MapIndex: return "map index expression";
    case Mode::CommaOk: return "comma, ok expression";
    default: return "value";
  }
}

// What kind of type a name stands for, followed by a space.
std::string kindBehindName(const Type* type) {
  if (!llvm::isa<NamedType>(type)) return "";
  switch (underlying(type)->kind()) {
    case Type::Kind::Basic: return toString(underlying(type)) + " ";
    case Type::Kind::Pointer: return "pointer ";
    case Type::Kind::Slice: return "slice ";
    case Type::Kind::Array: return "array ";
    case Type::Kind::Map: return "map ";
    case Type::Kind::Chan: return "chan ";
    case Type::Kind::Struct: return "struct ";
    case Type::Kind::Func: return "func ";
    default: return "interface ";
  }
}

std::string describe(const Operand& x, const Package* from) {
  if (x.isNil()) return "nil";
  std::string source = ast::exprText(x.expr);
  std::string what = modeName(x.mode);
  if (x.mode <= Mode::Type) return source + " (" + what + ")";
  if (x.value && x.value->toString() != source) what += " " + x.value->toString();
  if (isUntyped(x.type)) return source + " (" + toString(x.type) + " " + what + ")";
  what += " of " + kindBehindName(x.type) + "type " + toString(x.type, from);
  if (const auto* param = llvm::dyn_cast<TypeParam>(x.type))
    what += " constrained by " + toString(param->bound(), from);
  return source + " (" + what + ")";
}

bool isErroneous(const Type* type) {
  const auto* pointer = llvm::dyn_cast<PointerType>(type);
  const auto* param = llvm::dyn_cast<TypeParam>(type);
  return type->hasErrors() || isInvalid(pointer ? pointer->elem : param ? param->bound() : type);
}

}  // namespace

std::string MessagePart::text(const Package* from) const {
  if (const auto* number = std::get_if<int64_t>(&value_)) return std::to_string(*number);
  if (const auto* type = std::get_if<const Type*>(&value_)) return toString(*type, from);
  if (const auto* value = std::get_if<const Constant*>(&value_)) return (*value)->toString();
  if (const auto* expr = std::get_if<const ast::Expr*>(&value_)) return ast::exprText(*expr);
  if (const auto* x = std::get_if<const Operand*>(&value_)) return describe(**x, from);
  return std::get<llvm::StringRef>(value_).str();
}

bool MessagePart::stemsFromError() const {
  if (const auto* type = std::get_if<const Type*>(&value_)) return isErroneous(*type);
  const auto* x = std::get_if<const Operand*>(&value_);
  return x && (*x)->mode != Mode::Builtin && isErroneous((*x)->type);
}

void Reporter::Error::note(Place place, std::string text) const {
  if (diagnostic_ && place.pos()) diagnostic_->addNote(place.pos(), std::move(text));
}

std::string Reporter::format(const char* format, Parts parts) const {
  std::string text;
  for (const char* next = format; *next; ++next) {
    if (next[0] == '{' && llvm::isDigit(next[1]) && next[2] == '}') {
      text += parts.begin()[next[1] - '0'].text(package_);
      next += 2;
    } else {
      text += *next;
    }
  }
  return text;
}

Reporter::Error Reporter::error(Place place, const char* format, Parts parts) {
  ++errorCount;
  bool followsAnother = llvm::any_of(parts, [](const MessagePart& part) { return part.stemsFromError(); });
  if (followsAnother && diags.hasErrors()) return Error(nullptr);
  return Error(&diags.addError(placeOfAll ? placeOfAll : place.pos(), this->format(format, parts)));
}

void Reporter::limitError(Place place, const char* format, Parts parts) {
  limitErrors_.emplace_back(place.pos(), this->format(format, parts));
}

void Reporter::flushLimitErrors() {
  if (!diags.hasErrors())
    for (const auto& [pos, message] : limitErrors_) error(pos, "{0}", {message});
  limitErrors_.clear();
}

std::string countOf(size_t count, const char* noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

}  // namespace gort::check
