#include "lower/static_data.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <string>

namespace gort::lower {
namespace {

// A longer run of zeros becomes an element of its own, so that a sparse array costs the compiler nothing.
constexpr uint64_t kMaxZerosInBytes = 64;

// False for a value that only the linker knows.
bool appendBytes(std::string& bytes, const llvm::Constant* value) {
  if (const auto* data = llvm::dyn_cast<llvm::ConstantDataSequential>(value)) {
    bytes += data->getRawDataValues();
    return true;
  }
  if (!llvm::isa<llvm::ConstantInt, llvm::ConstantFP>(value)) return false;
  const auto* real = llvm::dyn_cast<llvm::ConstantFP>(value);
  llvm::APInt bits = real ? real->getValue().bitcastToAPInt() : value->getUniqueInteger();
  for (unsigned at = 0; at < bits.getBitWidth(); at += 8)
    bytes += static_cast<char>(bits.extractBitsAsZExtValue(8, at));
  return true;
}

}  // namespace

void StaticData::put(uint64_t offset, llvm::Constant* value) {
  if (!value->isNullValue()) pieces_.push_back({offset, value});
}

void StaticData::put(uint64_t offset, llvm::ArrayRef<llvm::Constant*> words) {
  for (auto [index, word] : llvm::enumerate(words)) put(offset + index * 8, word);
}

void StaticData::putInteger(uint64_t offset, unsigned size, uint64_t value) {
  put(offset, llvm::ConstantInt::get(context_, llvm::APInt(size * 8, value, false, true)));
}

void StaticData::putBytes(uint64_t offset, llvm::StringRef bytes) {
  put(offset, llvm::ConstantDataArray::getString(context_, bytes, false));
}

void StaticData::putShortAddress(uint64_t offset, llvm::Constant* address) {
  put(offset, llvm::ConstantExpr::getPtrToInt(address, llvm::Type::getInt32Ty(context_)));
}

uint64_t StaticData::extend(uint64_t size, uint64_t align) {
  uint64_t offset = llvm::alignTo(size_, align);
  size_ = offset + size;
  return offset;
}

llvm::Constant* StaticData::finish() {
  llvm::sort(pieces_, [](const Piece& a, const Piece& b) { return a.offset < b.offset; });
  std::vector<llvm::Constant*> elements;
  std::string bytes;
  uint64_t bytesStart = 0;
  auto flush = [&] {
    if (!bytes.empty()) elements.push_back(llvm::ConstantDataArray::getString(context_, bytes, false));
    bytesStart += bytes.size();
    bytes.clear();
  };
  auto advanceTo = [&](uint64_t offset) {
    uint64_t gap = offset - bytesStart - bytes.size();
    if (gap <= kMaxZerosInBytes) {
      bytes.append(gap, '\0');
      return;
    }
    flush();
    elements.push_back(llvm::Constant::getNullValue(llvm::ArrayType::get(llvm::Type::getInt8Ty(context_), gap)));
    bytesStart = offset;
  };
  for (const Piece& piece : pieces_) {
    advanceTo(piece.offset);
    if (appendBytes(bytes, piece.value)) continue;
    flush();
    elements.push_back(piece.value);
    bytesStart += piece.value->getType()->isPointerTy() ? 8 : piece.value->getType()->getIntegerBitWidth() / 8;
  }
  // Distinct globals keep distinct addresses.
  advanceTo(std::max<uint64_t>(size_, 1));
  flush();
  return elements.size() == 1 ? elements[0] : llvm::ConstantStruct::getAnon(context_, elements, true);
}

llvm::Constant* offsetAddress(llvm::Constant* base, uint64_t offset) {
  llvm::LLVMContext& context = base->getContext();
  return llvm::ConstantExpr::getInBoundsGetElementPtr(llvm::Type::getInt8Ty(context), base,
                                                      llvm::ConstantInt::get(llvm::Type::getInt64Ty(context), offset));
}

}  // namespace gort::lower
