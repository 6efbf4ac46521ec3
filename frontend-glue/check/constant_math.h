// Making constants, and computing with them.
#pragma once

#include <llvm/ADT/Hashing.h>

#include "check/constant.h"
#include "lex/token.h"

namespace gort::check {

// The limits on constants. The first two are gc's.
constexpr unsigned kMaxIntegerBits = 512;
constexpr size_t kMaxNumberLength = 10000;
constexpr int64_t kMaxBinaryExponent = int64_t{1} << 31;
constexpr size_t kMaxStringLength = size_t{1} << 30;

const Constant* makeBool(bool value);
const Constant* makeInt(int64_t value);
const Constant* makeString(llvm::StringRef value);
const Constant* makeComplex(const Constant* real, const Constant* imag);

// `text` is an Int, Float or Imag literal that the lexer accepted. Null if its exponent is out of range.
const Constant* parseNumber(llvm::StringRef text, Token token);

// Does not join the pieces of a concatenation, as asString does.
size_t stringLength(const Constant* value);

// The same number with another kind, or null if it has no such form.
const Constant* toInt(const Constant* value);
const Constant* toFloat(const Constant* value);
const Constant* toComplex(const Constant* value);

// For values of kind Int.
bool fitsInteger(const Constant* value, unsigned bits, bool isSigned);
const Constant* shiftLeft(const Constant* value, unsigned count);
const Constant* shiftRight(const Constant* value, unsigned count);

// The nearest float32 or float64 to a value of kind Int or Float; null if that is infinite.
const Constant* roundToFloat(const Constant* value, unsigned bits);

bool exceedsLimits(const Constant* value);

// Numeric operands may differ in kind. Two of kind Int divide as integers. A divisor is not zero.
const Constant* fold(const Constant* x, Token op, const Constant* y);
bool compare(const Constant* x, Token op, const Constant* y);

// Equal values of one kind have equal hashes.
llvm::hash_code hashOf(const Constant* value);

}  // namespace gort::check
