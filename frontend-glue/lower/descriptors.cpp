// Type descriptors, itabs and layouts, as package internal/abi declares them.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/LEB128.h>
#include <llvm/Support/xxhash.h>

#include "check/package.h"
#include "lower/synthesize.h"
#include "lower/unit.h"
#include "parse/walk.h"

namespace gort::lower {
namespace {

enum Header : uint64_t {
  kSize = 0,
  kPointerBytes = 8,
  kHash = 16,
  kFlags = 20,
  kAlign = 21,
  kFieldAlign = 22,
  kKind = 23,
  kEqual = 24,
  kMask = 32,
  kString = 40,
  kPointerToThis = 44,
  kHeaderSize = 48,
};

enum TypeFlag : uint8_t { kUncommon = 1, kNamed = 4, kRegularMemory = 8, kMaskOnDemand = 16, kDirectInterface = 32 };
enum NameFlag : uint8_t { kExported = 1, kHasTag = 2, kHasPackage = 4, kEmbedded = 8 };

// An unnamed pointer type goes by what it points to.
bool hasExportedName(const Type* type) {
  const auto* named = dyn_cast<check::NamedType>(isa<check::PointerType>(type) ? elementOf(type) : type);
  return named && named->object->name.isExported();
}
enum MapFlag : uint8_t { kNeedKeyUpdate = 1, kHashMightPanic = 2, kIndirectKey = 4, kIndirectElement = 8 };
enum class ReflectKind : uint8_t {
  Array = 17,
  Chan,
  Func,
  Interface,
  Map,
  Pointer,
  Slice,
  String,
  Struct,
  UnsafePointer
};

constexpr uint64_t kMaxMaskedBytes = uint64_t{16384} * kWordSize;

ReflectKind reflectKind(const Type* type) {
  switch (type->kind()) {
    case Type::Kind::Array: return ReflectKind::Array;
    case Type::Kind::Chan: return ReflectKind::Chan;
    case Type::Kind::Func: return ReflectKind::Func;
    case Type::Kind::Interface: return ReflectKind::Interface;
    case Type::Kind::Map: return ReflectKind::Map;
    case Type::Kind::Pointer: return ReflectKind::Pointer;
    case Type::Kind::Slice: return ReflectKind::Slice;
    case Type::Kind::Struct: return ReflectKind::Struct;
    default:
      if (check::isString(type)) return ReflectKind::String;
      if (check::isUnsafePointer(type)) return ReflectKind::UnsafePointer;
      return static_cast<ReflectKind>(check::basicKindOf(type));
  }
}

// Whether `test` holds for the type, or for any part of an array or struct.
bool anyLeaf(const Type* type, bool (*test)(const Type*)) {
  if (isArray(type)) return anyLeaf(elementOf(type), test);
  if (const auto* record = underlyingAs<check::StructType>(type))
    return llvm::any_of(record->fields, [&](const check::Field& field) { return anyLeaf(field.type, test); });
  return test(type);
}

const check::Package* declaringPackage(const Type* type) {
  const auto* named = dyn_cast<check::NamedType>(isa<check::PointerType>(type) ? elementOf(type) : type);
  return named ? named->object->package : nullptr;
}

// The one package that emits the descriptors of T and *T, or null if each that needs them does.
const check::Package* homeOf(const Type* type) {
  const auto* named = dyn_cast<check::NamedType>(isa<check::PointerType>(type) ? elementOf(type) : type);
  if (!named || !named->typeArgs.empty() || named->object->localIndex != 0) return nullptr;
  return named->object->package;
}

// Names, masks and func values follow the descriptor in the same global, which keeps the linker's work small.
class DescriptorWriter {
 public:
  DescriptorWriter(Unit& unit, const Type* type, llvm::GlobalVariable* global)
      : unit_(unit), type_(type), base_(check::underlying(type)), global_(global), data_(unit.context, kHeaderSize) {}

  void write() {
    llvm::SmallVector<const check::Member*> methods;
    if (!check::isInterface(type_))
      llvm::copy_if(check::methodSet(type_), std::back_inserter(methods),
                    [&](const check::Member* method) { return unit_.mayBeDispatched(method->id); });
    bool named = isa<check::NamedType, check::BasicType>(type_);
    bool uncommon = named || !methods.empty();

    data_.extend(kindSize());
    uint64_t uncommonAt = uncommon ? data_.extend(16) : 0;
    writeKind();
    if (uncommon) writeMethods(uncommonAt, methods);
    writeHeader((named ? kNamed : 0) | (uncommon ? kUncommon : 0));
    global_->replaceInitializer(data_.finish());
  }

 private:
  llvm::Constant* at(uint64_t offset) { return offsetAddress(global_, offset); }

  llvm::Constant* name(llvm::StringRef text, uint8_t flags = 0, llvm::StringRef tag = "",
                       const check::Package* package = nullptr) {
    std::string bytes(1, static_cast<char>(flags | (tag.empty() ? 0 : kHasTag) | (package ? kHasPackage : 0)));
    llvm::raw_string_ostream out(bytes);
    llvm::encodeULEB128(text.size(), out);
    out << text;
    if (!tag.empty()) {
      llvm::encodeULEB128(tag.size(), out);
      out << tag;
    }
    uint64_t offset = data_.extend(bytes.size() + (package ? 4 : 0));
    data_.putBytes(offset, bytes);
    if (package) data_.putShortAddress(offset + bytes.size(), pathName(package));
    return at(offset);
  }

  llvm::Constant* pathName(const check::Package* package) {
    if (!package) return unit_.null();
    if (!pathNames_.contains(package)) pathNames_[package] = name(package->path);
    return pathNames_[package];
  }

  llvm::Constant* methodName(check::MemberName id) {
    return name(id.name.text(), id.isExported() ? kExported : 0, "",
                id.package == declaringPackage(type_) ? nullptr : id.package);
  }

  llvm::Constant* funcValue(llvm::Constant* code) {
    uint64_t offset = data_.extend(kWordSize, kWordSize);
    data_.put(offset, code);
    return at(offset);
  }

  uint64_t kindSize() const {
    switch (base_->kind()) {
      case Type::Kind::Basic: return 0;
      case Type::Kind::Chan: return 16;
      case Type::Kind::Array: return 24;
      case Type::Kind::Interface:
      case Type::Kind::Struct: return 32;
      case Type::Kind::Map: return 64;
      default: return 8;
    }
  }

  void writeKind() {
    if (const auto* array = dyn_cast<check::ArrayType>(base_)) {
      data_.put(kHeaderSize, {unit_.descriptor(array->elem), unit_.descriptor(check::SliceType::get(array->elem)),
                              unit_.word(array->length)});
    } else if (const auto* chan = dyn_cast<check::ChanType>(base_)) {
      data_.put(kHeaderSize, {unit_.descriptor(chan->elem), unit_.word(static_cast<uint64_t>(chan->dir))});
    } else if (const auto* signature = dyn_cast<check::FuncType>(base_)) {
      data_.putInteger(kHeaderSize, 2, signature->params.size());
      data_.putInteger(kHeaderSize + 2, 2, signature->results.size() | (signature->variadic ? 1 << 15 : 0));
      for (TypeList list : {signature->params, signature->results})
        for (const Type* type : list) data_.put(data_.extend(kWordSize), unit_.descriptor(type));
    } else if (const auto* interface = dyn_cast<check::InterfaceType>(base_)) {
      writeInterface(interface);
    } else if (const auto* record = dyn_cast<check::StructType>(base_)) {
      writeStruct(record);
    } else if (const auto* map = dyn_cast<check::MapType>(base_)) {
      writeMap(map);
    } else if (!isa<check::BasicType>(base_)) {
      data_.put(kHeaderSize, unit_.descriptor(elementOf(base_)));
    }
  }

  void writeInterface(const check::InterfaceType* interface) {
    size_t count = interface->methods.size();
    uint64_t offset = data_.extend(count * 8);
    data_.put(kHeaderSize, {pathName(declaringPackage(type_)), at(offset), unit_.word(count), unit_.word(count)});
    for (const check::InterfaceMethod& method : interface->methods) {
      data_.putShortAddress(offset, methodName(method.id));
      data_.putShortAddress(offset + 4, unit_.descriptor(method.type));
      offset += 8;
    }
  }

  void writeStruct(const check::StructType* record) {
    size_t count = record->fields.size();
    uint64_t offset = data_.extend(count * 24);
    const auto* hidden = llvm::find_if(record->fields, [](const check::Field& field) { return field.id.package; });
    data_.put(kHeaderSize, {pathName(hidden == record->fields.end() ? nullptr : hidden->id.package), at(offset),
                            unit_.word(count), unit_.word(count)});
    for (auto [index, field] : llvm::enumerate(record->fields)) {
      uint8_t flags = (field.id.isExported() ? kExported : 0) | (field.embedded ? kEmbedded : 0);
      data_.put(offset + index * 24, {name(field.id.name.text(), flags, field.tag), unit_.descriptor(field.type),
                                      unit_.word(offsetOf(record, index))});
    }
  }

  void writeMap(const check::MapType* map) {
    bool indirectKey = sizeOf(map->key) > kMaxInlineMapBytes;
    bool indirectElement = sizeOf(map->elem) > kMaxInlineMapBytes;
    const Type* group = mapGroup(map);
    const Type* slot = elementOf(fieldOf(group, 1));
    bool equalKeysDiffer = anyLeaf(map->key, [](const Type* leaf) {
      return check::isFloat(leaf) || check::isComplex(leaf) || check::isString(leaf) || check::isInterface(leaf);
    });
    uint64_t flags = (equalKeysDiffer ? kNeedKeyUpdate : 0) |
                     (anyLeaf(map->key, check::isInterface) ? kHashMightPanic : 0) | (indirectKey ? kIndirectKey : 0) |
                     (indirectElement ? kIndirectElement : 0);
    data_.put(kHeaderSize, {unit_.descriptor(map->key), unit_.descriptor(map->elem), unit_.layout(group),
                            funcValue(hashFunction(unit_, map->key)), unit_.word(sizeOf(group)),
                            unit_.word(sizeOf(slot)), unit_.word(offsetOf(slot, 1)), unit_.word(flags)});
  }

  void writeMethods(uint64_t uncommonAt, llvm::ArrayRef<const check::Member*> methods) {
    uint64_t offset = data_.extend(methods.size() * 16, 4);
    const check::Package* package =
        check::isUnsafePointer(type_) && type_ == base_ ? check::Package::unsafe() : declaringPackage(type_);
    data_.putShortAddress(uncommonAt, pathName(package));
    data_.putInteger(uncommonAt + 4, 2, methods.size());
    data_.putInteger(uncommonAt + 6, 2,
                     llvm::count_if(methods, [](const check::Member* method) { return method->id.isExported(); }));
    data_.putInteger(uncommonAt + 8, 4, offset - uncommonAt);
    for (const check::Member* method : methods) {
      data_.putShortAddress(offset, methodName(method->id));
      data_.putShortAddress(offset + 4, unit_.descriptor(method->type));
      data_.putShortAddress(offset + 8, interfaceMethodCode(unit_, type_, method->id));
      if (method->id.isExported()) data_.putShortAddress(offset + 12, methodCode(unit_, type_, method->id).function);
      offset += 16;
    }
  }

  llvm::Constant* mask(uint64_t pointerBytes) {
    if (pointerBytes == 0) return unit_.null();
    if (pointerBytes > kMaxMaskedBytes) return unit_.anonymousVariable(unsafePointerType());
    std::vector<uint8_t> bits = pointerMask(type_);
    uint64_t offset = data_.extend(bits.size(), kWordSize);
    data_.putBytes(offset, llvm::toStringRef(bits));
    return at(offset);
  }

  void writeHeader(uint8_t flags) {
    const check::TypeLayout& layout = check::layoutOf(type_);
    if (isRegularMemory(type_)) flags |= kRegularMemory;
    if (isPointerShaped(type_)) flags |= kDirectInterface;
    if (layout.pointerBytes > kMaxMaskedBytes) flags |= kMaskOnDemand;
    data_.put(kSize, {unit_.word(layout.size), unit_.word(layout.pointerBytes)});
    data_.putInteger(kHash, 4, Unit::typeHash(type_));
    data_.putInteger(kFlags, 1, flags);
    data_.putInteger(kAlign, 1, layout.align);
    data_.putInteger(kFieldAlign, 1, layout.align);
    data_.putInteger(kKind, 1, static_cast<uint64_t>(reflectKind(base_)));
    if (check::isComparable(type_)) data_.put(kEqual, funcValue(equalFunction(unit_, type_)));
    data_.put(kMask, mask(layout.pointerBytes));
    data_.putShortAddress(kString, name(reflectName(type_), hasExportedName(type_) ? kExported : 0));
    // Reflect can make a missing pointer type, but not its methods.
    if (isa<check::NamedType>(type_) || (isa<check::StructType>(type_) && !check::methodSet(pointerTo(type_)).empty()))
      data_.putShortAddress(kPointerToThis, unit_.descriptor(pointerTo(type_)));
  }

  Unit& unit_;
  const Type* type_;
  const Type* base_;
  llvm::GlobalVariable* global_;
  StaticData data_;
  llvm::SmallDenseMap<const check::Package*, llvm::Constant*> pathNames_;
};

}  // namespace

// Reflect cannot call an unexported method, and only an interface of its own package can name it.
bool Unit::mayBeDispatched(check::MemberName id) {
  if (id.package != package) return true;
  if (!interfaceMethods_) {
    interfaceMethods_.emplace();
    auto collect = [&](ast::Node* node) {
      if (auto* interface = dyn_cast<ast::InterfaceType>(node))
        for (ast::Field* element : interface->elements)
          for (ast::Ident* method : element->names) interfaceMethods_->insert(method->name);
      return true;
    };
    for (ast::File* file : package->files)
      for (ast::Decl* decl : file->decls) ast::inspect(decl, collect);
  }
  return interfaceMethods_->contains(id.name);
}

uint32_t Unit::typeHash(const Type* type) { return static_cast<uint32_t>(llvm::xxh3_64bits(linkName(type))); }

llvm::Constant* Unit::descriptor(const Type* type) {
  llvm::Constant*& known = descriptors_[type];
  if (known) return known;
  llvm::GlobalVariable* global = declareGlobal("type:" + linkName(type), kHeaderSize, kWordSize);
  global->setConstant(true);
  known = global;

  const check::Package* home = homeOf(type);
  if (home && home != package) return global;
  if (!home) share(global);
  bool reachedFromElement = isa<check::PointerType>(type) && isa<check::NamedType>(elementOf(type));
  if (!isa<check::NamedType, check::BasicType, check::InterfaceType>(type) && !reachedFromElement) addTypeLink(global);
  later([this, type, global] { DescriptorWriter(*this, type, global).write(); });
  return global;
}

llvm::Constant* Unit::itab(const Type* type, const Type* interface) {
  llvm::ArrayRef<check::InterfaceMethod> methods = underlyingAs<check::InterfaceType>(interface)->methods;
  uint64_t size = kItabMethods + methods.size() * kWordSize;
  llvm::GlobalVariable* global =
      declareGlobal("go:itab." + linkName(type) + "," + linkName(interface), size, kWordSize);
  if (!global->isDeclaration()) return global;
  StaticData data(context, size);
  data.put(0, {descriptor(interface), descriptor(type), word(typeHash(type))});
  for (auto [index, method] : llvm::enumerate(methods))
    data.put(kItabMethods + index * kWordSize, interfaceMethodCode(*this, type, method.id));
  global->replaceInitializer(data.finish());
  global->setConstant(true);
  share(global);
  return global;
}

llvm::Constant* Unit::typeWord(const Type* type, const Type* interface) {
  return isEmptyInterface(interface) ? descriptor(type) : itab(type, interface);
}

llvm::Constant* Unit::layout(const Type* type) {
  llvm::Constant*& known = layouts_[type];
  if (known) return known;
  std::vector<uint8_t> mask = pointerMask(type);
  std::string symbol = "go:layout." + std::to_string(sizeOf(type)) + "." + std::to_string(alignOf(type)) + ".";
  if (mask.size() <= 2 * sizeof(uint64_t)) {
    symbol += llvm::StringRef(llvm::toHex(mask)).rtrim('0');
  } else {
    llvm::XXH128_hash_t hash = llvm::xxh3_128bits(mask);
    symbol += "#" + llvm::utohexstr(hash.high64) + "." + llvm::utohexstr(hash.low64);
  }
  llvm::GlobalVariable* global = declareGlobal(symbol, kHeaderSize, kWordSize);
  known = global;
  if (!global->isDeclaration()) return global;

  StaticData data(context, kHeaderSize + mask.size());
  data.put(kSize, {word(sizeOf(type)), word(check::layoutOf(type).pointerBytes)});
  data.putInteger(kAlign, 1, alignOf(type));
  if (!mask.empty()) {
    data.put(kMask, offsetAddress(global, kHeaderSize));
    data.putBytes(kHeaderSize, llvm::toStringRef(mask));
  }
  global->replaceInitializer(data.finish());
  global->setConstant(true);
  share(global);
  return global;
}

}  // namespace gort::lower
