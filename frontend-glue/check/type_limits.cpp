#include "check/type_limits.h"

namespace gort::check {

const Type* limitInstance(const Type* instance, Place place, Reporter& report) {
  if (instance->depth() <= kMaxTypeDepth && distinctTypeCount() <= kMaxTypeCount) return instance;
  static bool reported = false;
  if (std::exchange(reported, true)) return invalidType();
  if (instance->depth() > kMaxTypeDepth)
    report.error(place, "instantiation gives a type that is nested more than {0} levels deep", {kMaxTypeDepth});
  else
    report.error(place, "instantiation gives more than {0} distinct types", {kMaxTypeCount});
  return invalidType();
}

}  // namespace gort::check
