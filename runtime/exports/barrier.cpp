#include <gort/barrier.h>

#include "mem/copy.h"
#include "mem/pointer_masks.h"

using namespace gort;

void gort_write_pointer(void** slot, void* value) { mem::writePointer(*slot, value); }

void gort_shade(const void* pointer) { mem::shade(pointer); }

void gort_atomic_store_pointer(void** slot, void* value) { gort_atomic_swap_pointer(slot, value); }

// Shading may follow the write, since no safepoint lies between them.
void* gort_atomic_swap_pointer(void** slot, void* value) {
  void* old = __atomic_exchange_n(slot, value, __ATOMIC_SEQ_CST);
  mem::shade(old);
  return old;
}

bool gort_atomic_cas_pointer(void** slot, void* expected, void* value) {
  if (!__atomic_compare_exchange_n(slot, &expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) return false;
  mem::shade(expected);
  return true;
}

void gort_typedmemmove(const gort_type* type, void* to, const void* from) {
  mem::copyValues(type, to, from, type->size);
}

void gort_typedslicecopy(const gort_type* type, void* to, const void* from, size_t count) {
  mem::copyValues(type, to, from, type->size * count);
}

void gort_typedmemclr(const gort_type* type, void* to, size_t count) { mem::clearValues(type, to, type->size * count); }

void gort_memmove_pointers(void* to, const void* from, size_t size) {
  mem::copyValues(&mem::kPointerType, to, from, size);
}

void gort_memclr_pointers(void* to, size_t size) { mem::clearValues(&mem::kPointerType, to, size); }

void gort_memmove(void* to, const void* from, size_t size) { mem::copyBytes(to, from, size); }

void gort_memclr(void* to, size_t size) { mem::clearBytes(to, size); }
