// The predeclared names.
#pragma once

#include "check/object.h"

namespace gort::check {

Object* lookupPredeclared(Name name);

inline const Type* basic(BasicKind kind) { return BasicType::get(kind); }
inline const Type* invalidType() { return basic(BasicKind::Invalid); }

// The type, or the declaration that names it, has an error that has been reported.
inline bool isInvalid(const Type* type) { return underlying(type) == invalidType(); }

}  // namespace gort::check
