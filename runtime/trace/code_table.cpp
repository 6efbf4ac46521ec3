#include "trace/code_table.h"

#include "trace/code.h"
#include "trace/frame_map.h"
#include "trace/range_list.h"

namespace gort {
namespace {

RangeList<gort_function> tables;
RangeList<char> preemptibleRanges;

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

struct Row {
  uintptr_t address;
  int32_t lineChange = 0;
  uint32_t site = 0;
  uint32_t state = GORT_STATE_FRAMELESS;
  uintptr_t faultHandler = 0;
};

// Visits those that begin at or before `last`, an address in the function. The final row is past it, and ends the loop.
template <typename Visit>
void forEachRow(uintptr_t entry, const char* details, uintptr_t last, Visit visit) {
  const size_t siteCount = readUnaligned<gort_code_details>(details).site_count;
  const char* at = details + sizeof(gort_code_details) + siteCount * sizeof(gort_code_site);
  for (Row row{entry}; (row.address += readNumber(at)) <= last;) {
    const uint64_t head = readNumber(at);
    const uint64_t zigzag = head >> GORT_ROW_FLAG_BITS;
    row.lineChange = static_cast<int32_t>((zigzag >> 1) ^ -(zigzag & 1));
    if (head & GORT_ROW_SITE) row.site = readNumber(at);
    if (head & GORT_ROW_STATE) row.state = readNumber(at);
    row.faultHandler = (head & GORT_ROW_FAULT) != 0 ? entry + readNumber(at) : 0;
    visit(row);
  }
}

// What the rows say about recently seen addresses, since programs that log ask about the same few again and again.
// An entry is one word, so it is never torn; relaxed, since the tables do not change.
struct alignas(uint64_t) KnownPoint {
  uint64_t page : 20;
  uint64_t line : 22;
  uint64_t site : 13;
  uint64_t state : 8;
  uint64_t startsRow : 1;
};
constexpr size_t kKnownPoints = 4096;
std::atomic<KnownPoint> knownPoints[kKnownPoints];

const gort_function* findFunction(uintptr_t pc) {
  return tables.find([pc](const gort_function* low, const gort_function* end) {
    for (size_t count = end - low; count > 1; count -= count / 2) {
      if (entryOf(low[count / 2]) <= pc) low += count / 2;
    }
    return pc - entryOf(*low) < low->size ? low : nullptr;
  });
}

bool isInPreemptibleRange(uintptr_t pc) {
  const auto* at = reinterpret_cast<const char*>(pc);
  return preemptibleRanges.find(
             [at](const char* start, const char* end) { return start <= at && at < end ? at : nullptr; }) != nullptr;
}

}  // namespace

bool registerCode(const gort_function* first, const gort_function* end) { return tables.add(first, end); }

bool allowPreemption(const void* start, const void* end) {
  return preemptibleRanges.add(static_cast<const char*>(start), static_cast<const char*>(end));
}

CodePoint::CodePoint(uintptr_t pc) {
  const gort_function* function = findFunction(pc);
  if (function == nullptr) return;
  entry_ = entryOf(*function);
  details_ = followOffset(&function->details);
  readRows(pc);
}

void CodePoint::readRows(uintptr_t pc) {
  std::atomic<KnownPoint>& entry = knownPoints[pc % kKnownPoints];
  if (const KnownPoint known = entry.load(std::memory_order_relaxed); known.page == pc / kKnownPoints) {
    line_ = known.line;
    site_ = known.site;
    state_ = known.state;
    startsRow_ = known.startsRow;
    return;
  }
  line_ = frame().start_line;
  forEachRow(entry_, details_, pc, [&](const Row& row) {
    line_ += row.lineChange;
    site_ = row.site;
    state_ = row.state;
    startsRow_ = row.address == pc;
    if (startsRow_) faultHandler_ = row.faultHandler;
  });
  const KnownPoint known{pc / kKnownPoints, static_cast<uint64_t>(line_), site_, state_, startsRow_};
  const bool fits =
      known.page == pc / kKnownPoints && known.line == line_ && known.site == site_ && known.state == state_;
  if (fits && faultHandler_ == 0) entry.store(known, std::memory_order_relaxed);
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

CallSite::CallSite(uintptr_t returnAddress) {
  const gort_function* function = findFunction(returnAddress - 1);
  if (function == nullptr) return;
  const char* details = followOffset(&function->details);
  const uint32_t offset = readUnaligned<gort_code_details>(details).frame_map;
  if (offset == 0) return;
  map_ = details + offset;
  const size_t slots = map().slot_count;
  const char* at = map_ + sizeof(gort_frame_map) + slots * sizeof(gort_frame_slot);
  for (uintptr_t address = entryOf(*function); *at != 0 && address < returnAddress;) {
    address += readNumber(at);
    if (address == returnAddress) liveBits_ = at;
    at += (GORT_SAVED_REGISTERS + 2 * slots + CHAR_BIT - 1) / CHAR_BIT;
  }
}

void forEachCodeRange(FunctionRef<void(uintptr_t start, uintptr_t end)> visit) {
  tables.find([&](const gort_function* first, const gort_function* end) -> const gort_function* {
    visit(entryOf(*first), entryOf(end[-1]) + end[-1].size);
    return nullptr;
  });
}

void forEachSwitchPoint(FunctionRef<void(uintptr_t)> visit) {
  tables.find([&](const gort_function* first, const gort_function* end) -> const gort_function* {
    for (const gort_function* function = first; function != end; ++function) {
      const char* details = followOffset(&function->details);
      if (!readUnaligned<gort_code_details>(details).has_switch_points) continue;
      forEachRow(entryOf(*function), details, entryOf(*function) + function->size - 1, [&](const Row& row) {
        if (row.state & GORT_STATE_SWITCH_POINT) visit(row.address);
      });
    }
    return nullptr;
  });
}

bool isRegisteredCode(uintptr_t pc) { return findFunction(pc) != nullptr; }

bool isPreemptible(uintptr_t pc) { return CodePoint(pc).preemptible() || isInPreemptibleRange(pc); }

uintptr_t faultHandler(uintptr_t pc) { return CodePoint(pc).faultHandler(); }

}  // namespace gort
