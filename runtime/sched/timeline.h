// GORTTRACE: a timeline of each P, in the Chrome trace format.
//
// Only the holder of a P records on its track. Names are literals that need no escaping.
#pragma once

#include "sched/p.h"

namespace gort {

void startTimelineIfAsked();
// Writes out what is left. Also runs at exit.
void stopTimeline();

void recordInstant(P* pp, const char* name, const char* key, int64_t value);
void recordSpan(P* pp, const char* name);

inline bool traced(const P* pp) {
  return GORT_UNLIKELY((pp->attention.load(std::memory_order_relaxed) & kAttendTrace) != 0);
}

inline void traceInstant(P* pp, const char* name, const char* key = nullptr, int64_t value = 0) {
  if (traced(pp)) recordInstant(pp, name, key, value);
}

// Spans nest.
inline void traceSpanBegin(P* pp, const char* name) {
  if (traced(pp)) recordSpan(pp, name);
}
inline void traceSpanEnd(P* pp) {
  if (traced(pp)) recordSpan(pp, nullptr);
}

// A goroutine's turn. Ending one that has not begun does nothing.
void traceSliceBegin(P* pp, const G* gp);
void traceSliceEnd(P* pp);

}  // namespace gort
