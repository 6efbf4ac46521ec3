#pragma once

#include <llvm/ADT/DenseMap.h>

#include "check/object.h"

namespace gort::check {

// The names of all blocks that are open in a declaration. Lookup takes constant time at any depth.
class LocalScope {
 public:
  class Block {
   public:
    explicit Block(LocalScope& scope)
        : scope_(scope), outerStart_(std::exchange(scope.start_, scope.bindings_.size())) {}
    Block(const Block&) = delete;
    ~Block() {
      while (scope_.bindings_.size() > scope_.start_) {
        Binding binding = scope_.bindings_.pop_back_val();
        scope_.visible_[binding.object->name] = binding.shadowed;
      }
      scope_.start_ = outerStart_;
    }

   private:
    LocalScope& scope_;
    size_t outerStart_;
  };

  Object* lookup(Name name) const { return lookupFrom(0, name); }
  Object* lookupInBlock(Name name) const { return lookupFrom(start_, name); }

  void bind(Object* object) {
    bindings_.push_back({object, std::exchange(visible_[object->name], bindings_.size() + 1)});
  }

  template <typename Visit>
  void forEach(Visit visit) const {
    for (const Binding& binding : bindings_) visit(binding.object);
  }

 private:
  struct Binding {
    Object* object;
    size_t shadowed;  // what visible_ held before
  };

  Object* lookupFrom(size_t first, Name name) const {
    size_t position = visible_.lookup(name);
    return position > first ? bindings_[position - 1].object : nullptr;
  }

  llvm::SmallVector<Binding, 16> bindings_;
  llvm::SmallDenseMap<Name, size_t, 16> visible_;  // positions in bindings_, counted from 1
  size_t start_ = 0;                               // of the innermost block
};

}  // namespace gort::check
