package syscall

import (
	"internal/runtime/syscall/linux"
	_ "unsafe"
)

//gort:c gort_syscall
//go:noescape
func gortBlockingSyscall(call *[7]uintptr) uintptr

//gort:c gort_all_threads_syscall
//go:noescape
func gortAllThreadsSyscall(call *[7]uintptr) uintptr

//gort:c gort_entersyscall
func gortEnterSyscall()

//gort:c gort_exitsyscall
func gortExitSyscall()

//gort:c gort_before_fork
func gortHoldSignals()

//gort:c gort_after_fork
func gortReleaseSignals()

//gort:c gort_after_fork_in_child
func gortResetSignals()

//gort:c gort_before_exec
func gortHoldThreads()

//gort:c gort_after_exec
func gortReleaseThreads()

//gort:c gort_exit
func gortEndProcess(status int32)

//gort:c getpagesize
func gortPageSize() int32

// With a null time zone this goes through the vDSO, and cannot fail.
//
//gort:c gettimeofday
//go:noescape
func gortTimeOfDay(tv *Timeval, zone uintptr) int32

// gortResult splits what the kernel returns. The second result has no meaning on x86-64.
func gortResult(result uintptr) (r1, r2 uintptr, err Errno) {
	const maxErrno = 4095
	if -result <= maxErrno && result != 0 {
		return ^uintptr(0), 0, Errno(-result)
	}
	return result, 0, 0
}

// A goroutine that shares its stack must let go of it while it blocks, so it cannot make the call from Go.
//
//gort:replace syscall.Syscall6
//go:uintptrkeepalive
func gortSyscall6(trap, a1, a2, a3, a4, a5, a6 uintptr) (r1, r2 uintptr, err Errno) {
	return gortResult(gortBlockingSyscall(&[7]uintptr{trap, a1, a2, a3, a4, a5, a6}))
}

//gort:replace syscall.Syscall
//go:uintptrkeepalive
func gortSyscall(trap, a1, a2, a3 uintptr) (r1, r2 uintptr, err Errno) {
	return gortResult(gortBlockingSyscall(&[7]uintptr{trap, a1, a2, a3}))
}

//go:linkname gortOnAllThreads syscall.runtime_doAllThreadsSyscall
func gortOnAllThreads(trap, a1, a2, a3, a4, a5, a6 uintptr) (r1, r2 uintptr, err Errno) {
	return gortResult(gortAllThreadsSyscall(&[7]uintptr{trap, a1, a2, a3, a4, a5, a6}))
}

//go:linkname gortRawSyscallNoError syscall.rawSyscallNoError
//go:nosplit
func gortRawSyscallNoError(trap, a1, a2, a3 uintptr) (r1, r2 uintptr) {
	r1, r2, errno := linux.Syscall6(trap, a1, a2, a3, 0, 0, 0)
	if errno != 0 {
		r1 = -errno
	}
	return r1, r2
}

//go:linkname gortEnter runtime.entersyscall
//go:nosplit
func gortEnter() { gortEnterSyscall() }

//go:linkname gortLeave runtime.exitsyscall
//go:nosplit
func gortLeave() { gortExitSyscall() }

//go:linkname gortBeforeFork syscall.runtime_BeforeFork
func gortBeforeFork() { gortHoldSignals() }

//go:linkname gortAfterFork syscall.runtime_AfterFork
func gortAfterFork() { gortReleaseSignals() }

//go:linkname gortAfterForkInChild syscall.runtime_AfterForkInChild
func gortAfterForkInChild() { gortResetSignals() }

//go:linkname gortBeforeExec syscall.runtime_BeforeExec
func gortBeforeExec() { gortHoldThreads() }

//go:linkname gortAfterExec syscall.runtime_AfterExec
func gortAfterExec() { gortReleaseThreads() }

//go:linkname gortExit syscall.Exit
func gortExit(status int) { gortEndProcess(int32(status)) }

//go:linkname gortGetpagesize syscall.Getpagesize
func gortGetpagesize() int { return int(gortPageSize()) }

//go:linkname gortGettimeofday syscall.gettimeofday
func gortGettimeofday(tv *Timeval) Errno {
	gortTimeOfDay(tv, 0)
	return 0
}

//go:linkname gortCgocaller syscall.cgocaller
func gortCgocaller(function *byte, arguments ...uintptr) uintptr {
	panic("cgo is not supported by gort")
}
