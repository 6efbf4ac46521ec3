// The kernel's side of polling. The scheduler's entry points are in sched/upcalls.h.
#pragma once

#include "netpoll/poll_desc.h"

namespace gort {

// Returns 0 or an errno value.
int netpollOpen(int fd, PollDesc*& desc);
void netpollClose(PollDesc* desc);
bool netpollOwnsDescriptor(int fd);

}  // namespace gort
