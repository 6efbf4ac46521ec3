package runtime

import "unsafe"

// Hooks of the library that are too small for files of their own in each package.

//gort:c gort_syscall
//go:noescape
func blockingSyscall(call *[7]uintptr) int

//gort:c gort_sigpipe
func dieFromBrokenPipe()

//go:linkname osSigpipe os.sigpipe
func osSigpipe() { dieFromBrokenPipe() }

//go:linkname osBeforeExit os.runtime_beforeExit
func osBeforeExit(status int) { checkLeaks(status) }

// Only Android kills a process for probing pidfd_open.
//
//go:linkname osIgnoreSIGSYS os.ignoreSIGSYS
func osIgnoreSIGSYS() {}

//go:linkname osRestoreSIGSYS os.restoreSIGSYS
func osRestoreSIGSYS() {}

func fcntl(fd, command, argument int32) (result, errno int32) {
	const sysFcntl = 72
	result = int32(blockingSyscall(&[7]uintptr{sysFcntl, uintptr(fd), uintptr(command), uintptr(argument)}))
	if result < 0 {
		return -1, -result
	}
	return result, 0
}

// Callers fall back on the system call.
func vgetrandom(buffer []byte, flags uint32) (result int, supported bool) { return -1, false }

//go:linkname atomicProcPin sync/atomic.runtime_procPin
func atomicProcPin() int { return procPin() }

//go:linkname atomicProcUnpin sync/atomic.runtime_procUnpin
func atomicProcUnpin() { procUnpin() }

//go:linkname fipsFatal crypto/internal/fips140.fatal
func fipsFatal(text string) { fatal(text) }

//go:linkname cryptoRandFatal crypto/rand.fatal
func cryptoRandFatal(text string) { fatal(text) }

//go:linkname sysrandFatal crypto/internal/sysrand.fatal
func sysrandFatal(text string) { fatal(text) }

//go:linkname fipsIndicator crypto/internal/fips140.getIndicator
func fipsIndicator() uint8 { return goroutineLocals().fipsIndicator }

//go:linkname setFipsIndicator crypto/internal/fips140.setIndicator
func setFipsIndicator(value uint8) { goroutineLocals().fipsIndicator = value }

//go:linkname fipsBypassed crypto/fips140.isBypassed
func fipsBypassed() bool { return inherited().fipsBypassed }

//go:linkname setFipsBypass crypto/fips140.setBypass
func setFipsBypass() { setInherited(inheritance{inherited().profileLabels, true}) }

//go:linkname unsetFipsBypass crypto/fips140.unsetBypass
func unsetFipsBypass() { setInherited(inheritance{inherited().profileLabels, false}) }

// x86-64 has no switch for data-independent timing.
//
//go:linkname enableDIT crypto/subtle.setDITEnabled
func enableDIT() bool { return false }

//go:linkname disableDIT crypto/subtle.setDITDisabled
func disableDIT() {}

var haveHighResSleep = true

//gort:c gort_memmove
func moveBytes(to, from unsafe.Pointer, size uintptr)

func memmove(to, from unsafe.Pointer, size uintptr) { moveBytes(to, from, size) }

func memclrNoHeapPointers(to unsafe.Pointer, size uintptr) { clear(unsafe.Slice((*byte)(to), size)) }

//go:linkname uniqueAwaitCleanups unique.runtime_blockUntilEmptyCleanupQueue
func uniqueAwaitCleanups(timeout int64) bool { return awaitCleanups(timeout) }

// awaitCleanups reports whether the cleanups that are due have all run before the timeout.
//
//go:linkname awaitCleanups sync_test.runtime_blockUntilEmptyCleanupQueue
func awaitCleanups(timeout int64) bool {
	const interval = 100_000
	var stats collectorStats
	for start := nanotime(); nanotime()-start < timeout; sleep(interval) {
		if stats.read(); stats.cleanupsRun == stats.cleanupsQueued {
			return true
		}
	}
	return false
}
