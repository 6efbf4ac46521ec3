/// The whole interface of libgort, Go's runtime for any compiler. Each topic has a header of its own.
#ifndef GORT_GORT_H
#define GORT_GORT_H

#include <gort/base.h>
#include <gort/blocking.h>
#include <gort/goroutine.h>
#include <gort/runtime.h>
#include <gort/signals.h>

#endif
