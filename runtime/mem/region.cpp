#include "mem/region.h"

#include <initializer_list>

#include "base/fatal.h"
#include "os/mapping.h"

namespace gort::mem {
namespace {

constexpr size_t kGrowthStep = 256 << 10;
constexpr size_t kGigabyte = size_t{1} << 30;

// The second suits ThreadSanitizer; the others serve when the host has taken the first.
constexpr uintptr_t kHeapAddresses[] = {0x20c0'0000'0000, 0x00c0'0000'0000, 0x28c0'0000'0000, 0x30c0'0000'0000};

}  // namespace

Regions regions;

bool Region::extend(size_t size) {
  if (size > capacity_) return false;
  size = alignUp(size, kGrowthStep);
  if (!os::mapAt(as<char>() + size_, size - size_)) return false;
  size_ = size;
  return true;
}

void Region::unmap() {
  if (size_ != 0) os::unmap(as<char>(), size_);
  *this = {};
}

void Regions::place() {
  for (uintptr_t start : kHeapAddresses) {
    objects.place(start, kMaxHeapBytes);
    if (!objects.growTo(kGrowthStep)) continue;
    uintptr_t tables = start + kMaxHeapBytes;
    spans.place(tables, 15 * kGigabyte);
    chunks.place(tables + 15 * kGigabyte, kGigabyte);
    sideTables.place(tables + 16 * kGigabyte, 160 * kGigabyte);
    markQueue.place(tables + 176 * kGigabyte, 64 * kGigabyte);
    return;
  }
  outOfMemory(kGrowthStep);
}

void Regions::unmap() {
  for (Region* region : {&objects, &spans, &chunks, &sideTables, &markQueue}) region->unmap();
}

void outOfMemory(size_t size) {
  print("runtime: out of memory: cannot allocate ", size, "-byte block (", regions.objects.size(), " in use)\n");
  fatal("out of memory");
}

}  // namespace gort::mem
