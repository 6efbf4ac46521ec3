package runtime

import (
	"internal/profilerecord"
	"sync/atomic"
	"unsafe"
)

// The profiles other than the CPU's, and execution traces.

const maxProfileDepth = 128

// StackRecord is one stack, ended by a zero if it is short.
type StackRecord struct{ Stack0 [32]uintptr }

func (r *StackRecord) Stack() []uintptr { return untilZero(r.Stack0[:]) }

func untilZero(locations []uintptr) []uintptr {
	for i, location := range locations {
		if location == 0 {
			return locations[:i]
		}
	}
	return locations
}

// stackView is a gort_stack_view.
type stackView struct {
	pc, fp, sp, top, displacement uintptr
	interrupted                   bool
}

// goroutineInfo is a gort_goroutine_info.
type goroutineInfo struct {
	goroutine        *goroutine
	id, parentID     uint64
	entry, creatorPC uintptr
	inherited        *inheritance
	stateText        *byte
	stack            stackView
	state            int32
	locked, system   bool
}

//gort:c gort_stop_the_world
func stopTheWorld()

//gort:c gort_start_the_world
func startTheWorld()

//gort:c gort_visit_goroutines
//go:noescape
func visitGoroutines(visit uintptr, profile *goroutineProfile)

// goroutineProfile collects stacks with the world stopped, so it allocates nothing meanwhile.
type goroutineProfile struct {
	locations []uintptr // Each stack is followed by a zero.
	labels    []unsafe.Pointer
	count     int
	used      int // Goes on past the length of locations, to say how many are needed.
}

func recordGoroutine(profile *goroutineProfile, info *goroutineInfo) bool {
	if info.system {
		return true
	}
	var stack [maxProfileDepth + 1]uintptr
	depth := 1
	switch {
	case info.goroutine == currentGoroutine():
		depth = walkCallers(nil, 1, &stack[0], maxProfileDepth)
	case info.stack.pc == 0:
		stack[0] = info.entry + 1
	default:
		depth = walkCallers(unsafe.Pointer(&info.stack), 0, &stack[0], maxProfileDepth)
	}
	copy(profile.locations[min(profile.used, len(profile.locations)):], stack[:depth+1])
	if profile.count < len(profile.labels) && info.inherited != nil {
		profile.labels[profile.count] = info.inherited.profileLabels
	}
	profile.used += depth + 1
	profile.count++
	return true
}

func pprof_goroutineProfileWithLabels(records []profilerecord.StackRecord, labels []unsafe.Pointer) (int, bool) {
	if len(records) == 0 {
		return NumGoroutine(), false
	}
	for room := 8 * len(records); ; {
		profile := goroutineProfile{locations: make([]uintptr, room), labels: labels}
		stopTheWorld()
		visitGoroutines(funcPC(recordGoroutine), &profile)
		startTheWorld()
		if profile.count > len(records) {
			return profile.count, false
		}
		if profile.used > room {
			room = 2 * profile.used
			continue
		}
		rest := profile.locations
		for i := range profile.count {
			depth := len(untilZero(rest))
			records[i].Stack, rest = rest[:depth:depth], rest[depth+1:]
		}
		return profile.count, true
	}
}

// GoroutineProfile returns the number of goroutines, and fills p with their stacks if they all fit.
func GoroutineProfile(p []StackRecord) (n int, ok bool) {
	records := make([]profilerecord.StackRecord, len(p))
	if n, ok = pprof_goroutineProfileWithLabels(records, nil); ok {
		for i := range n {
			p[i] = StackRecord{}
			copy(p[i].Stack0[:], records[i].Stack)
		}
	}
	return n, ok
}

// ThreadCreateProfile has one record for each thread. The scheduler starts them all, so the stacks are empty.
func ThreadCreateProfile(p []StackRecord) (n int, ok bool) {
	if n = int(readScheduler().threads); n > len(p) {
		return n, false
	}
	clear(p[:n])
	return n, true
}

func profileLabels() unsafe.Pointer { return inherited().profileLabels }
func setProfileLabels(labels unsafe.Pointer) {
	setInherited(inheritance{labels, inherited().fipsBypassed})
}

// BlockProfileRecord describes the waits at one stack. gort records none; runtime/pprof says so when asked for them.
type BlockProfileRecord struct {
	Count, Cycles int64
	StackRecord
}

var mutexProfileFraction atomic.Int64

func SetBlockProfileRate(rate int)                         {}
func BlockProfile(p []BlockProfileRecord) (n int, ok bool) { return 0, true }
func MutexProfile(p []BlockProfileRecord) (n int, ok bool) { return 0, true }

func SetMutexProfileFraction(rate int) int {
	if rate < 0 {
		return int(mutexProfileFraction.Load())
	}
	return int(mutexProfileFraction.Swap(int64(rate)))
}

// StartTrace always fails, so there is never a trace to read or stop.
func StartTrace() error {
	return plainError("gort does not support Go's execution traces; set GORTTRACE=FILE for a timeline")
}

func StopTrace()        {}
func ReadTrace() []byte { return nil }
