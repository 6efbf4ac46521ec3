// Copying a few words that have just been written.
#pragma once

#include <cstring>

#include "base/compiler.h"

namespace gort {

inline constexpr size_t kWordSize = sizeof(uintptr_t);

// memcpy would cost a call, and its wide loads would wait for the narrow stores. The empty asm keeps the compiler from
// turning the loop into either.
GORT_ALWAYS_INLINE void copyWords(void* to, const void* from, size_t words) {
  for (size_t i = 0; i < words; i++) {
    uintptr_t word;
    memcpy(&word, static_cast<const char*>(from) + i * kWordSize, kWordSize);
    asm("" : "+r"(word));
    memcpy(static_cast<char*>(to) + i * kWordSize, &word, kWordSize);
  }
}

}  // namespace gort
