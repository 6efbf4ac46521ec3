#include "sched/timeline.h"
namespace gort {
void startTimelineIfAsked(){}
void stopTimeline(){}
void recordInstant(P* , const char* , const char* , int64_t ){}
void recordSpan(P* , const char* ){}
void traceSliceBegin(P* , const G* ){}
void traceSliceEnd(P* ){}
}
