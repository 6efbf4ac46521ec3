// Waiting for a goroutine's end.
#pragma once

#include <gort/goroutine.h>

#include "sched/g.h"

namespace gort {

// The handle has two owners: the goroutine, until finishTask or dropTask, and the client, until joinTask or dropTask.
gort_task* newTask();
void finishTask(gort_task* task);
void dropTask(gort_task* task);
// On a goroutine, which may park, or a foreign thread.
void joinTask(gort_task* task);

}  // namespace gort
