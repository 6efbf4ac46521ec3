// Go's types. Every type is interned when it is made, so two types are identical exactly when their pointers are
// equal: aliases are resolved, byte is uint8, parameters have no names and interfaces are flattened. Types live as long
// as the process and belong to one thread. What a declaration says about a named type is worked out on first use.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Casting.h>

#include <cstdint>
#include <string>

#include "source/name.h"

namespace gort::check {

class Func;
class Package;
class TypeName;
struct MethodSet;
struct TypeLayout;

class Type {
 public:
  enum class Kind : uint8_t {
    Basic,
    Pointer,
    Slice,
    Array,
    Map,
    Chan,
    Struct,
    Tuple,
    Func,
    Interface,
    Named,
    TypeParam
  };

  Type(const Type&) = delete;
  Kind kind() const { return kind_; }
  bool hasTypeParams() const { return traits_ & kHasTypeParams; }
  // Whether the invalid type is part of this one. Only a program with a reported error has such types.
  bool hasErrors() const { return traits_ & kHasErrors; }

  // How many levels of elements, fields and type arguments its spelling has.
  uint32_t depth() const { return depth_; }

  // Caches of layout.h and lookup.h.
  mutable const TypeLayout* cachedLayout = nullptr;
  mutable const MethodSet* cachedMethodSet = nullptr;

 protected:
  static constexpr uint8_t kHasTypeParams = 1, kHasErrors = 2;

  constexpr explicit Type(Kind kind, uint8_t traits = 0) : kind_(kind), traits_(traits) {}
  void addPart(const Type* part) {
    traits_ |= part->traits_;
    depth_ = std::max(depth_, part->depth_ + 1);
  }

 private:
  Kind kind_;
  uint8_t traits_;
  uint32_t depth_ = 0;
};

using TypeList = llvm::ArrayRef<const Type*>;

template <Type::Kind K>
class TypeOfKind : public Type {
 public:
  static bool classof(const Type* type) { return type->kind() == K; }

 protected:
  constexpr explicit TypeOfKind(uint8_t traits = 0) : Type(K, traits) {}
};

// Bool to Complex128 have the values of reflect.Kind.
enum class BasicKind : uint8_t {
  Invalid,
  Bool,
  Int,
  Int8,
  Int16,
  Int32,
  Int64,
  Uint,
  Uint8,
  Uint16,
  Uint32,
  Uint64,
  Uintptr,
  Float32,
  Float64,
  Complex64,
  Complex128,
  String,
  UnsafePointer,
  UntypedBool,
  UntypedInt,
  UntypedRune,
  UntypedFloat,
  UntypedComplex,
  UntypedString,
  UntypedNil,
};

class BasicType : public TypeOfKind<Type::Kind::Basic> {
 public:
  constexpr BasicType(BasicKind basicKind)
      : TypeOfKind(basicKind == BasicKind::Invalid ? kHasErrors : 0), basicKind(basicKind) {}
  static const BasicType* get(BasicKind kind);
  llvm::StringRef name() const;

  const BasicKind basicKind;
};

class PointerType : public TypeOfKind<Type::Kind::Pointer> {
 public:
  explicit PointerType(const Type* elem) : elem(elem) { addPart(elem); }
  static const PointerType* get(const Type* elem);

  const Type* const elem;
};

class SliceType : public TypeOfKind<Type::Kind::Slice> {
 public:
  explicit SliceType(const Type* elem) : elem(elem) { addPart(elem); }
  static const SliceType* get(const Type* elem);

  const Type* const elem;
};

class ArrayType : public TypeOfKind<Type::Kind::Array> {
 public:
  ArrayType(const Type* elem, int64_t length) : elem(elem), length(length) { addPart(elem); }
  static const ArrayType* get(const Type* elem, int64_t length);

  const Type* const elem;
  const int64_t length;
};

class MapType : public TypeOfKind<Type::Kind::Map> {
 public:
  MapType(const Type* key, const Type* elem) : key(key), elem(elem) {
    addPart(key);
    addPart(elem);
  }
  static const MapType* get(const Type* key, const Type* elem);

  const Type* const key;
  const Type* const elem;
};

// The values of reflect.ChanDir.
enum class ChanDir : uint8_t { Recv = 1, Send = 2, Both = 3 };

class ChanType : public TypeOfKind<Type::Kind::Chan> {
 public:
  ChanType(const Type* elem, ChanDir dir) : elem(elem), dir(dir) { addPart(elem); }
  static const ChanType* get(const Type* elem, ChanDir dir);

  const Type* const elem;
  const ChanDir dir;
};

// The name of a field or method. Unexported names of different packages differ.
struct MemberName {
  Name name;
  const Package* package = nullptr;  // null exactly if the name is exported

  // The name as it is meant in the source of `writtenIn`.
  static MemberName get(Name name, const Package* writtenIn);
  bool isExported() const { return !package; }
  bool operator==(const MemberName&) const = default;
  // The order of method tables: exported names first, then by name, then by package path.
  bool operator<(const MemberName& other) const;
};

struct Field {
  MemberName id;
  const Type* type;
  llvm::StringRef tag;
  bool embedded = false;
  bool operator==(const Field&) const = default;
};

class StructType : public TypeOfKind<Type::Kind::Struct> {
 public:
  explicit StructType(llvm::ArrayRef<Field> fields);
  static const StructType* get(llvm::ArrayRef<Field> fields);
  // The position of a field in `fields`, or -1.
  int indexOf(MemberName id) const;

  const llvm::ArrayRef<Field> fields;
};

// The type of a call with no result or several, and of a comma-ok expression.
class TupleType : public TypeOfKind<Type::Kind::Tuple> {
 public:
  explicit TupleType(TypeList elems);
  static const TupleType* get(TypeList elems);

  const TypeList elems;
};

// Has no receiver, and no type parameters: those belong to the Func.
class FuncType : public TypeOfKind<Type::Kind::Func> {
 public:
  FuncType(const TupleType* params, const TupleType* results, bool variadic);
  static const FuncType* get(TypeList params, TypeList results, bool variadic = false);

  const TypeList params;  // if variadic, the last is a slice
  const TypeList results;
  const bool variadic;
};

struct InterfaceMethod {
  MemberName id;
  const FuncType* type;
  bool operator==(const InterfaceMethod&) const = default;
};

// `type` or `~type` in a constraint.
struct Term {
  const Type* type;
  bool tilde = false;
  bool operator==(const Term&) const = default;
};

class InterfaceType : public TypeOfKind<Type::Kind::Interface> {
 public:
  InterfaceType(llvm::ArrayRef<InterfaceMethod> methods, llvm::ArrayRef<Term> terms, bool hasTerms, bool comparable);
  // `methods` are sorted and distinct.
  static const InterfaceType* get(llvm::ArrayRef<InterfaceMethod> methods, llvm::ArrayRef<Term> terms = {},
                                  bool hasTerms = false, bool comparable = false);
  bool isConstraintOnly() const { return hasTerms || comparable; }
  bool isEmpty() const { return methods.empty() && !isConstraintOnly(); }
  // The position of a method in `methods`, or -1.
  int indexOf(MemberName id) const;

  const llvm::ArrayRef<InterfaceMethod> methods;  // those of embedded interfaces too
  const llvm::ArrayRef<Term> terms;
  const bool hasTerms;    // only the types that `terms` name belong to the type set
  const bool comparable;  // embeds comparable
};

// The methods of a generic type use the type's own parameters, whatever their receivers call them.
class TypeParam : public TypeOfKind<Type::Kind::TypeParam> {
 public:
  TypeParam(TypeName* object, unsigned index) : TypeOfKind(kHasTypeParams), object(object), index(index) {}
  // The constraint as written, and its underlying interface.
  const Type* bound() const;
  const InterfaceType* constraint() const;

  TypeName* const object;
  const unsigned index;  // in the list that declares it
  mutable const Type* resolvedBound = nullptr;
};

// A declared type, or an instance of a generic one. A generic type is its own instance, with its parameters as
// arguments. A type that is declared inside a generic function takes that function's parameters before its own.
class NamedType : public TypeOfKind<Type::Kind::Named> {
 public:
  NamedType(TypeName* object, const NamedType* origin, TypeList typeArgs);
  static const NamedType* instantiate(const NamedType* origin, TypeList typeArgs);

  const Type* underlying() const { return resolvedUnderlying ? resolvedUnderlying : resolveUnderlying(); }
  // The methods that are declared on the origin, in source order.
  llvm::ArrayRef<Func*> methods() const;
  // Null if there is none.
  Func* method(MemberName id) const;
  // The signature of one of methods(), with this type's arguments.
  const FuncType* methodType(const Func* method) const;

  TypeName* const object;
  const NamedType* const origin;  // this, unless it is an instance
  const TypeList typeArgs;        // for the parameters origin->typeArgs
  mutable const Type* resolvedUnderlying = nullptr;

 private:
  const Type* resolveUnderlying() const;
};

// A type parameter is its own underlying type.
inline const Type* underlying(const Type* type) {
  const auto* named = llvm::dyn_cast<NamedType>(type);
  return named ? named->underlying() : type;
}

// The underlying type, if it is a T.
template <typename T>
const T* underlyingAs(const Type* type) {
  return llvm::dyn_cast<T>(underlying(type));
}

size_t distinctTypeCount();

const InterfaceType* anyType();
const NamedType* errorType();
const NamedType* comparableType();

// The type as a diagnostic in package `from` spells it.
std::string toString(const Type* type, const Package* from = nullptr);

}  // namespace gort::check
