// Constant arithmetic against independent oracles: LLVM's wide integers, and the processor's and libc's floats.
#include <gtest/gtest.h>
#include <llvm/ADT/APInt.h>
#include <llvm/ADT/StringExtras.h>

#include <bit>
#include <cmath>
#include <random>

#include "check/constant_math.h"

namespace gort::check {
namespace {

constexpr int kRounds = 2000;
constexpr unsigned kWidth = 512;

class ConstantTest : public testing::Test {
 protected:
  // GoogleTest picks the seed, and takes another from --gtest_random_seed.
  ConstantTest() : seed_(testing::UnitTest::GetInstance()->random_seed()), random_(seed_) {}
  void TearDown() override {
    if (HasFailure()) printf("repeat with --gtest_random_seed=%d\n", seed_);
  }

  // Often next to a power of two, where representations change.
  llvm::APInt randomInteger() {
    constexpr unsigned kEdges[] = {0, 1, 31, 32, 62, 63, 64, 127, 128};
    llvm::APInt value(kWidth, {random_(), random_(), random_()});
    value.lshrInPlace(random_() % 192);
    if (random_() % 2)
      value = llvm::APInt::getOneBitSet(kWidth, kEdges[random_() % std::size(kEdges)]) + random_() % 3 - 1;
    return random_() % 2 ? -value : value;
  }

  template <typename Float, typename Bits>
  Float randomFinite() {
    Float value = std::bit_cast<Float>(Bits(random_()));
    return std::isfinite(value) && value != 0 ? value : randomFinite<Float, Bits>();
  }

  int seed_;
  std::mt19937_64 random_;
};

const Constant* withSign(const Constant* magnitude, bool negative) {
  return negative ? fold(makeInt(0), Token::Sub, magnitude) : magnitude;
}

std::string decimal(const llvm::APInt& value) { return llvm::toString(value, 10, true); }

const Constant* constantOf(const llvm::APInt& value) {
  return withSign(parseNumber(decimal(value.abs()), Token::Int), value.isNegative());
}

const Constant* constantOf(double value) {
  char text[40];
  snprintf(text, sizeof text, "%a", std::fabs(value));
  return withSign(parseNumber(text, Token::Float), value < 0);
}

TEST_F(ConstantTest, IntegersAgreeWithWideArithmetic) {
  for (int round = 0; round < kRounds && !HasFailure(); ++round) {
    llvm::APInt a = randomInteger();
    llvm::APInt b = randomInteger();
    SCOPED_TRACE(decimal(a) + " and " + decimal(b));
    const Constant* x = constantOf(a);
    const Constant* y = constantOf(b);
    std::vector<std::pair<Token, llvm::APInt>> results = {
        {Token::Add, a + b}, {Token::Sub, a - b}, {Token::Mul, a * b},    {Token::And, a & b},
        {Token::Or, a | b},  {Token::Xor, a ^ b}, {Token::AndNot, a & ~b}};
    if (!b.isZero()) results.insert(results.end(), {{Token::Div, a.sdiv(b)}, {Token::Rem, a.srem(b)}});
    for (const auto& [op, wanted] : results) {
      EXPECT_EQ(fold(x, op, y)->toString(), decimal(wanted)) << spelling(op);
      EXPECT_EQ(fold(x, op, y)->isSmallInt(), wanted.isSignedIntN(64)) << spelling(op);
    }
    unsigned count = random_() % 200;
    EXPECT_EQ(shiftLeft(x, count)->toString(), decimal(a.shl(count))) << count;
    EXPECT_EQ(shiftRight(x, count)->toString(), decimal(a.ashr(count))) << count;
    EXPECT_EQ(compare(x, Token::Less, y), a.slt(b));
    EXPECT_EQ(x->asUint64(), a.trunc(64).getZExtValue());
    for (unsigned bits : {8, 32, 64}) {
      EXPECT_EQ(fitsInteger(x, bits, true), a.isSignedIntN(bits));
      EXPECT_EQ(fitsInteger(x, bits, false), a.isIntN(bits));
    }
  }
}

// The processor rounds the exact result of each operation, subnormal and overflowing ones included.
TEST_F(ConstantTest, RoundingAgreesWithTheProcessor) {
  auto check = [](auto a, auto b) {
    for (auto [op, wanted] :
         {std::pair(Token::Add, a + b), {Token::Sub, a - b}, {Token::Mul, a * b}, {Token::Div, a / b}}) {
      const Constant* rounded = roundToFloat(fold(constantOf(a), op, constantOf(b)), 8 * sizeof a);
      ASSERT_EQ(rounded == nullptr, std::isinf(wanted)) << a << spelling(op) << b;
      if (rounded) EXPECT_EQ(rounded->asDouble(), wanted) << a << spelling(op) << b;
    }
  };
  for (int round = 0; round < kRounds && !HasFailure(); ++round) {
    check(randomFinite<double, uint64_t>(), randomFinite<double, uint64_t>());
    check(randomFinite<float, uint32_t>(), randomFinite<float, uint32_t>());
  }
}

TEST_F(ConstantTest, DecimalLiteralsAgreeWithLibc) {
  for (int round = 0; round < kRounds && !HasFailure(); ++round) {
    std::string text = std::to_string(random_() % 10) + "." + std::to_string(random_()) + "e" +
                       std::to_string(int(random_() % 630) - 330);
    const Constant* value = parseNumber(text, Token::Float);
    EXPECT_EQ(value->asDouble(), strtod(text.c_str(), nullptr)) << text;
    EXPECT_EQ(value->asFloat(), strtof(text.c_str(), nullptr)) << text;
  }
}

TEST_F(ConstantTest, DivisionIsExact) {
  for (int round = 0; round < kRounds / 10 && !HasFailure(); ++round) {
    const Constant* x = makeComplex(constantOf(randomInteger()), constantOf(randomInteger()));
    const Constant* y = makeComplex(constantOf(randomInteger()), makeInt(3));
    const Constant* back = fold(fold(x, Token::Div, y), Token::Mul, y);
    EXPECT_TRUE(compare(back, Token::Equal, x)) << x->toString() << " by " << y->toString();
    EXPECT_EQ(hashOf(back), hashOf(x));
  }
}

TEST_F(ConstantTest, ConcatenationsShareTheirPieces) {
  const Constant* ab = fold(makeString("a"), Token::Add, makeString("b"));
  const Constant* whole = fold(fold(ab, Token::Add, makeString("-")), Token::Add, ab);
  EXPECT_EQ(stringLength(whole), 5U);
  EXPECT_EQ(whole->asString(), "ab-ab");
  EXPECT_EQ(ab->asString(), "ab");
}

}  // namespace
}  // namespace gort::check
