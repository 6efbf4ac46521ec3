// The bytes and addresses that a global starts with. What is not set is zero.
#pragma once

#include <llvm/IR/Constants.h>

#include <vector>

namespace gort::lower {

class StaticData {
 public:
  StaticData(llvm::LLVMContext& context, uint64_t size) : context_(context), size_(size) {}

  // Pieces must not overlap.
  void put(uint64_t offset, llvm::Constant* value);
  void put(uint64_t offset, llvm::ArrayRef<llvm::Constant*> words);
  void putInteger(uint64_t offset, unsigned size, uint64_t value);
  void putBytes(uint64_t offset, llvm::StringRef bytes);
  // As the absolute 32-bit address that reflect calls an offset.
  void putShortAddress(uint64_t offset, llvm::Constant* address);

  // Makes the data longer, and returns the offset of the new part.
  uint64_t extend(uint64_t size, uint64_t align = 1);

  bool isZero() const { return pieces_.empty(); }
  llvm::Constant* finish();

 private:
  struct Piece {
    uint64_t offset;
    llvm::Constant* value;
  };

  llvm::LLVMContext& context_;
  uint64_t size_;
  std::vector<Piece> pieces_;
};

llvm::Constant* offsetAddress(llvm::Constant* base, uint64_t offset);

}  // namespace gort::lower
