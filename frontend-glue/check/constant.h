// The exact values of constant expressions. They are immutable and live as long as the process.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <string>

namespace gort::check {

// A typed constant has the kind that its type calls for, and is rounded to that type. One whose type is a type
// parameter may have any numeric kind, so each numeric accessor takes them all.
class Constant {
 public:
  enum class Kind : uint8_t { Bool, String, Int, Float, Complex };

  Kind kind() const { return kind_; }
  bool isNumeric() const { return kind_ >= Kind::Int; }

  bool asBool() const { return small_ != 0; }
  llvm::StringRef asString() const;
  // The low 64 bits of an integral value.
  int64_t asInt64() const { return isSmallInt() ? small_ : lowBits(); }
  uint64_t asUint64() const { return asInt64(); }
  // The nearest value to the real part, never a negative zero.
  double asDouble() const;
  float asFloat() const;
  const Constant* real() const;
  const Constant* imag() const;

  // Whether it has kind Int and fits an int64_t.
  bool isSmallInt() const { return kind_ == Kind::Int && !extended_; }
  // -1, 0 or 1; a complex value is 0 only if both parts are.
  int sign() const;
  // A short form for diagnostics.
  std::string toString() const;

 protected:
  constexpr Constant(Kind kind, bool extended, int64_t small) : kind_(kind), extended_(extended), small_(small) {}

 private:
  int64_t lowBits() const;

  Kind kind_;
  bool extended_;  // the value is in a derived class
  int64_t small_;
};

}  // namespace gort::check
