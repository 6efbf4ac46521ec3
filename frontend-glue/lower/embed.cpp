#include "lower/embed.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SHA256.h>

#include <map>

namespace gort::lower {
namespace {

// An entry of embed.FS is a name, the contents, and a hash of those.
constexpr uint64_t kHashOffset = uint64_t{4} * kWordSize;
constexpr uint64_t kHashSize = 16;
constexpr uint64_t kEntrySize = kHashOffset + kHashSize;

void putString(Unit& unit, StaticData& data, uint64_t offset, llvm::StringRef text) {
  data.put(offset, {unit.stringData(text), unit.word(text.size())});
}

// Package embed searches by folder, then by base name. A folder's own entry ends in a slash.
llvm::Constant* fileSystem(Unit& unit, llvm::ArrayRef<EmbeddedFile> files) {
  std::map<std::pair<std::string, std::string>, std::pair<std::string, llvm::StringRef>> entries;
  for (const EmbeddedFile& file : files) {
    for (llvm::StringRef path = file.name; !path.empty();) {
      size_t slash = path.rfind('/');
      llvm::StringRef folder = slash == llvm::StringRef::npos ? "" : path.take_front(slash);
      bool isFile = path.size() == file.name.size();
      entries[{folder.empty() ? "." : folder.str(), path.substr(slash + 1).str()}] = {
          isFile ? file.name : path.str() + "/", isFile ? llvm::StringRef(file.contents) : ""};
      path = folder;
    }
  }
  StaticData list(unit.context, entries.size() * kEntrySize);
  uint64_t offset = 0;
  for (const auto& [name, contents] : llvm::make_second_range(entries)) {
    putString(unit, list, offset, name);
    putString(unit, list, offset + uint64_t{2} * kWordSize, contents);
    if (!name.ends_with('/')) {
      auto hash = llvm::SHA256::hash(llvm::arrayRefFromStringRef(contents));
      list.putBytes(offset + kHashOffset, llvm::toStringRef(hash).take_front(kHashSize));
    }
    offset += kEntrySize;
  }
  llvm::Constant* count = unit.word(entries.size());
  return unit.readOnly(llvm::ConstantStruct::getAnon({unit.readOnly(list.finish(), kWordSize), count, count}),
                       kWordSize);
}

}  // namespace

llvm::Constant* embeddedValue(Unit& unit, const Type* type, llvm::ArrayRef<EmbeddedFile> files) {
  StaticData data(unit.context, sizeOf(type));
  if (check::isString(type)) {
    putString(unit, data, 0, files[0].contents);
  } else if (isSlice(type)) {
    llvm::StringRef contents = files[0].contents;
    llvm::GlobalVariable* bytes = unit.anonymousVariable(byteType());
    if (!contents.empty()) bytes->replaceInitializer(llvm::ConstantDataArray::getString(unit.context, contents, false));
    data.put(0, {bytes, unit.word(contents.size()), unit.word(contents.size())});
  } else {
    data.put(0, fileSystem(unit, files));
  }
  return data.finish();
}

}  // namespace gort::lower
