// The C heap, for the runtime's own records. Running out is a fatal error.
#pragma once

#include <cstdlib>
#include <new>

#include "base/fatal.h"

namespace gort {

template <class T>
T* orOutOfMemory(T* memory) {
  if (GORT_UNLIKELY(memory == nullptr)) fatal("runtime: out of memory");
  return memory;
}

template <class T, class... Args>
T* create(Args&&... args) {
  return new (orOutOfMemory(aligned_alloc(alignof(T), sizeof(T)))) T(static_cast<Args&&>(args)...);
}

template <class T>
void destroy(T* object) {
  if (object == nullptr) return;
  object->~T();
  free(object);
}

}  // namespace gort
