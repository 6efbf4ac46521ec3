// Go's types as DWARF describes them, with the names that gc uses, since debuggers know those.
#pragma once

#include <llvm/IR/DIBuilder.h>

#include "lower/shape.h"

namespace gort::lower {

class DebugTypes {
 public:
  explicit DebugTypes(llvm::DIBuilder& builder) : builder_(builder) {}
  llvm::DIType* describe(const Type* type);

 private:
  struct Member {
    llvm::StringRef name;
    const Type* type;
    uint64_t offset;
  };

  llvm::DIType* describeBasic(const Type* type, const std::string& name);
  llvm::DIType* describeRecord(const Type* type, const std::string& name, llvm::ArrayRef<Member> members);
  llvm::DIType* alias(const Type* target, const std::string& name);
  llvm::DIType* opaquePointer(const std::string& name);

  llvm::DIBuilder& builder_;
  llvm::DenseMap<const Type*, llvm::TypedTrackingMDRef<llvm::DIType>> known_;
  llvm::SmallPtrSet<const Type*, 8> inProgress_;
};

}  // namespace gort::lower
