// Declarations that depend on themselves.
#pragma once

#include "check/object.h"

namespace gort::check {

// Marks an object as being worked out, for as long as it lives.
class Resolution {
 public:
  explicit Resolution(const Object* object);
  Resolution(const Resolution&) = delete;
  ~Resolution();

  // Reports that what has been worked out since `object` needs `object` again.
  static void reportCycleTo(const Object* object);
};

// Each object refers to the next, and the last to the first.
void reportCycle(llvm::ArrayRef<const Object*> cycle, bool amongValues);

// Whether a value of the type does not contain itself. Reports it, once, if it does.
bool isFinite(const NamedType* type);

}  // namespace gort::check
