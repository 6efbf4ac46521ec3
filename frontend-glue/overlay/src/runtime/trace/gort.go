package trace

import _ "unsafe"

// runtime.StartTrace always fails, so these behave as Go's do while no trace is running.

//go:linkname gortTaskCreate runtime/trace.userTaskCreate
func gortTaskCreate(id, parentID uint64, taskType string) {}

//go:linkname gortTaskEnd runtime/trace.userTaskEnd
func gortTaskEnd(id uint64) {}

//go:linkname gortRegion runtime/trace.userRegion
func gortRegion(id, mode uint64, regionType string) {}

//go:linkname gortLog runtime/trace.userLog
func gortLog(id uint64, category, message string) {}

//go:linkname gortAdvance runtime.traceAdvance
func gortAdvance(stop bool) {}

//go:linkname gortReadTrace runtime/trace.runtime_readTrace
func gortReadTrace() []byte { return nil }

//gort:c gort_nanotime
func gortNanotime() uint64

//go:linkname gortClockNow runtime.traceClockNow
func gortClockNow() uint64 { return gortNanotime() }

//go:linkname gortClockRate runtime/trace.runtime_traceClockUnitsPerSecond
func gortClockRate() uint64 { return 1e9 }
