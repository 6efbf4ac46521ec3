// Finalizers, cleanups, weak pointers and profile samples that are attached to objects. Each span lists its own.
#pragma once

#include <gort/finalize.h>

#include "gc/marker.h"

namespace gort::mem {

struct Special {
  enum class Kind : uint8_t { Weak, Finalizer, Cleanup, Sample };

  Special* next;  // A span's are in descending order of address, so that those of new objects go first.
  uintptr_t address;
  Kind kind;
  union {
    void (*finalizer)(void*, void*);
    void (*cleanup)(void*);
  };
  void* argument;  // Always a root. A weak pointer's is its handle.
  uint64_t id;     // A cleanup's; otherwise 0.
};

}  // namespace gort::mem

namespace gort::gc {

// As in <gort/finalize.h>.
bool setFinalizer(void* address, void (*finalizer)(void*, void*), void* argument);
void clearFinalizer(void* address);
uint64_t addCleanup(void* address, void (*cleanup)(void*), void* argument);
void stopCleanup(uintptr_t address, uint64_t id);
gort_weak* makeWeak(void* address);
void* resolveWeak(gort_weak* weak);

void addSample(void* object, void* bucket);

// Marks the arguments of the specials in a chunk, and all that a finalizer could reach through its object.
void markSpecials(size_t chunk, Marker& marker);

void freeAllSpecials();

}  // namespace gort::gc
