#pragma once

#include <unordered_set>

#include "check/constant_math.h"
#include "check/operand.h"

namespace gort::check {

// Finds repeats among the constant keys of a map literal or the cases of a switch.
class ConstantSet {
 public:
  // Returns the earlier expression that has the same type and value, or else adds `x` and returns null.
  const ast::Expr* add(const Operand& x) {
    auto [entry, isNew] = entries_.insert({x.type, x.value, x.expr});
    return isNew ? nullptr : entry->expr;
  }

 private:
  struct Entry {
    const Type* type;
    const Constant* value;
    const ast::Expr* expr;

    bool operator==(const Entry& other) const {
      return type == other.type && compare(value, Token::Equal, other.value);
    }
  };

  struct Hash {
    size_t operator()(const Entry& entry) const { return hashOf(entry.value); }
  };

  std::unordered_set<Entry, Hash> entries_;
};

}  // namespace gort::check
