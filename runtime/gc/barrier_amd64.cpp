// The entry to the barrier that compiled code uses. It preserves every register, so a pointer store costs its function
// no spills.
#include <cpuid.h>
#include <gort/barrier.h>

#include <cstddef>

#include "gc/barrier.h"
#include "mem/heap.h"
#include "sched/current.h"

namespace gort::gc {
namespace {

// SSE, AVX and the three parts of AVX-512, in XSAVE's standard format.
constexpr uint32_t kVectorState = 0xe6;
constexpr size_t kSaveAreaBytes = 2688;
constexpr size_t kSaveHeader = 512;

}  // namespace

extern "C" {
GORT_HIDDEN __attribute__((used)) bool gortHasXsave;
GORT_HIDDEN __attribute__((used)) void gortShadeFromAssembly(const void* pointer) { mem::shadeSlow(pointer); }
}

void initBarrier() {
  unsigned eax, ebx, ecx, edx;
  __cpuid(1, eax, ebx, ecx, edx);
  gortHasXsave = (ecx & bit_OSXSAVE) != 0;
}

}  // namespace gort::gc

__attribute__((naked)) void gort_shade_r11() {
  asm("testq %%r11, %%r11\n"
      "jz 2f\n"
      "pushq %%rax\n"
      "pushq %%rcx\n"
      "movq gortCurrentP@gottpoff(%%rip), %%rax\n"
      "movq %%fs:(%%rax), %%rax\n"
      "testq %%rax, %%rax\n"
      "jz 3f\n"
      "movq %c[cache](%%rax), %%rax\n"
      "movq %c[count](%%rax), %%rcx\n"
      "cmpq %[capacity], %%rcx\n"
      "je 3f\n"
      "movq %%r11, %c[buffer](%%rax,%%rcx,8)\n"
      "incq %%rcx\n"
      "movq %%rcx, %c[count](%%rax)\n"
      "1: popq %%rcx\n"
      "popq %%rax\n"
      "2: ret\n"

      // The buffer is full, or there is none.
      "3: pushq %%rdx\n"
      "pushq %%rsi\n"
      "pushq %%rdi\n"
      "pushq %%r8\n"
      "pushq %%r9\n"
      "pushq %%r10\n"
      "pushq %%rbx\n"
      "movq %%rsp, %%rbx\n"
      "subq %[area], %%rsp\n"
      "andq $-64, %%rsp\n"
      "movq %%r11, %%rdi\n"
      "cmpb $0, gortHasXsave(%%rip)\n"
      "je 4f\n"
      ".irp offset, 0, 8, 16, 24, 32, 40, 48, 56\n"
      "movq $0, %c[header]+\\offset(%%rsp)\n"
      ".endr\n"
      "movl %[state], %%eax\n"
      "xorl %%edx, %%edx\n"
      "xsave64 (%%rsp)\n"
      "call gortShadeFromAssembly\n"
      "movl %[state], %%eax\n"
      "xorl %%edx, %%edx\n"
      "xrstor64 (%%rsp)\n"
      "jmp 5f\n"
      "4: fxsave64 (%%rsp)\n"
      "call gortShadeFromAssembly\n"
      "fxrstor64 (%%rsp)\n"
      "5: movq %%rbx, %%rsp\n"
      "popq %%rbx\n"
      "popq %%r10\n"
      "popq %%r9\n"
      "popq %%r8\n"
      "popq %%rdi\n"
      "popq %%rsi\n"
      "popq %%rdx\n"
      "jmp 1b\n"
      :
      : [cache] "i"(offsetof(gort::P, mcache)), [count] "i"(offsetof(gort::MCache, shadedCount)),
        [buffer] "i"(offsetof(gort::MCache, shaded)), [capacity] "i"(gort::MCache::kShadedCapacity),
        [area] "i"(gort::gc::kSaveAreaBytes), [header] "i"(gort::gc::kSaveHeader), [state] "i"(gort::gc::kVectorState));
}
