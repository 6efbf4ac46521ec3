// Address space and pages. Addresses and sizes are multiples of kPageSize.
#pragma once

#include <cstddef>

namespace gort::os {

inline constexpr size_t kPageSize = 4096;

// Zeroed, writable memory that costs nothing until it is touched. Null if the system refuses.
void* map(size_t size, size_t alignment = kPageSize);
// The same at `start`. False if anything is there already, or if the system would not be able to back it.
bool mapAt(void* start, size_t size);
void unmap(void* start, size_t size);
// Gives the pages back; they read as zero afterwards.
void releasePages(void* start, size_t size);
// Faults the pages in with one call, where the kernel can.
void populatePages(void* start, size_t size);
void adviseHugePages(void* start, size_t size, bool wanted);
// Makes any access fault. False if the system refuses.
bool guardPages(void* start, size_t size);
void unguardPages(void* start, size_t size);
// For pages of machine code, which stay executable. False if the system refuses.
bool setCodeWritable(void* start, size_t size, bool writable);
// RLIMIT_AS, or SIZE_MAX.
size_t addressSpaceLimit();

}  // namespace gort::os
