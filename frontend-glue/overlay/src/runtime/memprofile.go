package runtime

import (
	"internal/profilerecord"
	"unsafe"
)

// MemProfileRate is the mean number of bytes that are allocated between samples of the heap profile.
var MemProfileRate = 512 * 1024

// MemProfileRecord describes the sampled allocations at one stack.
type MemProfileRecord struct {
	AllocBytes, FreeBytes     int64
	AllocObjects, FreeObjects int64
	Stack0                    [32]uintptr
}

func (r *MemProfileRecord) InUseBytes() int64   { return r.AllocBytes - r.FreeBytes }
func (r *MemProfileRecord) InUseObjects() int64 { return r.AllocObjects - r.FreeObjects }
func (r *MemProfileRecord) Stack() []uintptr    { return untilZero(r.Stack0[:]) }

// heapSample is a gort_heap_sample.
type heapSample struct {
	objectSize, allocated, freed int64
	stack                        *uintptr
	depth                        int
}

//gort:c gort_heap_profile_start
func startHeapProfile(rate *int)

//gort:c gort_heap_profile_read
//go:noescape
func readHeapProfile(samples *heapSample, capacity int) int

// MemProfile returns the number of records in the heap profile, and fills p with them if they all fit. Stacks whose
// objects have all been freed count only with inuseZero.
func MemProfile(p []MemProfileRecord, inuseZero bool) (n int, ok bool) {
	records := make([]profilerecord.MemProfileRecord, len(p))
	if n, ok = pprof_memProfileInternal(records, inuseZero); ok {
		for i, r := range records[:n] {
			p[i] = MemProfileRecord{AllocBytes: r.AllocBytes, FreeBytes: r.FreeBytes,
				AllocObjects: r.AllocObjects, FreeObjects: r.FreeObjects}
			copy(p[i].Stack0[:], r.Stack)
		}
	}
	return n, ok
}

func pprof_memProfileInternal(records []profilerecord.MemProfileRecord, inuseZero bool) (n int, ok bool) {
	var samples []heapSample
	count := readHeapProfile(nil, 0)
	for count > len(samples) {
		samples = make([]heapSample, 2*count)
		count = readHeapProfile(&samples[0], len(samples))
	}
	for _, s := range samples[:count] {
		if s.allocated == s.freed && !inuseZero {
			continue
		}
		if n < len(records) {
			records[n] = profilerecord.MemProfileRecord{
				AllocBytes: s.allocated * s.objectSize, FreeBytes: s.freed * s.objectSize,
				AllocObjects: s.allocated, FreeObjects: s.freed, Stack: unsafe.Slice(s.stack, s.depth),
			}
		}
		n++
	}
	return n, n <= len(records)
}
