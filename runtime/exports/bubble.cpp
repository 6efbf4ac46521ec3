#include "timer/bubble.h"

#include <gort/bubble.h>

#include "base/fatal.h"
#include "sched/sched.h"
#include "sched/upcalls.h"

using namespace gort;

gort_status gort_bubble_run(void (*fn)(void*), void* arg) { return Bubble::run(fn, arg); }

gort_status gort_bubble_wait() {
  Bubble* bubble = requireGoroutine("gort_bubble_wait")->bubble;
  return bubble != nullptr ? bubble->wait() : GORT_INVALID;
}

gort_bubble* gort_bubble_current() { return reinterpret_cast<gort_bubble*>(currentBubble()); }

gort_bubble* gort_bubble_acquire() {
  if (Bubble* bubble = currentBubble()) bubble->hold();
  return gort_bubble_current();
}

void gort_bubble_release(gort_bubble* bubble) {
  if (bubble != nullptr) reinterpret_cast<Bubble*>(bubble)->release();
}

void gort_bubble_enter(gort_bubble* bubble) {
  G* gp = requireGoroutine("gort_bubble_enter");
  if (gp->bubble != nullptr) misuse("gort_bubble_enter", "the goroutine is in a bubble already");
  gp->bubble = reinterpret_cast<Bubble*>(bubble);
  bubbleJoin(gp);
}

void gort_bubble_leave() {
  G* gp = requireGoroutine("gort_bubble_leave");
  if (gp->bubble == nullptr) misuse("gort_bubble_leave", "the goroutine is in no bubble");
  bubbleExit(gp);
}
