// The tables that make each type unique.
#include "check/type.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>

#include <array>

#include "check/arena.h"
#include "check/package.h"
#include "check/substitute.h"

namespace gort::check {
namespace {

size_t typeCount = 0;

template <typename T, typename... Parts>
const T* internByParts(Parts... parts) {
  static auto* table = new llvm::DenseMap<std::tuple<Parts...>, const T*>;
  const T*& slot = (*table)[{parts...}];
  if (slot) return slot;
  ++typeCount;
  return slot = make<T>(parts...);
}

// For types that hold lists. Those whose hashes collide take the following keys.
template <typename T>
const T* internByHash(llvm::hash_code hash, llvm::function_ref<bool(const T&)> matches,
                      llvm::function_ref<const T*()> create) {
  static auto* table = new llvm::DenseMap<uint64_t, const T*>;
  for (uint64_t key = size_t(hash) >> 1;; ++key) {
    const T*& slot = (*table)[key];
    if (!slot) {
      ++typeCount;
      return slot = create();
    }
    if (matches(*slot)) return slot;
  }
}

// The position of the first member with that name, or -1. A long list gets an index.
template <typename Member>
int findMember(llvm::ArrayRef<Member> members, MemberName id, MemberName (*nameOf)(const Member&)) {
  constexpr size_t kLongestScan = 32;
  if (members.size() <= kLongestScan) {
    const Member* found = llvm::find_if(members, [&](const Member& member) { return nameOf(member) == id; });
    return found == members.end() ? -1 : int(found - members.begin());
  }
  static auto* indexes = new llvm::DenseMap<const Member*, llvm::DenseMap<Name, int>>;
  llvm::DenseMap<Name, int>& index = (*indexes)[members.data()];
  if (index.empty())
    for (size_t i = 0; i < members.size(); ++i) index.try_emplace(nameOf(members[i]).name, int(i));
  int position = index.lookup_or(id.name, -1);
  return position >= 0 && nameOf(members[position]) == id ? position : -1;
}

template <size_t... kinds>
constexpr std::array<BasicType, sizeof...(kinds)> makeBasicTypes(std::index_sequence<kinds...>) {
  return {BasicType(BasicKind(kinds))...};
}

constinit auto basicTypes = makeBasicTypes(std::make_index_sequence<size_t(BasicKind::UntypedNil) + 1>());

}  // namespace

const BasicType* BasicType::get(BasicKind kind) { return &basicTypes[size_t(kind)]; }

llvm::StringRef BasicType::name() const {
  static constexpr const char* kNames[] = {
      "invalid type",   "bool",         "int",         "int8",         "int16",         "int32",
      "int64",          "uint",         "uint8",       "uint16",       "uint32",        "uint64",
      "uintptr",        "float32",      "float64",     "complex64",    "complex128",    "string",
      "unsafe.Pointer", "untyped bool", "untyped int", "untyped rune", "untyped float", "untyped complex",
      "untyped string", "untyped nil"};
  return kNames[size_t(basicKind)];
}

const PointerType* PointerType::get(const Type* elem) { return internByParts<PointerType>(elem); }
const SliceType* SliceType::get(const Type* elem) { return internByParts<SliceType>(elem); }
const ArrayType* ArrayType::get(const Type* elem, int64_t length) { return internByParts<ArrayType>(elem, length); }
const MapType* MapType::get(const Type* key, const Type* elem) { return internByParts<MapType>(key, elem); }
const ChanType* ChanType::get(const Type* elem, ChanDir dir) { return internByParts<ChanType>(elem, dir); }

MemberName MemberName::get(Name name, const Package* writtenIn) {
  return {name, name.isExported() ? nullptr : writtenIn};
}

bool MemberName::operator<(const MemberName& other) const {
  if (isExported() != other.isExported()) return isExported();
  if (name != other.name) return name.text() < other.name.text();
  return package != other.package && package->path < other.package->path;
}

StructType::StructType(llvm::ArrayRef<Field> fields) : fields(fields) {
  for (const Field& field : fields) addPart(field.type);
}

const StructType* StructType::get(llvm::ArrayRef<Field> fields) {
  llvm::hash_code hash = 0;
  for (const Field& field : fields)
    hash = llvm::hash_combine(hash, field.id.name.hash(), field.id.package, field.type, field.tag);
  return internByHash<StructType>(
      hash, [&](const StructType& known) { return known.fields == fields; },
      [&] {
        llvm::SmallVector<Field, 16> owned(fields);
        for (Field& field : owned) field.tag = persistText(field.tag);
        return make<StructType>(persist(owned));
      });
}

int StructType::indexOf(MemberName id) const {
  return findMember<Field>(fields, id, [](const Field& field) { return field.id; });
}

TupleType::TupleType(TypeList elems) : elems(elems) {
  for (const Type* elem : elems) addPart(elem);
}

const TupleType* TupleType::get(TypeList elems) {
  return internByHash<TupleType>(
      llvm::hash_value(elems), [&](const TupleType& known) { return known.elems == elems; },
      [&] { return make<TupleType>(persist(elems)); });
}

FuncType::FuncType(const TupleType* params, const TupleType* results, bool variadic)
    : params(params->elems), results(results->elems), variadic(variadic) {
  addPart(params);
  addPart(results);
}

const FuncType* FuncType::get(TypeList params, TypeList results, bool variadic) {
  return internByParts<FuncType>(TupleType::get(params), TupleType::get(results), unsigned(variadic));
}

InterfaceType::InterfaceType(llvm::ArrayRef<InterfaceMethod> methods, llvm::ArrayRef<Term> terms, bool hasTerms,
                             bool comparable)
    : methods(methods), terms(terms), hasTerms(hasTerms), comparable(comparable) {
  for (const InterfaceMethod& method : methods) addPart(method.type);
  for (const Term& term : terms) addPart(term.type);
}

const InterfaceType* InterfaceType::get(llvm::ArrayRef<InterfaceMethod> methods, llvm::ArrayRef<Term> terms,
                                        bool hasTerms, bool comparable) {
  llvm::hash_code hash = 0;
  for (const InterfaceMethod& method : methods)
    hash = llvm::hash_combine(hash, method.id.name.hash(), method.id.package, method.type);
  for (const Term& term : terms) hash = llvm::hash_combine(hash, term.type, term.tilde);
  return internByHash<InterfaceType>(
      hash,
      [&](const InterfaceType& known) {
        return known.methods == methods && known.terms == terms && known.hasTerms == hasTerms &&
               known.comparable == comparable;
      },
      [&] { return make<InterfaceType>(persist(methods), persist(terms), hasTerms, comparable); });
}

int InterfaceType::indexOf(MemberName id) const {
  const auto* found = llvm::partition_point(methods, [&](const InterfaceMethod& method) { return method.id < id; });
  return found != methods.end() && found->id == id ? int(found - methods.begin()) : -1;
}

const InterfaceType* TypeParam::constraint() const {
  const auto* interface = underlyingAs<InterfaceType>(bound());
  return interface ? interface : anyType();
}

NamedType::NamedType(TypeName* object, const NamedType* origin, TypeList typeArgs)
    : object(object), origin(origin ? origin : this), typeArgs(typeArgs) {
  for (const Type* arg : typeArgs) addPart(arg);
}

const NamedType* NamedType::instantiate(const NamedType* origin, TypeList typeArgs) {
  if (typeArgs == origin->typeArgs) return origin;
  return internByHash<NamedType>(
      llvm::hash_combine(origin, typeArgs),
      [&](const NamedType& known) { return known.origin == origin && known.typeArgs == typeArgs; },
      [&] { return make<NamedType>(origin->object, origin, persist(typeArgs)); });
}

llvm::ArrayRef<Func*> NamedType::methods() const { return object->methods; }

Func* NamedType::method(MemberName id) const {
  int index = findMember<Func*>(methods(), id, [](Func* const& each) { return each->id(); });
  return index < 0 ? nullptr : methods()[index];
}

const FuncType* NamedType::methodType(const Func* method) const {
  if (origin == this) return method->funcType();
  return Substitution(origin->typeArgs, typeArgs)(method->funcType());
}

size_t distinctTypeCount() { return typeCount; }

const InterfaceType* anyType() {
  static const InterfaceType* const type = InterfaceType::get({});
  return type;
}

}  // namespace gort::check
