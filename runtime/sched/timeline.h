// GORTTRACE: a timeline of each P, in the Chrome trace format.
//
// Only the holder of a P records on its track. Events go to the file as the track's buffer fills, so memory is bounded.
// Names are literals that need no escaping.
#pragma once

#include "sched/p.h"

namespace gort {

void startTimelineIfAsked();
// Completes the file. Other threads may still be running, as they are at exit.
void closeTimeline();
// Also frees the buffers. No thread is running.
void stopTimeline();

void recordInstant(P* pp, const char* name, const char* key, int64_t value);
void recordSpanStart(P* pp);
void recordSpan(P* pp, const char* name);

inline bool traced(const P* pp) {
  return GORT_UNLIKELY((pp->attention.load(std::memory_order_relaxed) & kAttendTrace) != 0);
}

inline void traceInstant(P* pp, const char* name, const char* key = nullptr, int64_t value = 0) {
  if (traced(pp)) recordInstant(pp, name, key, value);
}

// Spans nest. One that ends with a null name is dropped.
inline void traceSpanBegin(P* pp) {
  if (traced(pp)) recordSpanStart(pp);
}
inline void traceSpanEnd(P* pp, const char* name) {
  if (traced(pp)) recordSpan(pp, name);
}

// A goroutine's turn. Ending one that has not begun does nothing.
void traceSliceBegin(P* pp, const G* gp);
void traceSliceEnd(P* pp);

}  // namespace gort
