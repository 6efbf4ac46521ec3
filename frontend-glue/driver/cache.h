// The build cache: files named by a hash of what they were made from. Any thread or process may use it at any time.
//
// An entry appears by a rename, and ends in a checksum of its name and contents. One that fails the checksum counts as
// absent, so a killed build, a full disk or a lost write costs only the time to make the entry again.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>

#include <optional>
#include <string>
#include <utility>

namespace gort::driver {

// Makes a name from parts. Different sequences of parts give different names.
class CacheKey {
 public:
  CacheKey& add(llvm::StringRef part);
  std::string str() const;

 private:
  std::string digests_;
};

// Tells other builds that an entry is being made. The kernel releases it if its process dies.
class CacheLock {
 public:
  explicit CacheLock(int descriptor = -1) : descriptor_(descriptor) {}
  CacheLock(CacheLock&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  CacheLock& operator=(CacheLock&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~CacheLock();

 private:
  int descriptor_;
};

class Cache {
 public:
  struct Entry {
    std::string path;  // The checksum that follows the contents does not disturb a linker.
    llvm::StringRef contents;
    std::unique_ptr<llvm::MemoryBuffer> buffer;
  };

  // `prebuilt` is a second cache that is only read. It need not exist.
  Cache(std::string folder, std::string prebuilt) : folder_(std::move(folder)), prebuilt_(std::move(prebuilt)) {}

  std::optional<Entry> find(const std::string& name) const;

  // Returns the entry's path.
  llvm::Expected<std::string> store(const std::string& name, llvm::StringRef contents) const;

  // Waits for whoever holds the lock of that name. Locks only save work, so this gives up on a holder that is stuck.
  CacheLock lock(const std::string& name) const;

  // Once a day, removes the entries that no build has used for five days.
  void trim() const;

  void clear() const;

 private:
  void removeEntriesUnusedFor(long seconds) const;

  std::string folder_;
  std::string prebuilt_;
};

}  // namespace gort::driver
