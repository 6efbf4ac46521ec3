// The birth and death of goroutines.
#pragma once

#include "sched/processor.h"

namespace gort {

// Where a goroutine is being started from.
struct Creator {
  uintptr_t pc;       // The return address of the call.
  const void* frame;  // The frame pointer of the function that made it.
};

#define GORT_CREATOR()                                                                                         \
  ::gort::Creator {                                                                                            \
    reinterpret_cast<uintptr_t>(__builtin_return_address(0)), *static_cast<void**>(__builtin_frame_address(0)) \
  }

// The largest arguments that a home of `stackSize` bytes takes.
constexpr size_t mostArgumentBytes(size_t stackSize) { return stackSize / 2; }

// Makes a goroutine that is still Dead to everybody else. `flags` are GFlags. Any thread.
G* newG(void (*fn)(void*), const void* args, size_t size, uint8_t flags, Creator creator);
// Makes it runnable.
void launchG(G* gp);
// Both at once.
void newproc(void (*fn)(void*), const void* args, size_t size, Creator creator);

// Frees the descriptor of a goroutine that has ended and left its home.
void retireG(Processor* pp, G* gp);
// Frees what a goroutine that shutdown drops holds outside the pools.
void discardG(Processor* pp, G* gp);

}  // namespace gort
