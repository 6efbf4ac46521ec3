// Finds what a code table says about the frame of a function that is in a call.
#pragma once

#include <gort/code_table.h>

#include <climits>
#include <cstring>

namespace gort {

class CallSite {
 public:
  CallSite() = default;
  explicit CallSite(uintptr_t returnAddress);

  bool known() const { return liveBits_ != nullptr; }

  gort_frame_map map() const { return read<gort_frame_map>(0); }
  gort_frame_slot slot(size_t index) const {
    return read<gort_frame_slot>(sizeof(gort_frame_map) + index * sizeof(gort_frame_slot));
  }
  bool registerIsLive(size_t index) const { return bit(index); }
  bool slotIsLive(size_t index) const { return bit(GORT_SAVED_REGISTERS + 2 * index); }
  bool slotLivesIfPointedTo(size_t index) const { return bit(GORT_SAVED_REGISTERS + 2 * index + 1); }

 private:
  bool bit(size_t index) const { return (liveBits_[index / CHAR_BIT] >> index % CHAR_BIT & 1) != 0; }

  template <class Record>
  Record read(size_t offset) const {
    Record record;
    memcpy(&record, map_ + offset, sizeof record);
    return record;
  }

  const char* map_ = nullptr;
  const char* liveBits_ = nullptr;
};

// Goroutines of one kind wait in the same few calls.
class CallSiteCache {
 public:
  const CallSite& at(uintptr_t returnAddress) {
    Entry& entry = entries_[returnAddress * 0x9e3779b97f4a7c15 >> (64 - kIndexBits)];
    if (entry.returnAddress != returnAddress) entry = {returnAddress, CallSite(returnAddress)};
    return entry.site;
  }

 private:
  static constexpr int kIndexBits = 8;

  struct Entry {
    uintptr_t returnAddress = 0;
    CallSite site;
  };
  Entry entries_[1 << kIndexBits];
};

}  // namespace gort
