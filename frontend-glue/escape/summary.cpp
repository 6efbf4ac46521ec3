// Summaries in the build cache: for each function of the package, in order, a header and then its leaks.
#include "escape/summary.h"

#include "check/package.h"
#include "escape/escape.h"

namespace gort::escape {
namespace {

struct Header {
  uint32_t params;
  uint32_t returnedFunc;
  uint32_t inCycle;
};

template <typename T>
void append(std::string& bytes, llvm::ArrayRef<T> items) {
  bytes += llvm::StringRef(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
}

bool takeLeaks(llvm::StringRef& bytes, size_t count, llvm::ArrayRef<Leaks>& leaks) {
  static_assert(alignof(Leaks) == 1);
  if (bytes.size() < count * sizeof(Leaks)) return false;
  leaks = {reinterpret_cast<const Leaks*>(bytes.data()), count};
  bytes = bytes.drop_front(count * sizeof(Leaks));
  return true;
}

}  // namespace

llvm::BumpPtrAllocator& resultArena() {
  static auto* arena = new llvm::BumpPtrAllocator;
  return *arena;
}

std::string encodeSummaries(const check::Package& package) {
  std::string bytes;
  for (const check::Object* object : package.objects) {
    auto* func = llvm::dyn_cast<check::Func>(object);
    if (!func) continue;
    const Summary& summary = *func->escapeSummary;
    append<Header>(bytes,
                   Header{uint32_t(summary.params.size()), uint32_t(summary.returnedFunc.size()), summary.inCycle});
    append(bytes, summary.params);
    append(bytes, summary.returnedFunc);
  }
  return bytes;
}

bool decodeSummaries(check::Package& package, llvm::StringRef bytes) {
  bytes = bytes.copy(resultArena());
  std::vector<std::pair<check::Func*, Summary*>> decoded;
  for (check::Object* object : package.objects) {
    auto* func = llvm::dyn_cast<check::Func>(object);
    if (!func) continue;
    Header header;
    if (bytes.size() < sizeof header) return false;
    std::memcpy(&header, bytes.data(), sizeof header);
    bytes = bytes.drop_front(sizeof header);
    auto* summary = new (resultArena()) Summary{.inCycle = header.inCycle != 0};
    if (!takeLeaks(bytes, header.params, summary->params)) return false;
    if (!takeLeaks(bytes, header.returnedFunc, summary->returnedFunc)) return false;
    decoded.emplace_back(func, summary);
  }
  if (!bytes.empty()) return false;
  for (auto [func, summary] : decoded) func->escapeSummary = summary;
  return true;
}

}  // namespace gort::escape
