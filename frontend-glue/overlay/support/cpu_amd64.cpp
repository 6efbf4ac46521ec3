// What the processor says about itself, for package internal/cpu.
#include <cpuid.h>

#include <cstdint>

extern "C" void gort_go_cpuid(uint32_t leaf, uint32_t subleaf, uint32_t registers[4]) {
  __cpuid_count(leaf, subleaf, registers[0], registers[1], registers[2], registers[3]);
}

extern "C" __attribute__((target("xsave"))) uint64_t gort_go_xgetbv() { return __builtin_ia32_xgetbv(0); }

extern "C" void gort_go_breakpoint() { __asm__ volatile("int3"); }
