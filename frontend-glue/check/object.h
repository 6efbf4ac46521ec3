// What identifiers denote. Objects live as long as the process. One that is declared at package level is resolved when
// its type or value is first asked for, so an importer pays only for what it uses.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include "check/type.h"
#include "parse/ast.h"

namespace gort::escape {
struct Summary;
}

namespace gort::check {

class Constant;
struct FileScope;

class Object {
 public:
  enum class Kind : uint8_t { Const, Var, TypeName, Func, PkgName, Builtin, Nil };
  enum class State : uint8_t { Unresolved, Resolving, Resolved };

  Object(const Object&) = delete;
  Kind kind() const { return kind_; }
  const Type* type() const { return resolvedType ? resolvedType : resolve(); }
  // Declared at package level, or a method.
  bool isGlobal() const { return fileScope != nullptr; }

  const Name name;  // empty for an unnamed parameter
  const Pos pos;
  Package* const package;  // null if predeclared

  // The checker's own.
  FileScope* fileScope = nullptr;
  const Type* resolvedType = nullptr;
  State state = State::Unresolved;
  bool used = false;

 protected:
  Object(Kind kind, Name name, Pos pos, Package* package) : name(name), pos(pos), package(package), kind_(kind) {}

 private:
  const Type* resolve() const;

  Kind kind_;
};

template <Object::Kind K>
class ObjectOfKind : public Object {
 public:
  ObjectOfKind(Name name, Pos pos, Package* package) : Object(K, name, pos, package) {}
  static bool classof(const Object* object) { return object->kind() == K; }
};

class Const : public ObjectOfKind<Object::Kind::Const> {
 public:
  using ObjectOfKind::ObjectOfKind;
  const Constant* value() const {
    type();
    return resolvedValue;
  }

  const Constant* resolvedValue = nullptr;
  ast::ValueSpec* valueSpec = nullptr;  // its own, or the earlier one that it repeats
  uint32_t index = 0;                   // among the names of its spec
  uint32_t iota = 0;
};

class Var : public ObjectOfKind<Object::Kind::Var> {
 public:
  enum class Role : uint8_t { Global, Local, Receiver, Param, Result };

  using ObjectOfKind::ObjectOfKind;

  Role role = Role::Local;
  // Unless global: dense from 0, and distinct among all variables of one function declaration, its literals included,
  // or among those of the literals in all package-level declarations of a package. If global: its place in its spec.
  uint32_t id = 0;
  ast::ValueSpec* spec = nullptr;  // if global
  const ast::Linkname* linkname = nullptr;

  // escape:
  bool modified = true;
  bool addressTaken = true;
  bool escapes = true;
  bool capturedByReference = false;
  uint32_t escapeSlot = 0;
};

class TypeName : public ObjectOfKind<Object::Kind::TypeName> {
 public:
  using ObjectOfKind::ObjectOfKind;
  bool isAlias() const { return spec && spec->isAlias; }
  bool isGeneric() const { return spec && !spec->typeParams.empty(); }

  ast::TypeSpec* spec = nullptr;  // null if predeclared or a type parameter
  // Its own parameters, once type() has been called.
  TypeList typeParams;
  llvm::SmallVector<Func*, 0> methods;
  // Inside a function: distinct in the package, and the same in every run. Else 0.
  uint32_t localIndex = 0;
  // Inside a generic function: how many of NamedType::typeArgs belong to that function.
  uint32_t outerTypeParams = 0;
  // For a type parameter.

  TypeName* owner = nullptr;  // the package-level type that declares it, until its constraint is resolved
};

// A declared function or method. Instances have no objects: substitute type arguments for typeParams().
class Func : public ObjectOfKind<Object::Kind::Func> {
 public:
  using ObjectOfKind::ObjectOfKind;
  const FuncType* funcType() const { return llvm::cast<FuncType>(type()); }
  bool isMethod() const { return decl->receiver != nullptr; }
  MemberName id() const { return MemberName::get(name, package); }

  // Of the function, or of the receiver's base type.
  TypeList typeParams() const {
    type();
    return resolvedTypeParams;
  }
  bool isGeneric() const { return !typeParams().empty(); }
  // T or *T; null unless it is a method.
  const Type* receiverType() const {
    type();
    return resolvedReceiver;
  }

  ast::FuncDecl* decl = nullptr;
  const ast::Linkname* linkname = nullptr;
  uint32_t varCount = 0;  // above every Var::id in the function, once its body is checked

  // escape:
  const escape::Summary* escapeSummary = nullptr;
  bool escapesKnown = false;  // the body has been analysed

  bool hasPointerReceiver = false;
  bool isAttached = false;  // is among the methods of a TypeName
  bool bodyChecked = false;
  TypeList resolvedTypeParams;
  const Type* resolvedReceiver = nullptr;
};

class PkgName : public ObjectOfKind<Object::Kind::PkgName> {
 public:
  using ObjectOfKind::ObjectOfKind;

  Package* imported = nullptr;  // null if the import failed
  ast::ImportSpec* spec = nullptr;
};

enum class BuiltinId : uint8_t {
  Append,
  Cap,
  Clear,
  Close,
  Complex,
  Copy,
  Delete,
  Imag,
  Len,
  Make,
  Max,
  Min,
  New,
  Panic,
  Print,
  Println,
  Real,
  Recover,
  // Package unsafe.
  Add,
  Alignof,
  Offsetof,
  Sizeof,
  Slice,
  SliceData,
  String,
  StringData,
};

class Builtin : public ObjectOfKind<Object::Kind::Builtin> {
 public:
  using ObjectOfKind::ObjectOfKind;

  BuiltinId id{};
};

using Nil = ObjectOfKind<Object::Kind::Nil>;

}  // namespace gort::check
