#include "check/lookup.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>

#include "check/arena.h"
#include "check/object.h"
#include "check/predicates.h"

namespace gort::check {
namespace {

using llvm::dyn_cast;

// The type where lookup starts, or one that is embedded in it.
struct Holder {
  const Type* type;
  llvm::SmallVector<uint32_t, 4> path;
  bool indirect;
  bool repeated;  // reached along several paths of this length
};

// Instances of one generic type have members of the same names, so they hide each other.
const Type* identityOf(const Type* type) {
  const auto* named = dyn_cast<NamedType>(type);
  return named ? named->origin : type;
}

const InterfaceType* interfaceOf(const Type* type) {
  if (const auto* param = dyn_cast<TypeParam>(type)) return param->constraint();
  return underlyingAs<InterfaceType>(type);
}

// Visits the holders of each depth in turn, until `visit` returns true.
void forEachDepth(const Type* type, llvm::function_ref<bool(llvm::ArrayRef<Holder>)> visit) {
  const auto* pointer = underlyingAs<PointerType>(type);
  llvm::SmallVector<Holder, 2> level{{pointer ? pointer->elem : type, {}, pointer != nullptr, false}};
  if (pointer && (interfaceOf(pointer->elem) || underlyingAs<PointerType>(pointer->elem))) return;
  llvm::SmallPtrSet<const Type*, 8> seen;
  while (!level.empty() && !visit(level)) {
    for (const Holder& holder : level) seen.insert(identityOf(holder.type));
    llvm::SmallVector<Holder, 2> deeper;
    llvm::SmallDenseMap<const Type*, size_t> positions;
    for (const Holder& holder : level) {
      const auto* record = underlyingAs<StructType>(holder.type);
      for (uint32_t i = 0; record && i < record->fields.size(); ++i) {
        if (!record->fields[i].embedded) continue;
        const auto* through = dyn_cast<PointerType>(record->fields[i].type);
        const Type* embedded = through ? through->elem : record->fields[i].type;
        if (seen.contains(identityOf(embedded))) continue;
        auto [position, isNew] = positions.try_emplace(identityOf(embedded), deeper.size());
        if (!isNew) {
          deeper[position->second].repeated = true;
          continue;
        }
        deeper.push_back({embedded, holder.path, holder.indirect || through, holder.repeated});
        deeper.back().path.push_back(i);
      }
    }
    level = std::move(deeper);
  }
}

const Member* directMember(const Holder& holder, MemberName id) {
  Member member{.id = id, .holder = holder.type, .indirect = holder.indirect};
  llvm::SmallVector<uint32_t, 4> path = holder.path;
  const auto* named = dyn_cast<NamedType>(holder.type);
  member.method = named ? named->method(id) : nullptr;
  if (member.method) {
    member.type = named->methodType(member.method);
  } else if (const auto* record = underlyingAs<StructType>(holder.type)) {
    int index = record->indexOf(id);
    if (index < 0) return nullptr;
    member.isField = true;
    member.type = record->fields[index].type;
    path.push_back(index);
  } else {
    const InterfaceType* interface = interfaceOf(holder.type);
    int index = interface ? interface->indexOf(id) : -1;
    if (index < 0) return nullptr;
    member.type = interface->methods[index].type;
  }
  member.path = persist(path);
  return make<Member>(member);
}

MemberLookup search(const Type* type, MemberName id) {
  MemberLookup result;
  if (id.name.isBlank()) return result;
  forEachDepth(type, [&](llvm::ArrayRef<Holder> level) {
    for (const Holder& holder : level) {
      const Member* member = directMember(holder, id);
      if (!member) continue;
      result.ambiguous |= result.member || holder.repeated;
      result.member = member;
    }
    return result.member != nullptr;
  });
  // A defined pointer type has the fields of its element, but not the methods.
  bool isDefinedPointer = llvm::isa<NamedType>(type) && underlyingAs<PointerType>(type);
  if (result.ambiguous || (result.member && !result.member->isField && isDefinedPointer)) result.member = nullptr;
  return result;
}

}  // namespace

MemberLookup lookupMember(const Type* type, MemberName id) {
  static auto* cache = new llvm::DenseMap<std::tuple<const Type*, Name, const Package*>, MemberLookup>;
  std::tuple key(type, id.name, id.package);
  if (auto known = cache->find(key); known != cache->end()) return known->second;
  MemberLookup result = search(type, id);
  return (*cache)[key] = result;
}

const Member* findMethod(const Type* type, MemberName id) {
  const Member* member = lookupMember(type, id).member;
  if (!member || member->isField) return nullptr;
  return member->method && member->method->hasPointerReceiver && !member->indirect ? nullptr : member;
}

llvm::ArrayRef<const Member*> methodSet(const Type* type) {
  if (type->cachedMethodSet) return type->cachedMethodSet->methods;
  llvm::SmallVector<MemberName, 16> names;
  forEachDepth(type, [&](llvm::ArrayRef<Holder> level) {
    for (const Holder& holder : level) {
      if (const auto* named = dyn_cast<NamedType>(holder.type))
        for (const Func* method : named->methods()) names.push_back(method->id());
      if (const InterfaceType* interface = interfaceOf(holder.type))
        for (const InterfaceMethod& method : interface->methods) names.push_back(method.id);
    }
    return false;
  });
  llvm::sort(names);
  names.erase(llvm::unique(names), names.end());
  llvm::SmallVector<const Member*, 16> methods;
  for (MemberName name : names)
    if (const Member* method = findMethod(type, name)) methods.push_back(method);
  type->cachedMethodSet = make<MethodSet>(MethodSet{persist(methods)});
  return type->cachedMethodSet->methods;
}

const InterfaceMethod* missingMethod(const Type* type, const InterfaceType* interface) {
  static auto* implemented = new llvm::DenseSet<std::pair<const Type*, const Type*>>;
  if (interface->methods.empty() || implemented->contains({type, interface})) return nullptr;
  for (const InterfaceMethod& wanted : interface->methods) {
    const Member* method = findMethod(type, wanted.id);
    if (!method || method->type != wanted.type) return &wanted;
  }
  implemented->insert({type, interface});
  return nullptr;
}

}  // namespace gort::check
