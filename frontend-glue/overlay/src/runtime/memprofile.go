package runtime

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

// MemProfile reports no records, since allocations are not sampled. runtime/pprof says so when asked for them.
func MemProfile(p []MemProfileRecord, inuseZero bool) (n int, ok bool) { return 0, true }
