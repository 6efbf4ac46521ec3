package debug

import (
	"runtime"
	"time"
	_ "unsafe"
)

//gort:c gort_go_modinfo
var gortModinfo string

//gort:c gort_go_set_traceback
//go:noescape
func gortSetTracebackLevel(level string)

//gort:c gort_set_crash_output
func gortSetCrashOutput(fd int32) int32

//gort:c gort_gc_free_os_memory
func gortReleaseMemory()

//gort:c gort_gc_set_percent
func gortSetPercent(percent int32) int32

//gort:c gort_gc_set_memory_limit
func gortSetLimit(limit int64) int64

//gort:c gort_set_max_stack
func gortLimitStack(size int) int

//gort:c gort_set_max_threads
func gortLimitThreads(count int32) int32

//go:linkname gortPanicOnFault runtime.setPanicOnFault
func gortPanicOnFault(enabled bool) bool

//go:linkname gortReadModinfo runtime/debug.modinfo
func gortReadModinfo() string { return gortModinfo }

//go:linkname gortSetTraceback runtime/debug.SetTraceback
func gortSetTraceback(level string) { gortSetTracebackLevel(level) }

//go:linkname gortSetCrashFD runtime.setCrashFD
func gortSetCrashFD(fd uintptr) uintptr { return uintptr(gortSetCrashOutput(int32(fd))) }

//go:linkname gortFreeOSMemory runtime/debug.freeOSMemory
//go:noinline
func gortFreeOSMemory() {
	gortClearSavedRegisters()
	gortReleaseMemory()
}

func gortClearSavedRegisters()

//go:linkname gortSetGCPercent runtime/debug.setGCPercent
func gortSetGCPercent(percent int32) int32 { return gortSetPercent(percent) }

//go:linkname gortSetMemoryLimit runtime/debug.setMemoryLimit
func gortSetMemoryLimit(limit int64) int64 { return gortSetLimit(limit) }

//go:linkname gortSetMaxStack runtime/debug.setMaxStack
func gortSetMaxStack(size int) int { return gortLimitStack(max(size, 0)) }

//go:linkname gortSetMaxThreads runtime/debug.setMaxThreads
func gortSetMaxThreads(count int) int { return int(gortLimitThreads(int32(min(count, 1<<31-1)))) }

//go:linkname gortSetPanicOnFault runtime/debug.setPanicOnFault
func gortSetPanicOnFault(enabled bool) bool { return gortPanicOnFault(enabled) }

//go:linkname gortWriteHeapDump runtime/debug.WriteHeapDump
func gortWriteHeapDump(uintptr) { panic("debug.WriteHeapDump is not supported by gort") }

// gortReadGCStats lists the recent pauses and then their ends, newest first, and then three totals.
//
//go:linkname gortReadGCStats runtime/debug.readGCStats
func gortReadGCStats(out *[]time.Duration) {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	values := (*out)[:0]
	for _, history := range []*[256]uint64{&stats.PauseNs, &stats.PauseEnd} {
		for age := range min(int(stats.NumGC), len(history)) {
			values = append(values, time.Duration(history[(int(stats.NumGC)-1-age)%len(history)]))
		}
	}
	*out = append(values, time.Duration(stats.LastGC), time.Duration(stats.NumGC), time.Duration(stats.PauseTotalNs))
}
