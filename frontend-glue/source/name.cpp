#include "source/name.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/xxhash.h>

#include <mutex>

#include "source/unicode.h"

namespace gort {
namespace {

using Entry = Name::Entry;

struct Spelling {
  llvm::StringRef text;
  uint32_t hash;

  bool matches(const Entry* entry) const {
    return entry->hash == hash && text == llvm::StringRef(reinterpret_cast<const char*>(entry + 1), entry->size);
  }
};

struct EntryInfo : llvm::DenseMapInfo<const Entry*> {
  using DenseMapInfo::isEqual;
  static unsigned getHashValue(const Entry* entry) { return entry->hash; }
  static unsigned getHashValue(const Spelling& spelling) { return spelling.hash; }
  static bool isEqual(const Spelling& spelling, const Entry* entry) {
    return entry != getEmptyKey() && entry != getTombstoneKey() && spelling.matches(entry);
  }
};

bool startsWithUpper(llvm::StringRef text) {
  return llvm::isASCII(text[0]) ? llvm::isUpper(text[0]) : isUnicodeUpper(decodeRune(text).rune);
}

class alignas(64) Shard {
 public:
  const Entry* intern(Spelling spelling) {
    std::lock_guard guard(lock_);
    if (auto found = entries_.find_as(spelling); found != entries_.end()) return *found;
    auto size = static_cast<uint32_t>(spelling.text.size());
    auto* entry = new (arena_.Allocate(sizeof(Entry) + size + 1, alignof(Entry)))
        Entry{spelling.hash, size, startsWithUpper(spelling.text)};
    *llvm::copy(spelling.text, reinterpret_cast<char*>(entry + 1)) = '\0';
    entries_.insert(entry);
    return entry;
  }

 private:
  std::mutex lock_;
  llvm::DenseSet<const Entry*, EntryInfo> entries_;
  llvm::BumpPtrAllocator arena_;
};

constexpr int kShardBits = 4;
constexpr size_t kRecentNames = 4096;

}  // namespace

Name Name::get(llvm::StringRef text) {
  if (text.empty()) return Name();
  Spelling spelling{text, static_cast<uint32_t>(llvm::xxh3_64bits(text))};

  // Most names were seen a moment ago, and are found without a lock.
  static thread_local const Entry* recentNames[kRecentNames];
  const Entry*& recent = recentNames[spelling.hash % kRecentNames];
  if (!recent || !spelling.matches(recent)) {
    static Shard* shards = new Shard[1 << kShardBits];  // never freed: names outlive static destructors
    recent = shards[spelling.hash >> (32 - kShardBits)].intern(spelling);
  }
  return Name(recent);
}

}  // namespace gort
