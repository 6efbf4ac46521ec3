// Interned identifiers. Equal text means equal pointers, on every thread, for the life of the process.
#pragma once

#include <llvm/ADT/DenseMapInfo.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>

namespace gort {

class Name {
 public:
  // The text follows the entry, and a NUL follows the text.
  struct Entry {
    uint32_t hash;
    uint32_t size;
    bool exported;
  };

  // The empty name, which is also what `get("")` returns.
  constexpr Name() = default;
  static Name get(llvm::StringRef text);

  llvm::StringRef text() const {
    return entry_ ? llvm::StringRef(reinterpret_cast<const char*>(entry_ + 1), entry_->size) : llvm::StringRef("");
  }
  std::string str() const { return text().str(); }
  bool empty() const { return entry_ == nullptr; }
  bool isBlank() const { return text() == "_"; }
  bool isExported() const { return entry_ && entry_->exported; }
  // Depends on the text alone, so it is the same in every run.
  uint32_t hash() const { return entry_ ? entry_->hash : 0; }

  explicit operator bool() const { return entry_ != nullptr; }
  bool operator==(const Name&) const = default;
  bool operator==(llvm::StringRef other) const { return text() == other; }

 private:
  friend struct llvm::DenseMapInfo<Name>;
  explicit constexpr Name(const Entry* entry) : entry_(entry) {}

  const Entry* entry_ = nullptr;
};

}  // namespace gort

template <>
struct llvm::DenseMapInfo<gort::Name> {
  using Pointer = DenseMapInfo<const gort::Name::Entry*>;
  static gort::Name getEmptyKey() { return gort::Name(Pointer::getEmptyKey()); }
  static gort::Name getTombstoneKey() { return gort::Name(Pointer::getTombstoneKey()); }
  static unsigned getHashValue(gort::Name name) { return Pointer::getHashValue(name.entry_); }
  static bool isEqual(gort::Name a, gort::Name b) { return a == b; }
};
