// Structures that begin with their own size, so that they can grow.
#pragma once

#include <algorithm>
#include <cstring>

#include "base/fatal.h"

namespace gort {

template <class Sized>
size_t commonSize(const char* function, const Sized* theirs) {
  if (theirs->size < sizeof theirs->size) misuse(function, "the field `size` must be set to the size of its struct");
  return std::min(theirs->size, sizeof(Sized));
}

// Fields that the caller's version lacks are zero. `theirs` may be null.
template <class Sized>
Sized readOptions(const char* function, const Sized* theirs) {
  Sized ours{};
  if (theirs != nullptr) memcpy(&ours, theirs, commonSize(function, theirs));
  ours.size = sizeof ours;
  return ours;
}

}  // namespace gort
