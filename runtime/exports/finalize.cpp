#include <gort/finalize.h>

#include "gc/specials.h"

using namespace gort;

bool gort_set_finalizer(void* address, void (*finalizer)(void*, void*), void* argument) {
  return gc::setFinalizer(address, finalizer, argument);
}

void gort_clear_finalizer(void* address) { gc::clearFinalizer(address); }

uint64_t gort_add_cleanup(void* address, void (*cleanup)(void*), void* argument) {
  return gc::addCleanup(address, cleanup, argument);
}

void gort_stop_cleanup(uintptr_t address, uint64_t id) { gc::stopCleanup(address, id); }

gort_weak* gort_weak_make(void* address) { return gc::makeWeak(address); }

void* gort_weak_get(gort_weak* weak) { return gc::resolveWeak(weak); }
