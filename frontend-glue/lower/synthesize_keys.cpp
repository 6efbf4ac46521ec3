// Equality and hash functions. Hashing follows the rule in docs/go-conventions.md.
#include "lower/emitter.h"
#include "lower/synthesize.h"

namespace gort::lower {
namespace {

const check::FuncType* hashSignature() {
  return check::FuncType::get({unsafePointerType(), uintptrType()}, uintptrType());
}

// Types that behave alike share a function.
std::string behaviourOf(const Type* type) {
  if (isRegularMemory(type)) return "mem" + std::to_string(sizeOf(type));
  if (check::isInterface(type)) return isEmptyInterface(type) ? "eface" : "iface";
  if (isArray(type))
    return "[" + std::to_string(underlyingAs<check::ArrayType>(type)->length) + "]" + behaviourOf(elementOf(type));
  return linkName(isa<check::StructType>(check::underlying(type)) ? type : check::underlying(type));
}

void requireEqual(Emitter& emit, Place x, Place y, llvm::BasicBlock* different) {
  auto require = [&](llvm::Value* same) {
    llvm::BasicBlock* next = emit.block("same");
    emit.branch(same, next, different);
    emit.enter(next);
  };
  auto requirePart = [&](Place a, Place b) { require(emit.equal(emit.load(a), emit.load(b))); };
  if (isRegularMemory(x.type)) return require(emit.equalBytes(x.address, y.address, emit.unit.word(sizeOf(x.type))));
  if (const auto* array = underlyingAs<check::ArrayType>(x.type)) {
    return emit.countTo(emit.unit.word(array->length),
                        [&](llvm::Value* index) { requirePart(emit.element(x, index), emit.element(y, index)); });
  }
  const auto* record = underlyingAs<check::StructType>(x.type);
  if (!record || isFlat(record)) return requirePart(x, y);

  // Neighbours without padding between them are compared as one run of bytes.
  llvm::ArrayRef<check::Field> fields = record->fields;
  auto isPlain = [&](size_t i) { return !fields[i].id.name.isBlank() && isRegularMemory(fields[i].type); };
  for (size_t first = 0, next = 0; first < fields.size(); first = next) {
    uint64_t end = offsetOf(record, first);
    for (; next < fields.size() && isPlain(next) && offsetOf(record, next) == end; ++next)
      end += sizeOf(fields[next].type);
    Place a = emit.field(x, first);
    Place b = emit.field(y, first);
    if (next > first + 1) {
      require(emit.equalBytes(a.address, b.address, emit.unit.word(end - offsetOf(record, first))));
    } else {
      if (!fields[first].id.name.isBlank()) requirePart(a, b);
      next = first + 1;
    }
  }
}

std::optional<RuntimeCall> libraryHash(const Type* type) {
  using enum RuntimeCall;
  uint64_t size = sizeOf(type);
  if (isRegularMemory(type)) return size == 4 ? memhash32 : size == 8 ? std::optional(memhash64) : std::nullopt;
  if (check::isString(type)) return strhash;
  if (check::isFloat(type)) return size == 4 ? f32hash : f64hash;
  if (check::isComplex(type)) return size == 8 ? c64hash : c128hash;
  if (check::isInterface(type)) return isEmptyInterface(type) ? nilinterhash : interhash;
  return std::nullopt;
}

void foldHash(Emitter& emit, Place x, Place seed) {
  auto fold = [&](RuntimeCall hash, llvm::ArrayRef<llvm::Value*> extra) {
    llvm::SmallVector<llvm::Value*, 3> args{x.address, emit.load(seed).scalar()};
    args.append(extra.begin(), extra.end());
    emit.store(seed, {seed.type, {emit.runtime(hash, args)}});
  };
  if (std::optional<RuntimeCall> hash = libraryHash(x.type)) return fold(*hash, {});
  if (isRegularMemory(x.type)) return fold(RuntimeCall::memhash, emit.unit.word(sizeOf(x.type)));
  if (const auto* array = underlyingAs<check::ArrayType>(x.type)) {
    return emit.countTo(emit.unit.word(array->length),
                        [&](llvm::Value* index) { foldHash(emit, emit.element(x, index), seed); });
  }
  for (auto [index, field] : llvm::enumerate(underlyingAs<check::StructType>(x.type)->fields))
    if (!field.id.name.isBlank()) foldHash(emit, emit.field(x, index), seed);
}

}  // namespace

const check::FuncType* equalSignature() {
  return check::FuncType::get({unsafePointerType(), unsafePointerType()}, boolType());
}

llvm::Function* equalFunction(Unit& unit, const Type* type) {
  return unit.sharedFunction("type:.eq." + behaviourOf(type), equalSignature(),
                             [&unit, type](llvm::Function* function) {
                               Emitter emit(unit, {function, equalSignature()});
                               Values params = emit.parameters();
                               llvm::BasicBlock* different = emit.block("different");
                               requireEqual(emit, {type, params[0].scalar()}, {type, params[1].scalar()}, different);
                               emit.returnValues(emit.boolean(emit.ir.getTrue()));
                               emit.enter(different);
                               emit.returnValues(emit.zero(boolType()));
                             });
}

llvm::Constant* hashFunction(Unit& unit, const Type* type) {
  if (std::optional<RuntimeCall> hash = libraryHash(type))
    return cast<llvm::Constant>(unit.runtimeFunction(*hash).getCallee());
  return unit.sharedFunction("type:.hash." + behaviourOf(type), hashSignature(),
                             [&unit, type](llvm::Function* function) {
                               Emitter emit(unit, {function, hashSignature()});
                               Values params = emit.parameters();
                               Place seed = emit.spill(params[1]);
                               foldHash(emit, {type, params[0].scalar()}, seed);
                               emit.returnValues(emit.load(seed));
                             });
}

}  // namespace gort::lower
