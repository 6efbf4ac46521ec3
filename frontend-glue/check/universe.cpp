#include "check/universe.h"

#include "check/arena.h"
#include "check/constant_math.h"
#include "check/package.h"

namespace gort::check {
namespace {

using Scope = llvm::DenseMap<Name, Object*>;

template <typename T>
T* predeclare(Scope& scope, llvm::StringRef name, const Type* type, Package* package = nullptr) {
  T* object = make<T>(Name::get(name), Pos{}, package);
  object->resolvedType = type;
  object->state = Object::State::Resolved;
  scope[object->name] = object;
  return object;
}

void predeclareInterface(Scope& scope, llvm::StringRef name, const InterfaceType* interface) {
  auto* object = predeclare<TypeName>(scope, name, nullptr);
  auto* named = make<NamedType>(object, nullptr, TypeList());
  named->resolvedUnderlying = interface;
  object->resolvedType = named;
}

// `names` are in the order of BuiltinId.
void predeclareBuiltins(Scope& scope, BuiltinId first, std::initializer_list<const char*> names,
                        Package* package = nullptr) {
  auto id = uint8_t(first);
  for (const char* name : names) predeclare<Builtin>(scope, name, invalidType(), package)->id = BuiltinId(id++);
}

Scope makeUniverse() {
  Scope scope;
  for (auto kind = uint8_t(BasicKind::Bool); kind <= uint8_t(BasicKind::String); ++kind)
    predeclare<TypeName>(scope, BasicType::get(BasicKind(kind))->name(), basic(BasicKind(kind)));
  predeclare<TypeName>(scope, "byte", basic(BasicKind::Uint8));
  predeclare<TypeName>(scope, "rune", basic(BasicKind::Int32));
  predeclare<TypeName>(scope, "any", anyType());
  InterfaceMethod error{{Name::get("Error")}, FuncType::get({}, {basic(BasicKind::String)})};
  predeclareInterface(scope, "error", InterfaceType::get({error}));
  predeclareInterface(scope, "comparable", InterfaceType::get({}, {}, false, true));
  predeclare<Const>(scope, "true", basic(BasicKind::UntypedBool))->resolvedValue = makeBool(true);
  predeclare<Const>(scope, "false", basic(BasicKind::UntypedBool))->resolvedValue = makeBool(false);
  predeclare<Const>(scope, "iota", basic(BasicKind::UntypedInt));
  predeclare<Nil>(scope, "nil", basic(BasicKind::UntypedNil));
  predeclareBuiltins(scope, BuiltinId::Append,
                     {"append", "cap", "clear", "close", "complex", "copy", "delete", "imag", "len", "make", "max",
                      "min", "new", "panic", "print", "println", "real", "recover"});
  return scope;
}

Package* makeUnsafe() {
  auto* package = make<Package>();
  package->path = "unsafe";
  package->name = Name::get("unsafe");
  predeclare<TypeName>(package->scope, "Pointer", basic(BasicKind::UnsafePointer), package);
  predeclareBuiltins(package->scope, BuiltinId::Add,
                     {"Add", "Alignof", "Offsetof", "Sizeof", "Slice", "SliceData", "String", "StringData"}, package);
  return package;
}

const NamedType* predeclaredType(llvm::StringRef name) {
  return llvm::cast<NamedType>(lookupPredeclared(Name::get(name))->type());
}

}  // namespace

Object* lookupPredeclared(Name name) {
  static const Scope* const universe = new Scope(makeUniverse());
  return universe->lookup(name);
}

Package* Package::unsafe() {
  static Package* const package = makeUnsafe();
  return package;
}

const NamedType* errorType() { return predeclaredType("error"); }
const NamedType* comparableType() { return predeclaredType("comparable"); }

}  // namespace gort::check
