package time

import "unsafe"

// What time asks of the runtime about clocks.

//gort:c gort_time_now
func gortTimeNow() (wall, mono int64)

//gort:c gort_timer_now
func gortTimerNow() int64

//gort:c gort_bubble_current
func gortBubble() unsafe.Pointer

//go:linkname gortNow time.now
func gortNow() (sec int64, nsec int32, mono int64) {
	wall, mono := gortTimeNow()
	return wall / 1e9, int32(wall % 1e9), mono
}

//go:linkname gortRuntimeNow time.runtimeNow
func gortRuntimeNow() (sec int64, nsec int32, mono int64) {
	if gortBubble() == nil {
		return gortNow()
	}
	// A bubble's times carry no monotonic reading.
	wall := gortTimerNow()
	return wall / 1e9, int32(wall % 1e9), 0
}

//go:linkname gortRuntimeNano time.runtimeNano
func gortRuntimeNano() int64 { return gortTimerNow() }

//go:linkname gortIsBubbled time.runtimeIsBubbled
func gortIsBubbled() bool { return gortBubble() != nil }
