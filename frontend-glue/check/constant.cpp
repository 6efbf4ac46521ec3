// Constants hold integers that fit a word in place; larger ones and fractions use Boost.Multiprecision.
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CheckedArithmetic.h>

#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>

#include "check/arena.h"
#include "check/constant_math.h"
#include "lex/literal.h"

namespace gort::check {
namespace {

using BigInt = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;
using Kind = Constant::Kind;

int64_t bitLength(const BigInt& value) { return value.is_zero() ? 0 : int64_t(msb(abs(value))) + 1; }

// numerator / denominator * 2^exponent, in lowest terms and with both integers odd, or else zero. It is exact until
// the integers outgrow kExactBits; then it is rounded, so that no operation is ever slow.
class Real {
 public:
  Real(BigInt numerator = 0, BigInt denominator = 1, int64_t exponent = 0)
      : numerator_(std::move(numerator)), denominator_(std::move(denominator)), exponent_(exponent) {
    normalize();
  }

  int sign() const { return numerator_.sign(); }
  bool isInteger() const { return denominator_ == 1 && exponent_ >= 0; }
  BigInt integer() const { return numerator_ * (BigInt(1) << exponent_); }
  // Within one of the binary logarithm of the magnitude.
  int64_t scale() const { return bitLength(numerator_) - bitLength(denominator_) + exponent_; }
  llvm::hash_code hash() const {
    return llvm::hash_combine(hash_value(numerator_), hash_value(denominator_), exponent_);
  }

  Real operator-() const { return {-numerator_, denominator_, exponent_}; }
  Real operator-(const Real& other) const { return *this + -other; }
  Real operator*(const Real& other) const {
    return {numerator_ * other.numerator_, denominator_ * other.denominator_, exponent_ + other.exponent_};
  }
  Real operator/(const Real& other) const {
    return {numerator_ * other.denominator_ * other.sign(), denominator_ * abs(other.numerator_),
            exponent_ - other.exponent_};
  }
  Real operator+(const Real& other) const {
    if (sign() == 0 || other.sign() == 0) return sign() == 0 ? other : *this;
    if (exponent_ < other.exponent_) return other + *this;
    int64_t gap = exponent_ - other.exponent_;
    if (gap > 3 * kExactBits) return *this;
    return {numerator_ * other.denominator_ * (BigInt(1) << gap) + other.numerator_ * denominator_,
            denominator_ * other.denominator_, other.exponent_};
  }

  // Rounds to nearest even, to `bits` significant bits of which none is worth less than 2^leastExponent.
  Real rounded(int64_t bits, int64_t leastExponent) const {
    if (sign() == 0 || scale() < leastExponent - 2) return {};
    int64_t extra = bits + 2 - (scale() - exponent_);
    BigInt quotient;
    BigInt remainder;
    divide_qr(abs(numerator_) << std::max<int64_t>(extra, 0), denominator_ << std::max<int64_t>(-extra, 0), quotient,
              remainder);
    int64_t dropped = std::max(bitLength(quotient) - bits, leastExponent - (exponent_ - extra));
    BigInt kept = quotient >> dropped;
    bool aboveHalf = !remainder.is_zero() || int64_t(lsb(quotient)) < dropped - 1;
    if (bit_test(quotient, dropped - 1) && (aboveHalf || bit_test(kept, 0))) ++kept;
    return {kept * sign(), 1, exponent_ - extra + dropped};
  }

  Real roundedToFloat(unsigned bits) const { return bits == 32 ? rounded(24, -149) : rounded(53, -1074); }

  // The value has been rounded to a float.
  double toDouble() const {
    return std::ldexp(numerator_.convert_to<double>(), int(std::clamp<int64_t>(exponent_, -2000, 2000)));
  }

  // Six significant digits.
  std::string toString() const {
    char text[64];
    if (std::abs(scale()) < 1000)
      return {text, size_t(snprintf(text, sizeof text, "%.6g", roundedToFloat(64).toDouble()))};
    double mantissa = Real(numerator_, denominator_, exponent_ - scale()).roundedToFloat(64).toDouble();
    long double logarithm = std::log10(std::fabs(mantissa)) + scale() * std::log10(2.0L);
    long double power = std::floor(logarithm + 1e-7L);
    return {text,
            size_t(snprintf(text, sizeof text, "%.6Lge%+.0Lf", sign() * std::pow(10.0L, logarithm - power), power))};
  }

 private:
  static constexpr int64_t kExactBits = 8192;
  static constexpr int64_t kRoundedBits = 1024;

  void normalize() {
    if (numerator_.is_zero()) {
      denominator_ = 1;
      exponent_ = 0;
      return;
    }
    auto numeratorZeros = int64_t(lsb(abs(numerator_)));
    auto denominatorZeros = int64_t(lsb(denominator_));
    numerator_ = (abs(numerator_) >> numeratorZeros) * sign();
    denominator_ >>= denominatorZeros;
    exponent_ += numeratorZeros - denominatorZeros;
    if (denominator_ != 1) {
      BigInt common = gcd(abs(numerator_), denominator_);
      numerator_ /= common;
      denominator_ /= common;
    }
    if (std::max(bitLength(numerator_), bitLength(denominator_)) > kExactBits)
      *this = rounded(kRoundedBits, std::numeric_limits<int64_t>::min() / 2);
  }

  BigInt numerator_;
  BigInt denominator_;
  int64_t exponent_;
};

struct SmallConstant : Constant {
  constexpr SmallConstant(Kind kind, int64_t value) : Constant(kind, false, value) {}
};

struct BigIntConstant : Constant {
  explicit BigIntConstant(BigInt value) : Constant(Kind::Int, true, 0), value(std::move(value)) {}
  BigInt value;
};

struct FloatConstant : Constant {
  explicit FloatConstant(Real value) : Constant(Kind::Float, true, 0), value(std::move(value)) {}
  Real value;
};

struct ComplexConstant : Constant {
  ComplexConstant(const Constant* re, const Constant* im) : Constant(Kind::Complex, true, 0), re(re), im(im) {}
  const Constant* re;
  const Constant* im;
};

// A concatenation is joined on first use, so that a long chain of them takes linear time.
struct StringConstant : Constant {
  explicit StringConstant(llvm::StringRef text) : Constant(Kind::String, true, 0), length(text.size()), text(text) {}
  StringConstant(const StringConstant* left, const StringConstant* right)
      : Constant(Kind::String, true, 0), length(left->length + right->length), left(left), right(right) {}

  // Writes the text at `out`, which it then refers to.
  void joinInto(char* out) const {
    llvm::SmallVector<const StringConstant*, 16> pending{this};
    while (!pending.empty()) {
      const StringConstant* piece = pending.pop_back_val();
      if (piece->left) {
        pending.append({piece->right, piece->left});
        piece->text = {out, piece->length};
        piece->left = nullptr;
      } else {
        out = llvm::copy(piece->text, out);
      }
    }
  }

  size_t length;
  mutable llvm::StringRef text;
  mutable const StringConstant* left = nullptr;
  const StringConstant* right = nullptr;
};

const StringConstant* asStringConstant(const Constant* value) { return static_cast<const StringConstant*>(value); }

const Constant* makeBigInt(BigInt value) {
  if (value >= INT64_MIN && value <= INT64_MAX) return makeInt(value.convert_to<int64_t>());
  return make<BigIntConstant>(std::move(value));
}

const Constant* makeFloat(Real value) {
  if (value.scale() < -kMaxBinaryExponent) value = {};
  return make<FloatConstant>(std::move(value));
}

BigInt bigIntOf(const Constant* value) {
  return value->isSmallInt() ? BigInt(value->asInt64()) : static_cast<const BigIntConstant*>(value)->value;
}

// The real part.
Real realOf(const Constant* value) {
  value = value->real();
  return value->kind() == Kind::Int ? Real(bigIntOf(value)) : static_cast<const FloatConstant*>(value)->value;
}

BigInt parseDigits(llvm::StringRef digits, unsigned base) {
  BigInt value;
  for (char digit : digits)
    if (llvm::isHexDigit(digit)) value = value * base + llvm::hexDigitValue(digit);
  return value;
}

Real powerOfTen(uint64_t power) {
  Real result(1);
  for (Real square(10); power; power >>= 1) {
    if (power & 1) result = result * square;
    if (power > 1) square = square * square;
  }
  return result;
}

const Constant* parseFraction(llvm::StringRef text, unsigned base) {
  size_t mark = text.find_first_of(base == 16 ? "pP" : "eE");
  llvm::StringRef mantissa = text.take_front(mark);
  BigInt digits = parseDigits(mantissa, base);
  if (digits.is_zero()) return makeFloat({});
  llvm::StringRef written = text.substr(mantissa.size() + 1);
  BigInt magnitude = parseDigits(written, 10);
  bool isNegative = written.starts_with("-");
  if (magnitude > kMaxBinaryExponent) return isNegative ? makeFloat({}) : nullptr;
  int64_t exponent = magnitude.convert_to<int64_t>() * (isNegative ? -1 : 1);
  int64_t places = llvm::count_if(mantissa.split('.').second, llvm::isHexDigit);
  if (base == 16) return makeFloat({digits, 1, exponent - 4 * places});
  Real power = powerOfTen(std::abs(exponent - places));
  return makeFloat(exponent < places ? Real(digits) / power : Real(digits) * power);
}

std::optional<int64_t> foldSmall(int64_t x, Token op, int64_t y) {
  switch (op) {
    case Token::Add: return llvm::checkedAdd(x, y);
    case Token::Sub: return llvm::checkedSub(x, y);
    case Token::Mul: return llvm::checkedMul(x, y);
    case Token::Div: return y == -1 ? llvm::checkedMul(x, y) : x / y;
    case Token::Rem: return y == -1 ? 0 : x % y;
    case Token::And: return x & y;
    case Token::Or: return x | y;
    case Token::Xor: return x ^ y;
    default: return x & ~y;
  }
}

template <typename Number>
Number foldArithmetic(const Number& x, Token op, const Number& y) {
  return op == Token::Add ? x + y : op == Token::Sub ? x - y : op == Token::Mul ? x * y : x / y;
}

BigInt foldBig(const BigInt& x, Token op, const BigInt& y) {
  switch (op) {
    case Token::Rem: return x % y;
    case Token::And: return x & y;
    case Token::Or: return x | y;
    case Token::Xor: return x ^ y;
    case Token::AndNot: return x & (-y - 1);
    default: return foldArithmetic(x, op, y);
  }
}

const Constant* foldComplex(const Constant* x, Token op, const Constant* y) {
  Real a = realOf(x);
  Real b = realOf(x->imag());
  Real c = realOf(y);
  Real d = realOf(y->imag());
  auto result = [](Real re, Real im) { return makeComplex(makeFloat(std::move(re)), makeFloat(std::move(im))); };
  if (op == Token::Mul) return result(a * c - b * d, a * d + b * c);
  if (op != Token::Div) return result(foldArithmetic(a, op, c), foldArithmetic(b, op, d));
  Real norm = c * c + d * d;
  return result((a * c + b * d) / norm, (b * c - a * d) / norm);
}

// Negative, zero or positive. Values without an order give zero only if they are equal.
int order(const Constant* x, const Constant* y) {
  if (x->kind() == Kind::Bool) return x->asBool() != y->asBool();
  if (x->kind() == Kind::String) return x->asString().compare(y->asString());
  if (x->isSmallInt() && y->isSmallInt()) return (x->asInt64() > y->asInt64()) - (x->asInt64() < y->asInt64());
  if (x->kind() == Kind::Complex || y->kind() == Kind::Complex)
    return order(x->real(), y->real()) || order(x->imag(), y->imag());
  return (realOf(x) - realOf(y)).sign();
}

}  // namespace

llvm::StringRef Constant::asString() const {
  const StringConstant* string = asStringConstant(this);
  if (string->left) string->joinInto(static_cast<char*>(allocatePermanent(string->length, 1)));
  return string->text;
}

int64_t Constant::lowBits() const {
  if (kind_ == Kind::Bool) return small_;
  return int64_t((bigIntOf(toInt(this)) & BigInt(UINT64_MAX)).convert_to<uint64_t>());
}

double Constant::asDouble() const { return realOf(this).roundedToFloat(64).toDouble(); }
float Constant::asFloat() const { return float(realOf(this).roundedToFloat(32).toDouble()); }

const Constant* Constant::real() const {
  return kind_ == Kind::Complex ? static_cast<const ComplexConstant*>(this)->re : this;
}

const Constant* Constant::imag() const {
  return kind_ == Kind::Complex ? static_cast<const ComplexConstant*>(this)->im : makeInt(0);
}

int Constant::sign() const {
  if (!extended_) return (small_ > 0) - (small_ < 0);
  if (kind_ == Kind::Complex) return real()->sign() != 0 || imag()->sign() != 0;
  return realOf(this).sign();
}

std::string Constant::toString() const {
  constexpr size_t kLongestString = 64;
  switch (kind_) {
    case Kind::Bool: return asBool() ? "true" : "false";
    case Kind::String:
      return quote(asString().take_front(kLongestString)) + (asString().size() > kLongestString ? "..." : "");
    case Kind::Int: return bigIntOf(this).str();
    case Kind::Float: return realOf(this).toString();
    case Kind::Complex: break;
  }
  return "(" + real()->toString() + " + " + imag()->toString() + "i)";
}

const Constant* makeBool(bool value) {
  static constexpr SmallConstant kValues[] = {{Kind::Bool, 0}, {Kind::Bool, 1}};
  return &kValues[value];
}

const Constant* makeInt(int64_t value) {
  static const Constant* bytes[256];
  if (uint64_t(value) >= std::size(bytes)) return make<SmallConstant>(Kind::Int, value);
  if (!bytes[value]) bytes[value] = make<SmallConstant>(Kind::Int, value);
  return bytes[value];
}

const Constant* makeString(llvm::StringRef value) { return make<StringConstant>(persistText(value)); }

const Constant* makeComplex(const Constant* real, const Constant* imag) {
  return make<ComplexConstant>(toFloat(real), toFloat(imag));
}

const Constant* parseNumber(llvm::StringRef text, Token token) {
  if (token == Token::Imag) text = text.drop_back();
  unsigned base = text.consume_front_insensitive("0x")         ? 16
                  : text.consume_front_insensitive("0b")       ? 2
                  : text.consume_front_insensitive("0o")       ? 8
                  : token == Token::Int && text.front() == '0' ? 8
                                                               : 10;
  if (int64_t small = 0; token == Token::Int && !text.getAsInteger(base, small)) return makeInt(small);
  bool isWhole = token == Token::Int || base < 10;
  const Constant* value = isWhole ? makeBigInt(parseDigits(text, base)) : parseFraction(text, base);
  return value && token == Token::Imag ? makeComplex(makeInt(0), value) : value;
}

size_t stringLength(const Constant* value) { return asStringConstant(value)->length; }

const Constant* toInt(const Constant* value) {
  if (value->kind() == Kind::Int) return value;
  if (!toFloat(value)) return nullptr;
  // Above every float64 and every literal that is written out.
  constexpr int64_t kMaxScale = 4 * kMaxNumberLength;
  Real real = realOf(value);
  return real.isInteger() && real.scale() < kMaxScale ? makeBigInt(real.integer()) : nullptr;
}

const Constant* toFloat(const Constant* value) {
  if (!value->isNumeric() || value->imag()->sign() != 0) return nullptr;
  return value->kind() == Kind::Int ? makeFloat(realOf(value)) : value->real();
}

const Constant* toComplex(const Constant* value) {
  if (!value->isNumeric()) return nullptr;
  return value->kind() == Kind::Complex ? value : makeComplex(value, makeInt(0));
}

bool fitsInteger(const Constant* value, unsigned bits, bool isSigned) {
  if (!value->isSmallInt()) return !isSigned && value->sign() > 0 && bitLength(bigIntOf(value)) <= bits;
  int64_t small = value->asInt64();
  return isSigned ? llvm::isIntN(bits, small) : small >= 0 && llvm::isUIntN(bits, small);
}

const Constant* shiftLeft(const Constant* value, unsigned count) {
  return count < 63 ? fold(value, Token::Mul, makeInt(int64_t{1} << count))
                    : makeBigInt(bigIntOf(value) * (BigInt(1) << count));
}

const Constant* shiftRight(const Constant* value, unsigned count) {
  if (value->isSmallInt()) return makeInt(value->asInt64() >> std::min(count, 63U));
  BigInt big = bigIntOf(value);
  return makeBigInt(big.sign() < 0 ? -((-big - 1) >> count) - 1 : big >> count);
}

const Constant* roundToFloat(const Constant* value, unsigned bits) {
  Real rounded = realOf(value).roundedToFloat(bits);
  return rounded.scale() < (bits == 32 ? 128 : 1024) ? makeFloat(std::move(rounded)) : nullptr;
}

bool exceedsLimits(const Constant* value) {
  switch (value->kind()) {
    case Kind::Bool: break;
    case Kind::String: return stringLength(value) > kMaxStringLength;
    case Kind::Int: return !value->isSmallInt() && bitLength(bigIntOf(value)) > kMaxIntegerBits;
    case Kind::Float: return realOf(value).scale() >= kMaxBinaryExponent;
    case Kind::Complex: return exceedsLimits(value->real()) || exceedsLimits(value->imag());
  }
  return false;
}

const Constant* fold(const Constant* x, Token op, const Constant* y) {
  switch (std::max(x->kind(), y->kind())) {
    case Kind::Bool: return makeBool(op == Token::LogicalAnd ? x->asBool() && y->asBool() : x->asBool() || y->asBool());
    case Kind::String: return make<StringConstant>(asStringConstant(x), asStringConstant(y));
    case Kind::Float: return makeFloat(foldArithmetic(realOf(x), op, realOf(y)));
    case Kind::Complex: return foldComplex(x, op, y);
    case Kind::Int: break;
  }
  if (x->isSmallInt() && y->isSmallInt())
    if (std::optional<int64_t> result = foldSmall(x->asInt64(), op, y->asInt64())) return makeInt(*result);
  return makeBigInt(foldBig(bigIntOf(x), op, bigIntOf(y)));
}

bool compare(const Constant* x, Token op, const Constant* y) {
  int sign = order(x, y);
  switch (op) {
    case Token::Equal: return sign == 0;
    case Token::NotEqual: return sign != 0;
    case Token::Less: return sign < 0;
    case Token::LessEqual: return sign <= 0;
    case Token::Greater: return sign > 0;
    default: return sign >= 0;
  }
}

llvm::hash_code hashOf(const Constant* value) {
  if (value->kind() == Kind::String) return llvm::hash_value(value->asString());
  if (value->kind() == Kind::Bool || value->kind() == Kind::Int) return llvm::hash_value(value->asInt64());
  return llvm::hash_combine(realOf(value).hash(), realOf(value->imag()).hash());
}

}  // namespace gort::check
