#include "driver/cache.h"

#include <fcntl.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/xxhash.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <ctime>

#include "driver/output.h"
#include "load/files.h"

namespace gort::driver {
namespace {

constexpr long kHour = 60L * 60;
constexpr long kDay = 24 * kHour;
constexpr size_t kKeyLength = 32;

std::string digest(llvm::StringRef bytes) {
  llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
  return {reinterpret_cast<const char*>(&hash), sizeof hash};
}

std::string checksum(llvm::StringRef name, llvm::StringRef contents) {
  return CacheKey().add(name).add(contents).str();
}

// Spread over 256 folders, since a cache holds many thousands of entries.
std::string entryPath(const std::string& folder, const std::string& name) {
  return folder + "/" + name.substr(0, 2) + "/" + name;
}

bool isHex(llvm::StringRef text, size_t length) {
  return text.size() == length && llvm::all_of(text, llvm::isHexDigit);
}

long secondsUnused(const std::string& path) {
  struct stat status;
  return stat(path.c_str(), &status) == 0 ? time(nullptr) - status.st_mtime : LONG_MAX;
}

std::optional<Cache::Entry> readEntry(const std::string& folder, const std::string& name) {
  std::string path = entryPath(folder, name);
  auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!buffer || (*buffer)->getBufferSize() < kKeyLength) return std::nullopt;
  llvm::StringRef contents = (*buffer)->getBuffer().drop_back(kKeyLength);
  if ((*buffer)->getBuffer().take_back(kKeyLength) != checksum(name, contents)) return std::nullopt;
  return Cache::Entry{std::move(path), contents, std::move(*buffer)};
}

}  // namespace

CacheKey& CacheKey::add(llvm::StringRef part) {
  digests_ += digest(part);
  return *this;
}

std::string CacheKey::str() const { return llvm::toHex(digest(digests_), /*LowerCase=*/true); }

CacheLock::~CacheLock() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::optional<Cache::Entry> Cache::find(const std::string& name) const {
  std::optional<Entry> entry = readEntry(folder_, name);
  if (!entry) return readEntry(prebuilt_, name);
  if (secondsUnused(entry->path) > kHour) utimensat(AT_FDCWD, entry->path.c_str(), nullptr, 0);
  return entry;
}

llvm::Expected<std::string> Cache::store(const std::string& name, llvm::StringRef contents) const {
  std::string path = entryPath(folder_, name);
  if (llvm::Error error = writeFile(path, {contents, checksum(name, contents)}))
    return load::failure("cannot write to the build cache: " + llvm::toString(std::move(error)));
  return path;
}

// Each name locks one byte of a single empty file, so that no lock files pile up.
CacheLock Cache::lock(const std::string& name) const {
  if (llvm::sys::fs::create_directories(folder_)) return CacheLock();
  int descriptor = open((folder_ + "/gort.lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  flock range{.l_type = F_WRLCK, .l_start = static_cast<off_t>(llvm::xxh3_64bits(name) >> 2), .l_len = 1};
  constexpr long kPatienceSeconds = 60;
  constexpr useconds_t kPollMicroseconds = 20'000;
  for (time_t start = time(nullptr); time(nullptr) - start < kPatienceSeconds; usleep(kPollMicroseconds))
    if (fcntl(descriptor, F_OFD_SETLK, &range) == 0 || errno != EAGAIN) break;
  return CacheLock(descriptor);
}

void Cache::trim() const {
  std::string stamp = folder_ + "/gort.trimmed";
  if (secondsUnused(stamp) < kDay) return;
  llvm::consumeError(writeFile(stamp, {}));
  removeEntriesUnusedFor(5 * kDay);
}

void Cache::clear() const { removeEntriesUnusedFor(LONG_MIN); }

// Goes by the shape of names, in case GORTCACHE is a folder that holds other files too.
void Cache::removeEntriesUnusedFor(long seconds) const {
  for (const load::FolderEntry& group : load::listFolder(folder_)) {
    if (!isHex(group.name, 2)) continue;
    for (const load::FolderEntry& entry : load::listFolder(folder_ + "/" + group.name)) {
      std::string path = entryPath(folder_, entry.name);
      if (isHex(llvm::StringRef(entry.name).split('.').first, kKeyLength) && secondsUnused(path) > seconds)
        unlink(path.c_str());
    }
  }
}

}  // namespace gort::driver
