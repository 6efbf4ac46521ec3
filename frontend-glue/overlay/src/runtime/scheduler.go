package runtime

import "unsafe"

//gort:c gort_yield
func yield()

//gort:c gort_lock_thread
func lockThread()

//gort:c gort_unlock_thread
func unlockThread()

//gort:c gort_proc_pin
func pinProcessor() int32

//gort:c gort_proc_unpin
func unpinProcessor()

//gort:c gort_gomaxprocs
func setProcessors(count int32) int32

//gort:c gort_default_gomaxprocs
func setDefaultProcessors()

//gort:c gort_cpu_count
func cpuCount() int32

//gort:c gort_rand
func random() uint64

//gort:c gort_nanotime
func readClock() int64

//gort:c gort_read_sched_stats
//go:noescape
func readSchedulerStats(stats *schedulerStats)

//gort:c gort_go_breakpoint
func trap()

// schedulerStats is the start of a gort_sched_stats.
type schedulerStats struct {
	size                                                            uintptr
	goroutines, runnable, procs, idleProcs, threads, homes, created int64
}

func readScheduler() (stats schedulerStats) {
	stats.size = unsafe.Sizeof(stats)
	readSchedulerStats(&stats)
	return stats
}

// Gosched lets other goroutines run.
func Gosched() { yield() }

// LockOSThread wires the calling goroutine to its thread, until as many calls of UnlockOSThread.
func LockOSThread()   { lockThread() }
func UnlockOSThread() { unlockThread() }

// GOMAXPROCS returns how many goroutines may run at once, and changes that if n is positive.
func GOMAXPROCS(n int) int { return int(setProcessors(int32(max(0, min(n, 1<<31-1))))) }

// SetDefaultGOMAXPROCS derives GOMAXPROCS from the usable CPUs and the cgroup's limit again.
func SetDefaultGOMAXPROCS() { setDefaultProcessors() }

func NumCPU() int       { return int(cpuCount()) }
func NumGoroutine() int { return int(readScheduler().goroutines) }
func Breakpoint()       { trap() }

// There is no cgo, so there is no call to count or trace.
func NumCgoCall() int64                                                          { return 0 }
func SetCgoTraceback(version int, traceback, context, symbolizer unsafe.Pointer) {}

// The library, and many packages outside it, link to these by name.

func procPin() int               { return int(pinProcessor()) }
func procUnpin()                 { unpinProcessor() }
func nanotime() int64            { return readClock() }
func rand() uint64               { return random() }
func randn(bound uint32) uint32  { return uint32(random() >> 32 * uint64(bound) >> 32) }
func fastrand() uint32           { return uint32(random()) }
func fastrand64() uint64         { return random() }
func fastrandn(n uint32) uint32  { return randn(n) }
func cheaprand() uint32          { return uint32(random()) }
func cheaprandn(n uint32) uint32 { return randn(n) }

// The library needs none of these, but well-known packages reach them by linkname.
func nanotime1() int64 { return readClock() }
func cputicks() int64  { return readClock() }
