package poll

import _ "unsafe"

// What poll asks of the runtime. A context is a gort_poll, and poll's result codes have the values of gort_status.

//gort:c gort_poll_open
//go:noescape
func gortPollOpen(fd int32, context *uintptr) (errno int32)

//gort:c gort_poll_close
func gortPollClose(context uintptr)

//gort:c gort_poll_unblock
func gortPollUnblock(context uintptr)

//gort:c gort_poll_reset
func gortPollReset(context uintptr, direction int32) (status int32)

//gort:c gort_poll_wait
func gortPollWait(context uintptr, direction int32) (status int32)

//gort:c gort_poll_set_deadline
func gortPollSetDeadline(context uintptr, timeout int64, directions int32)

//gort:c gort_poll_owns_descriptor
func gortPollOwnsDescriptor(fd int32) bool

//gort:c gort_semacquire
func gortSemacquire(count *uint32, lifo bool, purpose int32)

//gort:c gort_semrelease
func gortSemrelease(count *uint32, handoff bool)

func gortDirections(mode int) int32 {
	const read, write = 1, 2
	switch mode {
	case 'r':
		return read
	case 'w':
		return write
	}
	return read | write
}

// The poller starts with the runtime.
//
//go:linkname gortServerInit internal/poll.runtime_pollServerInit
func gortServerInit() {}

//go:linkname gortOpen internal/poll.runtime_pollOpen
func gortOpen(fd uintptr) (context uintptr, errno int) {
	errno = int(gortPollOpen(int32(fd), &context))
	return context, errno
}

//go:linkname gortClose internal/poll.runtime_pollClose
func gortClose(context uintptr) { gortPollClose(context) }

//go:linkname gortUnblock internal/poll.runtime_pollUnblock
func gortUnblock(context uintptr) { gortPollUnblock(context) }

//go:linkname gortReset internal/poll.runtime_pollReset
func gortReset(context uintptr, mode int) int {
	return int(gortPollReset(context, gortDirections(mode)))
}

//go:linkname gortWait internal/poll.runtime_pollWait
func gortWait(context uintptr, mode int) int { return int(gortPollWait(context, gortDirections(mode))) }

// Only Windows cancels a system call that is under way.
//
//go:linkname gortWaitCanceled internal/poll.runtime_pollWaitCanceled
func gortWaitCanceled(uintptr, int) { panic("internal/poll: waitCanceled is not supported on Linux") }

//go:linkname gortSetDeadline internal/poll.runtime_pollSetDeadline
func gortSetDeadline(context uintptr, timeout int64, mode int) {
	gortPollSetDeadline(context, timeout, gortDirections(mode))
}

//go:linkname gortIsServerDescriptor internal/poll.runtime_isPollServerDescriptor
func gortIsServerDescriptor(fd uintptr) bool {
	return uintptr(int32(fd)) == fd && gortPollOwnsDescriptor(int32(fd))
}

//go:linkname gortAcquire internal/poll.runtime_Semacquire
func gortAcquire(count *uint32) { gortSemacquire(count, false, 0) }

//go:linkname gortRelease internal/poll.runtime_Semrelease
func gortRelease(count *uint32) { gortSemrelease(count, false) }
