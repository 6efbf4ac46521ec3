package runtime

import (
	"sync/atomic"
	"unsafe"
)

// The CPU profile. Signal handlers claim slots of a ring, and runtime/pprof's goroutine drains it.

// signalInfo is a gort_signal_info.
type signalInfo struct {
	number, code        int32
	address, pc, sp, fp uintptr
}

//gort:c gort_set_profiler
func setProfiler(hertz int32, sample uintptr)

//gort:c gort_describe_self
//go:noescape
func describeSelf(info *goroutineInfo) bool

// The thread may be on its own stack and not the goroutine's.
//
//gort:c gort_stack_top
func stackTop(sp uintptr) uintptr

//gort:c gort_sleep
func sleep(nanoseconds int64)

type cpuSample struct {
	depth     atomic.Int32 // Zero until the rest is written.
	inherited *inheritance
	locations [64]uintptr
}

var cpuProfile struct {
	lock            mutex
	hertz           int
	running         bool
	unread, started bool // A profile has not been read to its end; its header has been.
	samples         *[2048]cpuSample
	claimed, read   atomic.Uint64
	lost            atomic.Uint64
}

// SetCPUProfileRate starts sampling hz times for each second of CPU time, or stops it if hz is not positive.
func SetCPUProfileRate(hz int) {
	profile := &cpuProfile
	profile.lock.lock()
	defer profile.lock.unlock()
	if hz > 0 && profile.unread {
		print("runtime: cannot set cpu profile rate until previous profile has finished.\n")
		return
	}
	hz = max(0, min(hz, 1e6))
	if profile.running = hz > 0; profile.running {
		profile.hertz, profile.unread, profile.started = hz, true, false
		if profile.samples == nil {
			profile.samples = new([len(profile.samples)]cpuSample)
		}
	}
	setProfiler(int32(hz), funcPC(recordCPUSample))
}

// CPUProfile panics, as it does in Go.
func CPUProfile() []byte { panic("CPUProfile no longer available") }

// _System stands for the scheduler and the collector in profiles. It is never called.
//
//go:noinline
func _System() { throw("runtime._System was called") }

// recordCPUSample runs in a signal handler, so it must not allocate, lock or use a write barrier.
//
//go:nosplit
func recordCPUSample(signal *signalInfo) {
	profile := &cpuProfile
	index := profile.claimed.Load()
	if index-profile.read.Load() >= uint64(len(profile.samples)) || !profile.claimed.CompareAndSwap(index, index+1) {
		profile.lost.Add(1)
		return
	}
	sample, depth := &profile.samples[index%uint64(len(profile.samples))], 0
	var self goroutineInfo
	if describeSelf(&self) {
		if self.stack.pc == 0 {
			self.stack = stackView{pc: signal.pc, fp: signal.fp, sp: signal.sp, top: stackTop(signal.sp), interrupted: true}
		}
		depth = walkCallers(unsafe.Pointer(&self.stack), 0, &sample.locations[0], len(sample.locations))
		// The slot is nil, so the collector needs no barrier.
		*(*uintptr)(unsafe.Pointer(&sample.inherited)) = uintptr(unsafe.Pointer(self.inherited))
	}
	if depth == 0 {
		sample.locations[0], depth = funcPC(_System)+1, 1
	}
	sample.depth.Store(int32(depth))
}

// readCPUProfile returns records of the form that runtime/pprof expects: length, time, count, then the stack.
func readCPUProfile() (data []uint64, labels []unsafe.Pointer, ended bool) {
	const pollInterval = 20e6
	profile := &cpuProfile
	sleep(pollInterval)
	profile.lock.lock()
	defer profile.lock.unlock()
	if !profile.unread {
		return nil, nil, true
	}
	if !profile.started {
		profile.started = true
		data, labels = append(data, 3, 0, uint64(profile.hertz)), append(labels, nil)
	}
	for ; ; profile.read.Add(1) {
		sample := &profile.samples[profile.read.Load()%uint64(len(profile.samples))]
		depth := sample.depth.Load()
		if depth == 0 {
			break
		}
		data, labels = append(data, 3+uint64(depth), 0, 1), append(labels, nil)
		for _, location := range sample.locations[:depth] {
			data = append(data, uint64(location))
		}
		if sample.inherited != nil {
			labels[len(labels)-1], sample.inherited = sample.inherited.profileLabels, nil
		}
		sample.depth.Store(0)
	}
	if lost := profile.lost.Swap(0); lost > 0 {
		data, labels = append(data, 4, 0, 0, lost), append(labels, nil)
	}
	profile.unread = profile.running
	return data, labels, !profile.unread
}
