#include "trace/code_table.h"

#include <atomic>

#include "trace/code.h"

namespace gort {
namespace {

constexpr size_t kMaxTables = 64;

// A slot is claimed by setting `first` and published by setting `end`; neither changes again.
struct Table {
  std::atomic<const gort_function*> first;
  std::atomic<const gort_function*> end;  // Release in registerCode, acquire in findFunction.
};
Table tables[kMaxTables];

template <typename T>
T readUnaligned(const char* at) {
  T value;
  __builtin_memcpy(&value, at, sizeof value);
  return value;
}

const char* followOffset(const void* field) {
  const auto* at = static_cast<const char*>(field);
  return at + readUnaligned<int32_t>(at);
}

uintptr_t entryOf(const gort_function& function) { return reinterpret_cast<uintptr_t>(followOffset(&function.entry)); }

uint64_t readNumber(const char*& at) {
  uint64_t value = 0;
  for (unsigned shift = 0;; shift += 7) {
    const auto byte = static_cast<uint8_t>(*at++);
    value |= uint64_t{byte & 0x7fu} << shift;
    if (byte < 0x80) return value;
  }
}

const gort_function* findFunction(uintptr_t pc) {
  for (const Table& table : tables) {
    const gort_function* end = table.end.load(std::memory_order_acquire);
    const gort_function* low = table.first.load(std::memory_order_relaxed);
    if (low == nullptr) break;
    if (end == nullptr) continue;
    for (size_t count = end - low; count > 1; count -= count / 2) {
      if (entryOf(low[count / 2]) <= pc) low += count / 2;
    }
    if (pc - entryOf(*low) < low->size) return low;
  }
  return nullptr;
}

}  // namespace

gort_status registerCode(const gort_function* first, const gort_function* end) {
  if (first == end) return GORT_OK;
  for (Table& table : tables) {
    const gort_function* owner = nullptr;
    if (table.first.compare_exchange_strong(owner, first, std::memory_order_relaxed)) {
      table.end.store(end, std::memory_order_release);
      return GORT_OK;
    }
    if (owner == first) return GORT_OK;
  }
  return GORT_NO_MEMORY;
}

CodePoint::CodePoint(uintptr_t pc) {
  const gort_function* function = findFunction(pc);
  if (function == nullptr) return;
  entry_ = entryOf(*function);
  details_ = followOffset(&function->details);
  line_ = frame().start_line;
  readRows(pc);
}

// The last row is at the end of the function, past every `pc`, so it stops the loop.
void CodePoint::readRows(uintptr_t pc) {
  const size_t siteCount = readUnaligned<gort_code_details>(details_).site_count;
  const char* at = details_ + sizeof(gort_code_details) + siteCount * sizeof(gort_code_site);
  for (uintptr_t address = entry_; (address += readNumber(at)) <= pc;) {
    const uint64_t head = readNumber(at);
    const uint64_t zigzag = head >> GORT_ROW_FLAG_BITS;
    line_ += static_cast<int32_t>((zigzag >> 1) ^ -(zigzag & 1));
    if (head & GORT_ROW_SITE) site_ = readNumber(at);
    if (head & GORT_ROW_STATE) state_ = readNumber(at);
    startsRow_ = address == pc;
    if (head & GORT_ROW_FAULT) {
      const uintptr_t handler = entry_ + readNumber(at);
      if (startsRow_) faultHandler_ = handler;
    }
  }
}

bool CodePoint::preemptible() const {
  return known() && readUnaligned<gort_code_details>(details_).preemptible &&
         (startsRow_ || (state_ & GORT_STATE_INDIVISIBLE) == 0);
}

gort_code_site CodePoint::site() const {
  return readUnaligned<gort_code_site>(details_ + sizeof(gort_code_details) + site_ * sizeof(gort_code_site));
}

gort_frame CodePoint::frame() const {
  const gort_code_site current = site();
  const char* pool = followOffset(details_);
  const auto source = readUnaligned<gort_code_source>(pool + current.source);
  return {.function = pool + source.function,
          .file = pool + source.file,
          .entry = entry_,
          .line = line_,
          .start_line = static_cast<int32_t>(source.start_line),
          .flags = source.flags | (current.caller != 0 ? GORT_FRAME_INLINED : 0)};
}

bool CodePoint::leaveInlinedFrame() {
  const gort_code_site current = site();
  if (current.caller == 0) return false;
  site_ = current.caller - 1;
  line_ = static_cast<int32_t>(current.call_line);
  return true;
}

bool isRegisteredCode(uintptr_t pc) { return findFunction(pc) != nullptr; }

bool isPreemptible(uintptr_t pc) { return CodePoint(pc).preemptible(); }

uintptr_t faultHandler(uintptr_t pc) { return CodePoint(pc).faultHandler(); }

}  // namespace gort
