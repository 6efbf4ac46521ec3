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

bool isRegisteredCode(uintptr_t pc) { return findFunction(pc) != nullptr; }

bool isPreemptible(uintptr_t pc) { return CodePoint(pc).preemptible() || isInPreemptibleRange(pc); }

uintptr_t faultHandler(uintptr_t pc) { return CodePoint(pc).faultHandler(); }

}  // namespace gort
