// Interface values, one-byte strings and reflect share this table, so it is in memory that a stray write faults on.
#include <array>
#include <cstdint>
#include <numeric>

extern const std::array<uint64_t, 256> kSmallIntegers asm("runtime.staticuint64s");

constexpr std::array<uint64_t, 256> kSmallIntegers = [] {
  std::array<uint64_t, 256> values;
  std::iota(values.begin(), values.end(), 0);
  return values;
}();
