#include "backend/frame_map.h"

#include <gort/code_table.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/TargetFrameLowering.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

#include "backend/saved_registers.h"

namespace gort::backend {
namespace {

using namespace llvm;

constexpr int64_t kWordBytes = 8;
constexpr uint64_t kLargestFrame = INT16_MAX * kWordBytes;

template <class Record>
void append(std::string& bytes, const Record& record) {
  static_assert(std::has_unique_object_representations_v<Record>, "padding would make builds differ");
  bytes.append(reinterpret_cast<const char*>(&record), sizeof record);
}

class Layout {
 public:
  explicit Layout(const MachineFunction& function) : function_(function), frame_(function.getFrameInfo()) {}

  // False if the format cannot describe this frame.
  bool describe() {
    const TargetSubtargetInfo& target = function_.getSubtarget();
    if (!target.getFrameLowering()->hasFP(function_) || target.getRegisterInfo()->hasStackRealignment(function_) ||
        frame_.hasVarSizedObjects() || frame_.getStackSize() > kLargestFrame)
      return false;
    for (const CalleeSavedInfo& saved : frame_.getCalleeSavedInfo()) {
      const std::optional<unsigned> index = savedRegisterIndex(function_, saved.getReg());
      if (!index) return false;
      header_.saved[*index] = reach(bytesBelow(saved.getFrameIdx()));
    }
    for (int index = 0; index < frame_.getObjectIndexEnd(); ++index) {
      if (!frame_.isDeadObjectIndex(index) && frame_.getObjectSize(index) >= kWordBytes) addSlot(index);
    }
    // Below the slots lie the arguments of calls, or else only padding.
    if (frame_.getMaxCallFrameSize() == 0) reach(static_cast<int64_t>(frame_.getStackSize()) - kWordBytes);
    header_.slot_count = indexes_.size();
    return indexes_.size() <= GORT_MOST_FRAME_SLOTS;
  }

  std::string encode() const {
    std::string bytes;
    append(bytes, header_);
    return bytes + slots_;
  }

  std::string encodeCall(const BitVector& registers, const SlotLiveness::Slots& slots) const {
    std::string bits(divideCeil(GORT_SAVED_REGISTERS + 2 * indexes_.size(), CHAR_BIT), 0);
    auto set = [&](size_t bit) {
      bits[bit / CHAR_BIT] = static_cast<char>(bits[bit / CHAR_BIT] | 1 << bit % CHAR_BIT);
    };
    for (unsigned index : registers.set_bits()) set(index);
    for (auto [position, index] : enumerate(indexes_)) {
      if (index >= slots.live.size() || slots.live[index]) {
        set(GORT_SAVED_REGISTERS + 2 * position);
      } else if (index < slots.inScope.size() && slots.inScope[index]) {
        set(GORT_SAVED_REGISTERS + 2 * position + 1);
      }
    }
    return bits;
  }

 private:
  int64_t bytesBelow(int index) const {
    Register base;
    return -function_.getSubtarget().getFrameLowering()->getFrameIndexReference(function_, index, base).getFixed();
  }

  // Returns the word that holds that byte, and makes the map cover it.
  uint16_t reach(int64_t bytes) {
    const auto depth = static_cast<uint16_t>(divideCeilSigned(bytes, kWordBytes));
    header_.depth = std::max(header_.depth, depth);
    return depth;
  }

  void addSlot(int index) {
    const uint16_t depth = reach(bytesBelow(index));
    const auto words = static_cast<uint16_t>(depth - (bytesBelow(index) - frame_.getObjectSize(index)) / kWordBytes);
    append(slots_, gort_frame_slot{.depth = depth, .words = words});
    indexes_.push_back(index);
  }

  const MachineFunction& function_;
  const MachineFrameInfo& frame_;
  gort_frame_map header_ = {};
  std::string slots_;
  SmallVector<unsigned, 16> indexes_;
};

}  // namespace

FrameMap FrameMap::of(const MachineFunction& function, const SlotLiveness& liveness) {
  FrameMap map;
  Layout layout(function);
  if (!function.getFrameInfo().hasCalls() || !layout.describe()) return map;
  forEachCallWithLiveRegisters(function, Reads::WholeWords, [&](const MachineInstr& call, const BitVector& registers) {
    if (const auto* slots = liveness.during(call)) map.calls[&call] = layout.encodeCall(registers, *slots);
  });
  map.layout = layout.encode();
  return map;
}

}  // namespace gort::backend
