// The collected heap, as the rest of the runtime uses it.
//
// Marking works from a snapshot, so only a pointer that disappears needs care. Whoever overwrites or drops a pointer to
// a collected object, in such an object or in a structure that a RootSource reports, shades the old value first.
// Storing into a null word needs nothing. Nothing here parks or is a safepoint unless it says so; all of it is harmless
// without a collected heap, allocation aside.
#pragma once

#include <gort/barrier.h>
#include <gort/base.h>

#include <cstddef>
#include <cstdint>

namespace gort::mem {

// Whether the runtime was started with a collected heap.
bool collected();

// Zeroed objects, with the context and ownership of their namesakes in <gort/heap.h>. They are safepoints, so the
// caller holds no runtime lock. A word that a layout calls a pointer may hold any value, such as an address from
// malloc.
void* newObject(const gort_type* type);
void* newArray(const gort_type* type, size_t count);
void* newBytes(size_t size);
void* newConservative(size_t size);
// For a fixed layout of at most 512 bytes, `static gort_site site{0, size, pointerBits}` and gort_alloc_site are
// fastest.

inline bool marking() { return __builtin_expect(__atomic_load_n(&gort_gc_marking, __ATOMIC_RELAXED), 0); }

void shadeSlow(const void* pointer);
void shadeValuesSlow(const gort_type* type, const void* values, size_t count);

inline void shade(const void* pointer) {
  if (marking()) shadeSlow(pointer);
}

// Shades every pointer in `count` values of `type`.
inline void shadeValues(const gort_type* type, const void* values, size_t count = 1) {
  if (marking() && type->pointer_bytes != 0) shadeValuesSlow(type, values, count);
}

template <class T, class U>
void writePointer(T*& slot, U value) {
  shade(slot);
  __atomic_store_n(&slot, static_cast<T*>(value), __ATOMIC_RELAXED);
}

// Copy or zero one channel element between any of: a stack, a wait record, a buffer. The source is shaded too, so a
// wait record may simply be forgotten afterwards. A slot of a collected buffer must be cleared once it has been read,
// or it keeps garbage alive.
void copyElement(const gort_type* type, void* to, const void* from);
void clearElement(const gort_type* type, void* to);

// Takes the words that a RootSource reports. It only queues them, so it may be called under any lock.
class RootVisitor {
 public:
  virtual void visit(const void* pointer) = 0;
  virtual void visitRange(const void* start, size_t size) = 0;

 protected:
  ~RootVisitor() = default;
};

// Reports pointers that the runtime holds outside the heap, such as those in the timer heaps. It is called once in each
// collection, with no lock held, on any thread, while the program runs or while the world is stopped.
using RootSource = void (*)(RootVisitor& visitor);

// Lasts until shutdown. Adding a source again does nothing.
void addRootSource(RootSource source);

}  // namespace gort::mem
