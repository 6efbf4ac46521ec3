// The checking mode's test of a finished mark.
#pragma once

namespace gort::gc {

// Reads every black object and every typed root with the world stopped, and aborts if one points to an object that is
// about to be freed, or that has been. If none does, a stopped mark from those roots would reach only black objects.
void verifyMarks();

}  // namespace gort::gc
