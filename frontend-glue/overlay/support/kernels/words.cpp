// Arithmetic on long numbers. Compilers do not keep a carry in the flags from one turn of a loop to the next, so the
// loops are assembly. They take four words a turn, and their time depends only on the length.
#include "kernel.h"

namespace {

using Word = uint64_t;
using Wide = __uint128_t;

// Sets the carry flag from `carry`, runs OP over `turns` groups, and leaves the flag in `carry`.
#define CARRY_LOOP(OP)               \
  asm volatile(                      \
      "neg %[carry]\n"               \
      "1:\n"                         \
      ".irp at, 0, 8, 16, 24\n"      \
      "  mov \\at(%[x]), %[carry]\n" \
      "  " OP                        \
      " \\at(%[y]), %[carry]\n"      \
      "  mov %[carry], \\at(%[z])\n" \
      ".endr\n"                      \
      "lea 32(%[x]), %[x]\n"         \
      "lea 32(%[y]), %[y]\n"         \
      "lea 32(%[z]), %[z]\n"         \
      "dec %[turns]\n"               \
      "jnz 1b\n"                     \
      "mov $0, %k[carry]\n"          \
      "setc %b[carry]"               \
      : [carry] "+r"(carry), [x] "+r"(x), [y] "+r"(y), [z] "+r"(z), [turns] "+r"(turns)::"cc", "memory")

// z = x + y * rdx for an even number of words. The carry flag chains the products and the overflow flag chains x.
#define ADD_PRODUCTS(WORDS)                 \
  ".set .Lat, 0\n"                          \
  ".rept " WORDS                            \
  " / 2\n"                                  \
  "  mulx .Lat(%[y]), %[low], %[high]\n"    \
  "  adcx %[carry], %[low]\n"               \
  "  adox .Lat(%[x]), %[low]\n"             \
  "  mov %[low], .Lat(%[z])\n"              \
  "  mulx .Lat+8(%[y]), %[low], %[carry]\n" \
  "  adcx %[high], %[low]\n"                \
  "  adox .Lat+8(%[x]), %[low]\n"           \
  "  mov %[low], .Lat+8(%[z])\n"            \
  "  .set .Lat, .Lat + 16\n"                \
  ".endr\n"

// z += y * factor, with no loop at all.
template <int kWords>
GORT_KERNEL_PART("bmi2,adx")
Word addFixedProduct(Word* z, const Word* y, Word factor) {
  Word carry, low, high;
  asm volatile("xor %k[carry], %k[carry]\n" ADD_PRODUCTS("%c[words]")
               "mov $0, %k[low]\n"
               "adcx %[low], %[carry]\n"
               "adox %[low], %[carry]"
               : [carry] "=&r"(carry), [low] "=&r"(low), [high] "=&r"(high)
               : [x] "r"(z), [y] "r"(y), [z] "r"(z), "d"(factor), [words] "i"(kWords)
               : "cc", "memory");
  return carry;
}

}  // namespace

GORT_KERNEL("sse2") Word gort_go_words_add(Word* z, const Word* x, const Word* y, size_t count) {
  Word carry = 0;
  for (size_t i = count % 4; i > 0; --i) {
    const Wide sum = Wide{*x++} + *y++ + carry;
    *z++ = static_cast<Word>(sum);
    carry = static_cast<Word>(sum >> 64);
  }
  if (size_t turns = count / 4) CARRY_LOOP("adc");
  return carry;
}

GORT_KERNEL("sse2") Word gort_go_words_subtract(Word* z, const Word* x, const Word* y, size_t count) {
  Word carry = 0;
  for (size_t i = count % 4; i > 0; --i) {
    const Wide difference = Wide{*x++} - *y++ - carry;
    *z++ = static_cast<Word>(difference);
    carry = static_cast<Word>(difference >> 127);
  }
  if (size_t turns = count / 4) CARRY_LOOP("sbb");
  return carry;
}

// z = x + y * factor + carry.
GORT_KERNEL("bmi2,adx")
Word gort_go_words_add_product(Word* z, const Word* x, const Word* y, size_t count, Word factor, Word carry) {
  for (size_t i = count % 4; i > 0; --i) {
    const Wide sum = Wide{*y++} * factor + *x++ + carry;
    *z++ = static_cast<Word>(sum);
    carry = static_cast<Word>(sum >> 64);
  }
  size_t turns = count / 4;
  if (turns == 0) return carry;
  Word low = 0;
  Word high = 0;
  asm volatile(
      "xor %k[low], %k[low]\n"
      "1:\n"
      ADD_PRODUCTS("4")
      "lea 32(%[x]), %[x]\n"
      "lea 32(%[y]), %[y]\n"
      "lea 32(%[z]), %[z]\n"
      "lea -1(%[turns]), %[turns]\n"
      "jrcxz 2f\n"
      "jmp 1b\n"
      "2:\n"
      "adcx %[turns], %[carry]\n"
      "adox %[turns], %[carry]"
      : [carry] "+&r"(carry), [low] "+&r"(low), [high] "+&r"(high), [x] "+&r"(x), [y] "+&r"(y), [z] "+&r"(z),
        [turns] "+&c"(turns)
      : "d"(factor)
      : "cc", "memory");
  return carry;
}

// The sizes of RSA's moduli and primes.
GORT_KERNEL("bmi2,adx") Word gort_go_words_add_product_1024(Word* z, const Word* y, Word factor) {
  return addFixedProduct<16>(z, y, factor);
}

GORT_KERNEL("bmi2,adx") Word gort_go_words_add_product_1536(Word* z, const Word* y, Word factor) {
  return addFixedProduct<24>(z, y, factor);
}

GORT_KERNEL("bmi2,adx") Word gort_go_words_add_product_2048(Word* z, const Word* y, Word factor) {
  return addFixedProduct<32>(z, y, factor);
}
