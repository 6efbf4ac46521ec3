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

// z = x + y * factor + carry. The carry flag chains the products and the overflow flag chains x.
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
      ".irp at, 0, 16\n"
      "  mulx \\at(%[y]), %[low], %[high]\n"
      "  adcx %[carry], %[low]\n"
      "  adox \\at(%[x]), %[low]\n"
      "  mov %[low], \\at(%[z])\n"
      "  mulx \\at+8(%[y]), %[low], %[carry]\n"
      "  adcx %[high], %[low]\n"
      "  adox \\at+8(%[x]), %[low]\n"
      "  mov %[low], \\at+8(%[z])\n"
      ".endr\n"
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
