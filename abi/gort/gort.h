/// The whole interface of libgort, Go's runtime for any compiler. Each topic has a header of its own.
#ifndef GORT_GORT_H
#define GORT_GORT_H

#include <gort/barrier.h>
#include <gort/base.h>
#include <gort/blocking.h>
#include <gort/bubble.h>
#include <gort/chan.h>
#include <gort/collector.h>
#include <gort/exit.h>
#include <gort/finalize.h>
#include <gort/goroutine.h>
#include <gort/heap.h>
#include <gort/heap_profile.h>
#include <gort/inspect.h>
#include <gort/panic.h>
#include <gort/poll.h>
#include <gort/runtime.h>
#include <gort/signals.h>
#include <gort/sync.h>
#include <gort/timer.h>
#include <gort/traceback.h>

#endif
