#include "os/mapping.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include "base/compiler.h"

namespace gort::os {

void* map(size_t size, size_t alignment) {
  size_t padded = size + alignment - kPageSize;
  void* mapped = mmap(nullptr, padded, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  auto* raw = static_cast<char*>(mapped);
  size_t before = -reinterpret_cast<uintptr_t>(raw) & (alignment - 1);
  if (before != 0) unmap(raw, before);
  if (size_t after = padded - before - size; after != 0) unmap(raw + before + size, after);
  return raw + before;
}

bool mapAt(void* start, size_t size) {
  // Without MAP_FIXED the address is a hint, which the kernel follows whenever the range is free.
  void* mapped = mmap(start, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped != start && mapped != MAP_FAILED) unmap(mapped, size);
  return mapped == start;
}

void unmap(void* start, size_t size) { munmap(start, size); }

void releasePages(void* start, size_t size) { madvise(start, size, MADV_DONTNEED); }

void populatePages(void* start, size_t size) {
  constexpr int kPopulateWrite = 23;  // MADV_POPULATE_WRITE, from Linux 5.14.
  madvise(start, size, kPopulateWrite);
}

void adviseHugePages(void* start, size_t size, bool wanted) {
  madvise(start, size, wanted ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

bool guardPages(void* start, size_t size) {
  // MADV_GUARD_INSTALL, from Linux 6.13. Unlike mprotect it does not count towards vm.max_map_count.
  constexpr int kGuardInstall = 102;
  return madvise(start, size, kGuardInstall) == 0 || mprotect(start, size, PROT_NONE) == 0;
}

void unguardPages(void* start, size_t size) {
  constexpr int kGuardRemove = 103;  // MADV_GUARD_REMOVE
  madvise(start, size, kGuardRemove);
  mprotect(start, size, PROT_READ | PROT_WRITE);
}

bool setCodeWritable(void* start, size_t size, bool writable) {
  return mprotect(start, size, PROT_READ | PROT_EXEC | (writable ? PROT_WRITE : 0)) == 0;
}

size_t addressSpaceLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  return limit.rlim_cur;
}

}  // namespace gort::os
